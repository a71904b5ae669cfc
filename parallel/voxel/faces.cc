#include "talus/parallel/voxel/faces.h"

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/parallel/voxel/bvh.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/simd/voxel/internal/face_batches.h"

namespace talus::parallel {

using internal::for_each_range;

void update_triangle_bvh(VoxelTerrainCollider& terrain, const Aabb& box) {
  internal::update_triangle_bvh(internal::state_of(terrain), box, for_each_range);
}

bool activate_around(VoxelTerrainCollider& terrain, std::span<const Aabb> bodies, double margin) {
  return internal::activate_around(internal::state_of(terrain), bodies, margin, for_each_range);
}

void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch) {
  internal::run_search(for_each_range, bvh, boxes, parts, batch.isa);
}

void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch) {
  internal::run_search(for_each_range, bvh, rays, parts, batch.isa);
}

void find_overlaps(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch) {
  internal::run_contacts(for_each_range, terrain, {internal::faces_of(terrain.get()), shapes, at},
                         overlaps, batch.isa);
}

void find_contacts(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options, const BatchOptions& batch) {
  internal::run_contacts(for_each_range, terrain,
                         {internal::faces_of(terrain.get()), shapes, at, options}, contacts,
                         batch.isa);
}

}  // namespace talus::parallel
