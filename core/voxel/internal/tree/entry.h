// How the octree is laid out in memory.
//
// Its levels are collapsed, so that finding a voxel takes three loads in all but far-flung worlds:
//
//   root   a direct table over the bounds in use, of cubes with edge 2^5, 2^8, 2^11 or 2^14
//   table  8^3 entries; only below a root whose cubes are larger than a chunk
//   chunk  8^3 entries, covering 32^3 voxels
//   brick  4^3 voxels: 64 bits, set where the voxel is solid
#pragma once

#include <cstdint>

#include "talus/core/material.h"
#include "talus/core/voxel/internal/base/cubes.h"

namespace talus::internal {

constexpr int kBrickLevel = 2;
constexpr int kChunkLevel = 5;
constexpr int kChunkBits = kChunkLevel - kBrickLevel;
constexpr int kBrickVoxels = 1 << 3 * kBrickLevel;
/// Tables and chunks are laid out alike. Both are *nodes*, and so is a brick that is not uniform.
constexpr int kTableBits = kChunkBits;
constexpr int kChunkEntries = 1 << 3 * kChunkBits;

/// A clear entry has two bits for its level. One of a larger cube names this level, which
/// understates its box.
constexpr int kTopClearLevel = kBrickLevel + 3 * kTableBits;

constexpr int kClearLevelShift = 26;
constexpr std::int32_t kClearSlots = 1 << (kClearLevelShift + 2 - 8);
constexpr std::int32_t kGapSlot = 0;
constexpr std::int32_t kSolidSlot = 1;
constexpr std::int32_t kFirstNodeSlot = 2;
constexpr std::int32_t kSlotLimit = (1 << 24) - kClearSlots;
constexpr Material kMixed = 0;

/// Describes a cube in each lane, as a slot and, in the low byte, a material. The slot is one of:
///   - negative: the cube is *clear*, all of one material that is not solid. clear_box.h has the
///     meaning of its bits;
///   - `kGapSlot`: a *gap*, a chunk or more of a streamed world that is not loaded. It reads as
///     air, but is never within a clear box, and the queries that meet it stop;
///   - `kSolidSlot`: the cube is all of one solid material;
///   - from `kFirstNodeSlot`: a table, chunk or brick in its pool. A brick of air and one solid
///     material names that material; any other has `kMixed`, and a block of 64 materials.
template <class Bits>
class Entries {
 public:
  Entries() = default;
  TALUS_INLINE constexpr explicit Entries(Bits bits) : bits_(bits) {}

  TALUS_INLINE static constexpr Entries of_slot(std::int32_t slot, Material material) {
    TALUS_ASSERT(slot >= 0 && slot < kSlotLimit);
    return Entries(static_cast<std::uint32_t>(slot + kClearSlots) << 8 | material);
  }
  TALUS_INLINE static constexpr Entries clear(int level, Material material) {
    TALUS_ASSERT((level - kBrickLevel) % kTableBits == 0);
    const auto steps = static_cast<std::uint32_t>(min(level, kTopClearLevel)) / kTableBits;
    return Entries(steps << kClearLevelShift | material);
  }

  TALUS_INLINE constexpr Bits bits() const { return bits_; }
  TALUS_INLINE auto slot() const { return to_int(bits_ >> 8) - kClearSlots; }
  /// Where a brick's mask is. Clear cubes share that of gaps, which is empty.
  TALUS_INLINE auto mask_slot() const { return max(slot(), decltype(slot())(kGapSlot)); }
  TALUS_INLINE auto material() const { return to_int(bits_ & 0xFFU); }

  TALUS_INLINE auto is_clear() const { return is_below(kGapSlot); }
  TALUS_INLINE auto is_gap() const { return bits_ == of_slot(kGapSlot, kAir).bits_; }
  TALUS_INLINE auto is_node() const { return !is_below(kFirstNodeSlot); }
  /// Of a brick.
  TALUS_INLINE auto is_mixed() const { return material() == kMixed && is_node(); }
  TALUS_INLINE bool is_all(int wanted) const { return !is_node() && material() == wanted; }

