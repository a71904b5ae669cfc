#pragma once

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/voxelize.h"

namespace talus::internal {

/// `talus::voxelize`, on any threads.
CellBox voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry, const Progress& progress,
                 RunRanges run);

}  // namespace talus::internal
