// The batches of talus/simd/voxel/bvh.h, shared among the threads of the caller's oneTBB arena.
// Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/simd/voxel/bvh.h"

namespace talus::parallel {

void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch = {});
void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch = {});

}  // namespace talus::parallel
