#include "talus/simd/voxel/queries.h"

#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::simd {
namespace {

void in_one_range(std::size_t count, std::size_t /*grain*/,
                  FunctionRef<void(internal::Range)> work) {
  work({0, count});
}

}  // namespace

void cast_rays(const VoxelTerrainCollider& terrain, const PathBatch& rays, const HitBatch& hits,
               const BatchOptions& batch) {
  internal::run_rays(in_one_range, terrain, rays, hits, batch.isa);
}

}  // namespace talus::simd
