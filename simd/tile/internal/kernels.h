#pragma once

#include "talus/core/internal/columns.h"
#include "talus/core/tile/bodies.h"
#include "talus/core/tile/boxes.h"
#include "talus/core/tile/hit.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/physics_options.h"
#include "talus/core/tile/sensor.h"

namespace talus::internal {

// Each kernel answers one range of a batch whose columns and options have been checked, and ignores
// platforms. It takes copies of what it reads often, so that the compiler knows that no store to a
// column changes them.

struct TileProbeKernels {
  void (*cast_sensors)(TileGrid grid, SensorBatch sensors, SensorResultBatch results, Range range);
  void (*cast_rays)(TileGrid grid, TileRayBatch rays, TileHitBatch hits, Range range);
};

struct TileBodyKernels {
  void (*resolve)(TileGrid grid, TileBodyBatch bodies, PhysicsOptions options, Range range);
  void (*step)(TileGrid grid, TileBodyBatch bodies, PhysicsOptions options, Range range);
};

struct TileBoxKernels {
  void (*move)(TileGrid grid, TileBoxBatch boxes, TileBoxMoveBatch moves, TileMoveOptions options,
               Range range);
  void (*cast)(TileGrid grid, TileBoxBatch boxes, TileBoxHitBatch hits, Range range);
  void (*overlap)(TileGrid grid, TileBoxBatch boxes, std::span<OverlapStatus> overlaps, Sees filter,
                  Range range);
};

}  // namespace talus::internal
