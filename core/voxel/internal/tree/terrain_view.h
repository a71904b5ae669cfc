#pragma once

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// All that a query on occupancy needs.
struct TerrainView {
  const Occupancy& voxels;
  VoxelScale scale;

  /// Where a one-item rule that is stopped by a gap says which cells it wants, if not null.
  CellBox* wanted = nullptr;

  TALUS_INLINE void want(const CellBox& cells) const {
    if (wanted != nullptr) *wanted = cells;
  }
};

}  // namespace talus::internal
