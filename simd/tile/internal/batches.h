// Each batch, checked once and then run range by range: in one range by `simd`, in many by
// `parallel`.
#pragma once

#include "talus/core/internal/ranges.h"
#include "talus/core/tile/queries.h"
#include "talus/simd/isa.h"

namespace talus::internal {

void run_sensors(RunRanges run, const TileMap& map, const SensorBatch& sensors,
                 const SensorResultBatch& results, Isa isa);

void run_rays(RunRanges run, const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
              Isa isa);

void run_resolve(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
                 const PhysicsOptions& options, Isa isa);

void run_step(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
              const PhysicsOptions& options, Isa isa);

void run_move_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                    const TileBoxMoveBatch& moves, const TileMoveOptions& options, Isa isa);

void run_cast_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                    const TileBoxHitBatch& hits, Isa isa);

void run_overlap_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                       std::span<OverlapStatus> overlaps, Sees filter, Isa isa);

}  // namespace talus::internal
