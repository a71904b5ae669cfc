// The tables of the kernels that run on occupancy. Each kernel does the items of one range.
#pragma once

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

struct RayKernels {
  void (*cast)(const TerrainView& terrain, const PathBatch& rays, const HitBatch& hits,
               Range range);
};

}  // namespace talus::internal
