// Batches of the queries in talus/core/tile/queries.h, in SIMD lanes, on the calling thread.
//
// An item with a NaN, an infinity or a value out of range is marked invalid, and the rest are
// answered. Columns of different lengths, or an option out of range, throw `Error`. No call
// allocates memory.
//
// A column that is written must overlap no other. Threads may run batches side by side wherever
// they may make the one-item calls.
#pragma once

#include "talus/core/tile/queries.h"
#include "talus/simd/isa.h"

namespace talus::simd {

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

}  // namespace talus::simd
