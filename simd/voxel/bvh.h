// Batches of the searches in talus/core/voxel/bvh.h, on the calling thread. A node's boxes are
// tested in SIMD lanes.
//
// An item with a NaN, an infinity or a value out of range is marked invalid, and the rest are
// answered. Columns of different lengths throw `Error`.
//
// A column that is written must overlap no other. Threads may run batches side by side wherever
// they may make the one-item calls.
#pragma once

#include "talus/core/voxel/bvh.h"
#include "talus/simd/isa.h"

namespace talus::simd {

void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch = {});

void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch = {});

}  // namespace talus::simd
