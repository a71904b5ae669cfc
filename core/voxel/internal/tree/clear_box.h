// What a clear entry knows of the clear space around it, which rays cross in one step.
//
// Each aligned group of 8^3 like cubes is covered by boxes with nothing solid in them, a dozen or
// so in a chunk. An entry says how many cubes its box goes on for beyond its own, from 0 to 7 on
// each side. A box of zeros is always right, and any box stays right until something in it becomes
// solid.
//
//   bits  8-16  up x, y and z        bits 17-25  down x, y and z        bits 26-27  level / 3
#pragma once

#include <array>
#include <cstdint>

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/tree/entry.h"

namespace talus::internal {

constexpr int kGroupBits = 3;
constexpr int kUpShift = 8;
constexpr int kDownShift = kUpShift + 3 * kGroupBits;
static_assert(kDownShift + 3 * kGroupBits == kClearLevelShift);

/// A bit for each cube of a group: word `z`, bit `y + 8x`.
using GroupBits = std::array<std::uint64_t, 1 << kGroupBits>;

/// The level of a clear entry's own cube.
template <class Bits>
TALUS_INLINE auto level_of_clear(Entries<Bits> entry) {
  const auto steps = to_int(entry.bits() >> kClearLevelShift & 3U);
  return steps + steps + steps + kBrickLevel;
}

/// The cubes beyond its own along an axis: up it where `down` is 0, and down it where that is -1.
template <class Bits, class Int>
TALUS_INLINE Int cubes_beyond(Entries<Bits> entry, int axis, Int down) {
  return to_int(entry.bits() >> (kUpShift + kGroupBits * axis) >> (down & (kDownShift - kUpShift)) &
                7U);
}

/// The box of a clear entry, given a cell of its cube.
TALUS_INLINE CellBox clear_box(Entry entry, const Cell& cell) {
  TALUS_ASSERT(entry.is_clear());
  const int level = level_of_clear(entry);
  const CellBox cube = cube_at(corner_of(cell, level), level);
  const auto beyond = [&](int down) TALUS_INLINE_LAMBDA {
    return per_axis(TALUS_AXIS(axis) { return cubes_beyond(entry, axis, down) << level; });
  };
  return {cube.min - beyond(-1), cube.max + beyond(0)};
}

/// Whether an entry, that of `box.min`, shows that nothing in the box is solid.
TALUS_INLINE bool shows_clear(Entry entry, const CellBox& box) {
  return entry.is_clear() && clear_box(entry, box.min).contains(box.max - Cell{1, 1, 1});
}

/// Finds the boxes of a node's entries, which are cubes of `level`. Returns those that are not
/// clear.
GroupBits refresh_clear_boxes(Entry* group, int level);

/// The same for a group in the root. Only `stored_cubes` are stored; the rest are clear.
/// `first` is the entry at `stored_cubes.min`, and the strides step along x and z.
void refresh_clear_boxes(Entry* first, int stride_x, int stride_z, const CellBox& stored_cubes,
                         int level);

/// Whether many of a chunk's bricks have been cleared since it was refreshed.
bool has_stale_boxes(const Entry* chunk);

}  // namespace talus::internal
