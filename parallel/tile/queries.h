// The batches of talus/simd/tile/queries.h, shared among the threads of the caller's oneTBB arena.
// Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/core/tile/queries.h"
#include "talus/simd/isa.h"

namespace talus::parallel {

void cast_sensors(const TileMap& map, const SensorBatch& sensors, const SensorResultBatch& results,
                  const BatchOptions& batch = {});

/// For line of sight, pass only the `status` column of `hits`.
void cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
               const BatchOptions& batch = {});

void resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                        const PhysicsOptions& options = {}, const BatchOptions& batch = {});

void step(const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options = {},
          const BatchOptions& batch = {});

void move_boxes(const TileMap& map, const TileBoxBatch& boxes, const TileBoxMoveBatch& moves,
                const TileMoveOptions& options = {}, const BatchOptions& batch = {});

void cast_boxes(const TileMap& map, const TileBoxBatch& boxes, const TileBoxHitBatch& hits,
                const BatchOptions& batch = {});

void overlap_boxes(const TileMap& map, const TileBoxBatch& boxes, std::span<OverlapStatus> overlaps,
                   Sees filter = Sees::kFull, const BatchOptions& batch = {});

}  // namespace talus::parallel
