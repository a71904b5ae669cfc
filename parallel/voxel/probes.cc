// The batches of convex.h and nearest.h.
#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/parallel/voxel/convex.h"
#include "talus/parallel/voxel/nearest.h"
#include "talus/simd/internal/dispatch.h"

namespace talus::parallel {

using internal::for_each_range;

void find_nearest(VoxelTerrainRef terrain, const Columns3<const double>& at, float max_distance,
                  const NearestBatch& nearest, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_nearest(for_each_range, terrain, at, max_distance, nearest);
}

void find_convex_overlaps(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, std::span<OverlapStatus> overlaps,
                          const QueryOptions& options, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_convex_overlaps(for_each_range, terrain, shapes, poses, overlaps, options);
}

void cast_convexes(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                   const Columns3<const float>& motion, const HitBatch& hits,
                   const QueryOptions& options, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_convex_casts(for_each_range, terrain, shapes, poses, motion, hits, options);
}

void find_convex_contacts(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, const ContactBatch& contacts,
                          const ContactOptions& options, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_convex_contacts(for_each_range, terrain, shapes, poses, contacts, options);
}

void find_materials(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                    std::span<OverlapStatus> status, std::span<MaterialSet> materials,
                    const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_materials(for_each_range, terrain, shapes, poses, status, materials);
}

void find_robot_overlaps(VoxelTerrainRef terrain, std::span<const RobotPart> parts,
                         const PoseBatch& links, const RobotOverlapBatch& overlaps,
                         const QueryOptions& options, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_robots(for_each_range, terrain, parts, links, overlaps, options);
}

}  // namespace talus::parallel
