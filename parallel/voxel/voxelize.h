#pragma once

#include "talus/core/voxel/voxelize.h"

namespace talus::parallel {

/// `talus::voxelize` on the caller's oneTBB arena, with the same result.
CellBox voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry,
                 const Progress& progress = {});

}  // namespace talus::parallel
