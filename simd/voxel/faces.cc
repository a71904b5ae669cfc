// The batches of bvh.h and contacts.h.
#include "talus/core/voxel/internal/bvh_search.h"
#include "talus/core/voxel/internal/contact_search.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/bvh.h"
#include "talus/simd/voxel/contacts.h"

namespace talus::simd {
namespace {

template <class Batch>
void search(const BvhView& bvh, const Batch& items, const PartBatch& parts, Isa isa) {
  internal::check_batch(bvh, items, parts);
  internal::find_parts(internal::kernels<internal::BvhKernels>(isa), bvh, items, parts,
                       {0, items.size()});
}

template <class Answers>
void meet(const internal::ContactQuery& query, const Answers& answers, Isa isa) {
  internal::check_batch(query, answers);
  internal::answer(internal::kernels<internal::ContactKernels>(isa), query, answers,
                   {0, query.at.size()});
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

void find_overlaps(const VoxelTerrainCollider& terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch) {
  meet({terrain, shapes, at}, overlaps, batch.isa);
}

void find_contacts(const VoxelTerrainCollider& terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options, const BatchOptions& batch) {
  meet({terrain, shapes, at, options}, contacts, batch.isa);
}

}  // namespace talus::simd
