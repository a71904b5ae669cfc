#include "talus/parallel/tile/queries.h"

#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/tile/internal/batches.h"

namespace talus::parallel {
namespace {

constexpr internal::TileBatches kInArena = {&internal::for_each_range};

}  // namespace

void cast_sensors(const TileMap& map, const SensorBatch& sensors, const SensorResultBatch& results,
                  const BatchOptions& batch) {
  kInArena.cast_sensors(map, sensors, results, batch);
}

void cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
               const BatchOptions& batch) {
  kInArena.cast_rays(map, rays, hits, batch);
}

void resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                        const PhysicsOptions& options, const BatchOptions& batch) {
  kInArena.resolve_collisions(map, bodies, options, batch);
}

void step(const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options,
          const BatchOptions& batch) {
  kInArena.step(map, bodies, options, batch);
}

}  // namespace talus::parallel
