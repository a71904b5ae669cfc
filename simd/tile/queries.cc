#include "talus/simd/tile/queries.h"

#include "talus/simd/tile/internal/batches.h"

namespace talus::simd {
namespace {

constexpr internal::TileBatches kOnThisThread = {&internal::in_one_range};

}  // namespace

void cast_sensors(const TileMap& map, const SensorBatch& sensors, const SensorResultBatch& results,
                  const BatchOptions& batch) {
  kOnThisThread.cast_sensors(map, sensors, results, batch);
}

void cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
               const BatchOptions& batch) {
  kOnThisThread.cast_rays(map, rays, hits, batch);
}

void resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                        const PhysicsOptions& options, const BatchOptions& batch) {
  kOnThisThread.resolve_collisions(map, bodies, options, batch);
}

void step(const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options,
          const BatchOptions& batch) {
  kOnThisThread.step(map, bodies, options, batch);
}

}  // namespace talus::simd
