// The batches of bvh.h and contacts.h.
#include "talus/simd/voxel/bvh.h"
#include "talus/simd/voxel/contacts.h"
#include "talus/simd/voxel/internal/face_batches.h"

namespace talus::simd {

using internal::in_one_range;

void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch) {
  internal::run_search(in_one_range, bvh, boxes, parts, batch.isa);
}

void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch) {
  internal::run_search(in_one_range, bvh, rays, parts, batch.isa);
}

void find_overlaps(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch) {
  internal::run_contacts(in_one_range, terrain, {internal::faces_of(terrain.get()), shapes, at},
                         overlaps, batch.isa);
}

void find_contacts(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options, const BatchOptions& batch) {
  internal::run_contacts(in_one_range, terrain,
                         {internal::faces_of(terrain.get()), shapes, at, options}, contacts,
                         batch.isa);
}

}  // namespace talus::simd