  /// The entry of a cube of `level` that is filled as this uniform one is. A node stays itself.
  TALUS_INLINE Entries at_level(int level) const {
    return is_clear() ? clear(level, static_cast<Material>(bits_)) : *this;
  }

  TALUS_INLINE bool operator==(const Entries& other) const { return bits_ == other.bits_; }

 private:
  TALUS_INLINE auto is_below(std::int32_t limit) const {
    // Not every instruction set compares unsigned lanes.
    if constexpr (Number<Bits>)
      return bits_ < of_slot(limit, 0).bits_;
    else
      return slot() < limit;
  }

  Bits bits_;
};

using Entry = Entries<std::uint32_t>;

constexpr Entry kGap = Entry::of_slot(kGapSlot, kAir);

template <class Int>
TALUS_INLINE auto gather_entries(const Entry* pool, Int index) {
  return Entries(gather(reinterpret_cast<const std::uint32_t*>(pool), index));
}

/// Whether a cube's neighbours may now merge with it, or need new clear boxes.
TALUS_INLINE bool changed_kind(Entry before, Entry after) {
  return before != after && !(before.is_node() && after.is_node());
}

/// How much of a cube something fills.
enum class Coverage : std::uint8_t { kNone, kPartial, kWhole };

/// The level of the cubes that a table or chunk of `level` is divided into.
TALUS_INLINE constexpr int child_level(int level) { return level - kTableBits; }

/// Where a cell is among the 2^bits children an edge of its node, each of them of `level`. As in a
/// brick's mask, y runs fastest, then x, then z: bodies are tall, so their cells lie close
/// together.
template <class Int>
TALUS_INLINE constexpr Int child_index(const Vector3<Int>& cell, int level, int bits) {
  const int last = (1 << bits) - 1;
  return ((cell.y >> level) & last) | ((cell.x >> level) & last) << bits |
         ((cell.z >> level) & last) << 2 * bits;
}

/// A cell's bit in its brick's mask: y + 4x + 16z.
template <class Int>
TALUS_INLINE constexpr Int voxel_index(const Vector3<Int>& cell) {
  return child_index(cell, 0, kBrickLevel);
}

/// The cell of bit `index` in the brick at `corner`.
TALUS_INLINE constexpr Cell voxel_cell(const Cell& corner, int index) {
  return {corner.x + (index >> 2 & 3), corner.y + (index & 3), corner.z + (index >> 4)};
}

/// The bits of the brick at `corner` that lie in `box`, which must reach it.
TALUS_INLINE constexpr std::uint64_t brick_bits(const Cell& corner, const CellBox& box) {
  const auto run = [&](int axis, int stride) TALUS_INLINE_LAMBDA {
    TALUS_ASSERT(box.min[axis] < corner[axis] + 4 && box.max[axis] > corner[axis]);
    const int first = max(box.min[axis] - corner[axis], 0);
    const int last = min(box.max[axis] - corner[axis], 4) - 1;
    return (std::uint64_t{2} << (stride * last + stride - 1)) -
           (std::uint64_t{1} << stride * first);
  };
  return run(1, 1) * 0x1111111111111111U & run(0, 4) * 0x0001000100010001U & run(2, 16);
}

/// The smallest box around some bits of the brick at `corner`. At least one must be set.
TALUS_INLINE CellBox bounds_of_bits(const Cell& corner, std::uint64_t bits) {
  TALUS_ASSERT(bits != 0);
  const std::uint64_t halves = bits | bits >> 32;
  const auto slice = static_cast<std::uint32_t>(halves | halves >> 16) & 0xFFFF;
  const std::uint32_t column = (slice | slice >> 4 | slice >> 8 | slice >> 12) & 0xF;
  const Cell first = {first_set(slice) >> 2, first_set(column), first_set(bits) >> 4};
  const Cell last = {last_set(slice) >> 2, last_set(column), last_set(bits) >> 4};
  return {corner + first, corner + last + Cell{1, 1, 1}};
}

}  // namespace talus::internal
