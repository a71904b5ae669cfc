#include "talus/parallel/voxel/faces.h"

#include "talus/core/voxel/internal/activation.h"
#include "talus/core/voxel/internal/bvh_search.h"
#include "talus/core/voxel/internal/contact_search.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/internal/dispatch.h"

namespace talus::parallel {
namespace {

// Each is about 100 microseconds of work on `hills`.
constexpr std::size_t kRegionGrain = 4;
constexpr std::size_t kSearchGrain = 1024;
constexpr std::size_t kContactGrain = 512;

void run_on_threads(std::size_t count, FunctionRef<void(internal::Range)> work) {
  internal::for_each_range(count, kRegionGrain, work);
}

template <class Batch>
void search(const BvhView& bvh, const Batch& items, const PartBatch& parts, Isa isa) {
  internal::check_batch(bvh, items, parts);
  const auto kernels = internal::kernels<internal::BvhKernels>(isa);
  internal::for_each_range(items.size(), kSearchGrain, [&](internal::Range range) {
    internal::find_parts(kernels, bvh, items, parts, range);
  });
}

template <class Answers>
void meet(const internal::ContactQuery& query, const Answers& answers, Isa isa) {
  internal::check_batch(query, answers);
  const auto kernels = internal::kernels<internal::ContactKernels>(isa);
  internal::for_each_range(query.at.size(), kContactGrain, [&](internal::Range range) {
    internal::answer(kernels, query, answers, range);
  });
}

}  // namespace

void update_triangle_bvh(VoxelTerrainCollider& terrain, const Aabb& box) {
  internal::update_triangle_bvh(terrain.state(), box, run_on_threads);
}

bool activate_around(VoxelTerrainCollider& terrain, std::span<const Aabb> bodies, double margin) {
  return internal::activate_around(terrain.state(), bodies, margin, run_on_threads);
}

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

}  // namespace talus::parallel
