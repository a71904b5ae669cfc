// What the serial and the threaded batches share: everything but how the items are divided.
#pragma once

#include "talus/core/internal/ranges.h"
#include "talus/core/tile/queries.h"
#include "talus/simd/isa.h"

namespace talus::internal {

/// Checks a batch, and runs its kernel on the ranges that `divide` chooses.
struct TileBatches {
  RunRanges divide;

  void cast_sensors(const TileMap& map, const SensorBatch& sensors,
                    const SensorResultBatch& results, const BatchOptions& batch) const;
  void cast_rays(const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
                 const BatchOptions& batch) const;
  void resolve_collisions(const TileMap& map, const TileBodyBatch& bodies,
                          const PhysicsOptions& options, const BatchOptions& batch) const;
  void step(const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options,
            const BatchOptions& batch) const;
};

}  // namespace talus::internal
