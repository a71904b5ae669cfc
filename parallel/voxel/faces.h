// Work on the face cache, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads. A small job stays on the calling thread.
#pragma once

#include <span>

#include "talus/core/voxel/collider.h"
#include "talus/simd/voxel/bvh.h"
#include "talus/simd/voxel/contacts.h"

namespace talus::parallel {

/// The collider's calls of the same names, with the missing regions built in parallel.
void update_triangle_bvh(VoxelTerrainCollider& terrain, const Aabb& box);
bool activate_around(VoxelTerrainCollider& terrain, std::span<const Aabb> bodies, double margin);

/// The batches of talus/simd/voxel/bvh.h.
void find_parts(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts,
                const BatchOptions& batch = {});
void find_parts_on_rays(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts,
                        const BatchOptions& batch = {});

/// The batches of talus/simd/voxel/contacts.h.
void find_overlaps(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch = {});
void find_contacts(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::parallel
