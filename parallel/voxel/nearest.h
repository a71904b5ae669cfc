// The batches of talus/simd/voxel/nearest.h, shared among the threads of the caller's oneTBB
// arena. Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/simd/voxel/nearest.h"

namespace talus::parallel {

void find_nearest(VoxelTerrainRef terrain, const Columns3<const double>& at, float max_distance,
                  const NearestBatch& nearest, const BatchOptions& batch = {});

}  // namespace talus::parallel
