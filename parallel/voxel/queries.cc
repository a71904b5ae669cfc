#include "talus/parallel/voxel/queries.h"

#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::parallel {

using internal::for_each_range;

void cast_rays(const VoxelTerrainCollider& terrain, const PathBatch& rays, const HitBatch& hits,
               const BatchOptions& batch) {
  internal::run_rays(for_each_range, terrain, rays, hits, batch.isa);
}

}  // namespace talus::parallel
