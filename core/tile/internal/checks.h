// What a call checks before it changes anything. Each throws `Error`, naming the cause.
#pragma once

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/boxes.h"
#include "talus/core/tile/hit.h"
#include "talus/core/tile/map.h"
#include "talus/core/tile/physics_options.h"
#include "talus/core/tile/sensor.h"

namespace talus::internal {

void check_tile(const Tile& tile);
void check_layer(int layer);
void check_switch_line(const SwitchLine& line);
void check_options(const PhysicsOptions& options);
void check_options(const TileMoveOptions& options);

void check_columns(const SensorBatch& sensors, const SensorResultBatch& results);
void check_columns(const TileRayBatch& rays, const TileHitBatch& hits);
void check_columns(const TileBodyBatch& bodies);
void check_columns(const TileBoxBatch& boxes, const TileBoxMoveBatch& moves);
void check_columns(const TileBoxBatch& boxes, const TileBoxHitBatch& hits);
void check_columns(const TileBoxBatch& boxes, std::span<OverlapStatus> overlaps);

}  // namespace talus::internal
