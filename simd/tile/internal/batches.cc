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
void run(const TileBatches& batches, std::size_t grain, Kernel kernel, const TileMap& map,
         const Items& items, const Extra& extra) {
  const TileGrid grid = map.store().grid();
  batches.divide(items.size(), grain, [&](Range range) {
    const DefaultFloatMode mode;
    kernel(grid, items, extra, range);
  });
}

}  // namespace

void TileBatches::cast_sensors(const TileMap& map, const SensorBatch& sensors,
                               const SensorResultBatch& results, const BatchOptions& batch) const {
  check_columns(sensors, results);
  run(*this, kSensorGrain, kernels<TileProbeKernels>(batch.isa).cast_sensors, map, sensors,
      results);
}

void TileBatches::cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
                            const BatchOptions& batch) const {
  check_columns(rays, hits);
  run(*this, kRayGrain, kernels<TileProbeKernels>(batch.isa).cast_rays, map, rays, hits);
}

void TileBatches::resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                                     const PhysicsOptions& options,
                                     const BatchOptions& batch) const {
  check_columns(bodies);
  check_options(options);
  run(*this, kBodyGrain, kernels<TileBodyKernels>(batch.isa).resolve, map, bodies, options);
}

void TileBatches::step(const TileMap& map, const TileBodyBatch& bodies,
                       const PhysicsOptions& options, const BatchOptions& batch) const {
  check_columns(bodies);
  check_options(options);
  run(*this, kBodyGrain, kernels<TileBodyKernels>(batch.isa).step, map, bodies, options);
}

}  // namespace talus::internal
