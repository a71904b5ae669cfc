// Batches of the queries in talus/core/voxel/nearest.h, on the calling thread. They follow the
// rules of talus/simd/voxel/queries.h.
#pragma once

#include "talus/core/voxel/nearest.h"
#include "talus/simd/isa.h"

namespace talus::simd {

void find_nearest(VoxelTerrainRef terrain, const Columns3<const double>& at, float max_distance,
                  const NearestBatch& nearest, const BatchOptions& batch = {});

}  // namespace talus::simd
