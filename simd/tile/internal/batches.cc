#include "talus/simd/tile/internal/batches.h"

#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/store.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/tile/internal/kernels.h"

namespace talus::internal {
namespace {

// Each is some tens of microseconds of work: enough to be worth waking a thread for.
constexpr std::size_t kSensorGrain = 8192;
constexpr std::size_t kRayGrain = 1024;
constexpr std::size_t kBodyGrain = 1024;

template <class Kernel, class Items, class Extra>
void run_kernel(RunRanges run, std::size_t grain, Kernel kernel, const TileMap& map,
                const Items& items, const Extra& extra) {
  const TileGrid grid = store_of(map).grid();
  run(items.size(), grain, [&](Range range) {
    const DefaultFloatMode mode;
    kernel(grid, items, extra, range);
  });
}

}  // namespace

void run_sensors(RunRanges run, const TileMap& map, const SensorBatch& sensors,
                 const SensorResultBatch& results, Isa isa) {
  check_columns(sensors, results);
  run_kernel(run, kSensorGrain, kernels<TileProbeKernels>(isa).cast_sensors, map, sensors, results);
}

void run_rays(RunRanges run, const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
              Isa isa) {
  check_columns(rays, hits);
  run_kernel(run, kRayGrain, kernels<TileProbeKernels>(isa).cast_rays, map, rays, hits);
}

void run_resolve(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
                 const PhysicsOptions& options, Isa isa) {
  check_columns(bodies);
  check_options(options);
  run_kernel(run, kBodyGrain, kernels<TileBodyKernels>(isa).resolve, map, bodies, options);
}

void run_step(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
              const PhysicsOptions& options, Isa isa) {
  check_columns(bodies);
  check_options(options);
  run_kernel(run, kBodyGrain, kernels<TileBodyKernels>(isa).step, map, bodies, options);
}

}  // namespace talus::internal
