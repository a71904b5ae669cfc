// Finding the solid in a box many bricks wide, by each chunk's summary.
#pragma once

#include <array>
#include <cstdint>

#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// For each axis and each set of a brick's four layers across it, the voxels in those layers.
inline constexpr auto kLayerBits = [] {
  std::array<std::array<std::uint64_t, 16>, 3> bits{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int layers = 0; layers < 16; ++layers) {
      for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
        bits[axis][layers] |= static_cast<std::uint64_t>(layers >> voxel_cell({}, voxel)[axis] & 1)
                              << voxel;
      }
    }
  }
  return bits;
}();

/// The bricks of a chunk that is solid throughout, and its summary.
inline constexpr auto kSolidBricks = [] {
  std::array<Entry, kChunkEntries> bricks{};
  bricks.fill(Entry::of_slot(kSolidSlot, 1));
  return bricks;
}();
inline constexpr auto kEveryBrick = [] {
  GroupBits bricks{};
  bricks.fill(~std::uint64_t{0});
  return bricks;
}();

/// The same as `for_each_solid_brick`, for the cells of one chunk from `first` to `last`.
template <class Visit>
TALUS_INLINE bool for_each_solid_brick_of(const Occupancy& voxels, Entry chunk, const Cell& first,
                                          const Cell& last, Visit& visit) {
  const auto run = [](int from, int to) TALUS_INLINE_LAMBDA {
    return (std::uint64_t{2} << to) - (std::uint64_t{1} << from);
  };
  const bool is_node = chunk.is_node();
  const Entry* const bricks = is_node ? voxels.children(chunk) : kSolidBricks.data();
  const std::uint64_t* const summary =
      is_node ? voxels.summaries[chunk.slot() - kFirstNodeSlot].data() : kEveryBrick.data();
  const std::uint64_t slice = run(first.y >> 2 & 7, last.y >> 2 & 7) * 0x0101010101010101U &
                              run((first.x & 28) << 1, (last.x & 28) << 1 | 7);
  const auto within = [&](int axis, int cell) TALUS_INLINE_LAMBDA {
    return kLayerBits[axis][run(first[axis] & 31, last[axis] & 31) >> cell & 15];
  };
  for (int z = first.z & 28; z <= (last.z & 31); z += 4) {
    for (std::uint64_t left = summary[z >> 2] & slice; left != 0; left &= left - 1) {
      const int brick = first_set(left);
      // Most bricks that a body reaches have only the floor under it.
      std::uint64_t bits = voxels.mask(bricks[16 * z + brick]) & within(kY, brick << 2 & 28);
      if (bits == 0) continue;
      bits &= within(kX, brick >> 1 & 28) & within(kZ, z);
      const Cell corner = corner_of(first, kChunkLevel) + Cell{brick >> 1 & 28, brick << 2 & 28, z};
      if (bits != 0 && !visit(corner, bits)) return false;
    }
  }
  return true;
}

/// Calls `visit(corner, bits)` for each brick with solid in `box`, until it returns false. Returns
/// whether it reached the end. `box` is within the bounds and not empty, and each chunk that it
/// reaches is looked up.
template <class Visit>
TALUS_INLINE bool for_each_solid_brick(const Occupancy& voxels, const CellBox& box, bool& met_gap,
                                       Visit&& visit) {
  const Cell end = box.max - Cell{1, 1, 1};
  for (int z = box.min.z; z <= end.z; z = (z | 31) + 1) {
    for (int x = box.min.x; x <= end.x; x = (x | 31) + 1) {
      for (int y = box.min.y; y <= end.y; y = (y | 31) + 1) {
        const Entry chunk = voxels.chunk_entry_within({x, y, z});
        if (chunk.is_clear()) continue;
        const Cell last = {min(x | 31, end.x), min(y | 31, end.y), min(z | 31, end.z)};
        if (chunk.is_gap()) {
          met_gap = true;
        } else if (!for_each_solid_brick_of(voxels, chunk, {x, y, z}, last, visit)) {
          return false;
        }
      }
    }
  }
  return true;
}

}  // namespace talus::internal
