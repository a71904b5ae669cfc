#include "talus/simd/voxel/internal/query_batches.h"

#include "talus/core/internal/float_mode.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/internal/query_kernels.h"

namespace talus::internal {
namespace {

// Each is some tens of microseconds of work, against about one to hand a range to a thread.
constexpr std::size_t kRayGrain = 1024;

void check(const PathBatch& paths, const HitBatch& hits) {
  const std::size_t count = paths.size();
  require_column("from", paths.from, count);
  require_column("motion", paths.motion, count);
  require_column("status", hits.status, count);
  allow_column("t", hits.t, count);
  allow_column("point", hits.point, count);
  allow_column("normal", hits.normal, count);
  allow_column("cell", hits.cell, count);
  allow_column("material", hits.material, count);
}

}  // namespace

void run_rays(RunRanges run, const VoxelTerrainCollider& terrain, const PathBatch& rays,
              const HitBatch& hits, Isa isa) {
  check(rays, hits);
  const auto kernel = kernels<RayKernels>(isa).cast;
  run(rays.size(), kRayGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    kernel(view_of(terrain), rays, hits, range);
  });
}

}  // namespace talus::internal
