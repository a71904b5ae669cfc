// How far one ray may leap from the cell it is in. A single ray's time goes by the instruction, so
// this looks up in tables what the kernel works out in lanes.
#pragma once

#include <array>
#include <cstdint>

#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/tree/clear_box.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// The arguments of `RayAxis::time_to_leave`.
struct Leap {
  AxisInts within;
  AxisInts beyond;
};

class RayLeaps {
 public:
  /// Bit `axis` of `octant` is set if the ray goes down that axis.
  TALUS_INLINE RayLeaps(const Occupancy& voxels, int octant) : voxels_(voxels), octant_(octant) {}

  /// Finds the entry of the brick around a cell within the octree's bounds. Returns false if the
  /// cell is solid or in a gap, and otherwise finds a leap.
  TALUS_INLINE bool look(const Cell& cell, Entry& brick, Leap& leap) const {
    brick = voxels_.chunk_entry_within(cell);
    const unsigned place =
        kPlaces[kX][cell.x & 31] + kPlaces[kY][cell.y & 31] + kPlaces[kZ][cell.z & 31];
    if (brick.is_node()) brick = voxels_.children(brick)[place / kBrickVoxels];
    if (brick.is_clear()) {
      const std::uint32_t bits = brick.bits();
      const std::uint32_t fields =
          (bits ^ ((bits ^ bits >> (kDownShift - kUpShift)) & kDownFields[octant_])) >> kUpShift;
      const Level& level = kLevels[bits >> kClearLevelShift];
      leap = Leap{level.within, kCounts[fields % kCounts.size()] << level.level};
      return true;
    }
    const unsigned voxel = place % kBrickVoxels;
    const std::uint64_t mask = voxels_.masks[brick.slot()];
    if ((mask >> voxel & 1) != 0 || brick.is_gap()) return false;
    // To the brick's far side on all axes; or on two, within a layer; or on none.
    static constexpr AxisInts kRooms[] = {{0, 0, 0}, {0, 3, 3}, {3, 0, 3}, {3, 0, 3}, {3, 3, 0},
                                          {0, 3, 3}, {3, 0, 3}, {3, 0, 3}, {3, 3, 3}};
    const std::uint64_t solid = mask & kAhead[octant_][voxel];
    const auto is_free = [&](int axis) TALUS_INLINE_LAMBDA {
      return unsigned{(solid & kLayers[voxel][axis]) == 0};
    };
    leap = Leap{kRooms[is_free(kX) + 2 * is_free(kY) + 4 * is_free(kZ) + unsigned{solid == 0}], {}};
    return true;
  }

 private:
  /// What each coordinate within a chunk adds to its brick's index times 64, plus its voxel's.
  static constexpr auto kPlaces = [] {
    std::array<std::array<unsigned, 32>, 3> places{};
    for (int axis = 0; axis < 3; ++axis) {
      for (Cell cell; cell[axis] < 32; ++cell[axis]) {
        places[axis][cell[axis]] =
            child_index(cell, kBrickLevel, kChunkBits) * kBrickVoxels + voxel_index(cell);
      }
    }
    return places;
  }();

  struct Level {
    AxisInts within;
    int level;
  };
  static constexpr auto kLevels = [] {
    std::array<Level, 4> levels{};
    for (int level = kBrickLevel; level <= kTopClearLevel; level += kTableBits) {
      levels[Entry::clear(level, kAir).bits() >> kClearLevelShift] = {
          AxisInts{} + ((1 << level) - 1), level};
    }
    return levels;
  }();

  /// The fields of a clear entry that count up those axes on which an octant goes down.
  static constexpr std::array<std::uint32_t, 8> kDownFields = {
      0000 << kUpShift, 0007 << kUpShift, 0070 << kUpShift, 0077 << kUpShift,
      0700 << kUpShift, 0707 << kUpShift, 0770 << kUpShift, 0777 << kUpShift};

  /// Three such fields, side by side.
  static constexpr auto kCounts = [] {
    std::array<AxisInts, 512> counts{};
    for (int fields = 0; fields < 512; ++fields)
      counts[fields] = AxisInts{fields & 7, fields >> 3 & 7, fields >> 6};
    return counts;
  }();

  /// For each voxel of a brick, those that share its coordinate on each axis.
  static constexpr auto kLayers = [] {
    std::array<std::array<std::uint64_t, 3>, kBrickVoxels> layers{};
    for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
      layers[voxel] = {0x000F000F000F000FU << (voxel & 12), 0x1111111111111111U << (voxel & 3),
                       std::uint64_t{0xFFFF} << (voxel & 48)};
    }
    return layers;
  }();

  /// For each octant and each voxel of a brick, those that a ray there can reach.
  static constexpr auto kAhead = [] {
    std::array<std::array<std::uint64_t, kBrickVoxels>, 8> ahead{};
    for (int octant = 0; octant < 8; ++octant) {
      for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
        CellBox box = {{0, 0, 0}, {4, 4, 4}};
        for (int axis = 0; axis < 3; ++axis) {
          const int here = voxel_cell({}, voxel)[axis];
          if ((octant >> axis & 1) != 0) {
            box.max[axis] = here + 1;
          } else {
            box.min[axis] = here;
          }
        }
        ahead[octant][voxel] = brick_bits({}, box);
      }
    }
    return ahead;
  }();

  const Occupancy& voxels_;
  int octant_;
};

}  // namespace talus::internal
