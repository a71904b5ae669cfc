#include "talus/simd/voxel/bvh.h"

#include "talus/core/voxel/internal/bvh_search.h"
#include "talus/simd/internal/dispatch.h"

namespace talus::simd {
namespace {

template <class Batch>
void search(const BvhView& bvh, const Batch& items, const PartBatch& parts, Isa isa) {
  internal::check_batch(bvh, items, parts);
  internal::find_parts(internal::kernels<internal::BvhKernels>(isa), bvh, items, parts,
                       {0, items.size()});
}

}  // namespace

void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch) {
  search(bvh, boxes, parts, batch.isa);
}

void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch) {
  search(bvh, rays, parts, batch.isa);
}

}  // namespace talus::simd
