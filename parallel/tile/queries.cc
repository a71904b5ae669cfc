#include "talus/parallel/tile/queries.h"

#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/tile/internal/batches.h"

namespace talus::parallel {

using internal::for_each_range;

void cast_sensors(const TileMap& map, const SensorBatch& sensors, const SensorResultBatch& results,
                  const BatchOptions& batch) {
  internal::run_sensors(for_each_range, map, sensors, results, batch.isa);
}

void cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
               const BatchOptions& batch) {
  internal::run_rays(for_each_range, map, rays, hits, batch.isa);
}

void resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                        const PhysicsOptions& options, const BatchOptions& batch) {
  internal::run_resolve(for_each_range, map, bodies, options, batch.isa);
}

void step(const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options,
          const BatchOptions& batch) {
  internal::run_step(for_each_range, map, bodies, options, batch.isa);
}

void move_boxes(const TileMap& map, const TileBoxBatch& boxes, const TileBoxMoveBatch& moves,
                const TileMoveOptions& options, const BatchOptions& batch) {
  internal::run_move_boxes(for_each_range, map, boxes, moves, options, batch.isa);
}

void cast_boxes(const TileMap& map, const TileBoxBatch& boxes, const TileBoxHitBatch& hits,
                const BatchOptions& batch) {
  internal::run_cast_boxes(for_each_range, map, boxes, hits, batch.isa);
}

void overlap_boxes(const TileMap& map, const TileBoxBatch& boxes, std::span<OverlapStatus> overlaps,
                   Sees filter, const BatchOptions& batch) {
  internal::run_overlap_boxes(for_each_range, map, boxes, overlaps, filter, batch.isa);
}

}  // namespace talus::parallel
