#pragma once

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/voxel/internal/occupancy.h"

namespace talus {
class VoxelOctree;
class VoxelTerrainCollider;
}  // namespace talus

namespace talus::internal {

/// Converts between world units, which hosts use, and voxels, which every rule uses.
struct VoxelScale {
  double size = 1;
  double inverse = 1;

  /// With voxels of 0.1, the surface at 0.3 is 2.9999999999999996 voxels up. Adding and taking away
  /// this number rounds such errors off. It is zero for a power of two, which scales exactly.
  double rounder = 0;

  static VoxelScale of(double voxel_size);

  template <class Double>
  TALUS_INLINE Double position_in_voxels(const Double& position) const {
    return position * inverse + rounder - rounder;
  }

  template <class Float>
  TALUS_INLINE Float length_in_voxels(const Float& length) const {
    return length * static_cast<float>(inverse);
  }
};

/// All that a query on occupancy needs, valid until the next edit.
struct TerrainView {
  Occupancy voxels;
  VoxelScale scale;

  /// Where a one-item rule that is stopped by a gap says which cells it wants, if not null.
  CellBox* wanted = nullptr;

  TALUS_INLINE void want(const CellBox& cells) const {
    if (wanted != nullptr) *wanted = cells;
  }
};

const Occupancy& occupancy_of(const VoxelOctree& octree);
const TerrainView& view_of(const VoxelTerrainCollider& terrain);

}  // namespace talus::internal
