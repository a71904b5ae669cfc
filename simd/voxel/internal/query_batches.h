// Each batch, checked once and then run range by range: in one range by `simd`, in many by
// `parallel`.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/world_set.h"
#include "talus/simd/voxel/queries.h"

namespace talus::internal {

/// The terrain of a batch: one world, or a set and each item's index in it.
struct BatchTerrain {
  BatchTerrain(VoxelTerrainRef only) : one(only) {}
  BatchTerrain(const VoxelWorlds& set, std::span<const std::uint32_t> index)
      : one(set.start()), worlds(&set), world(index) {}

  /// Of a set, this gives only the frame.
  VoxelTerrainRef one;
  const VoxelWorlds* worlds = nullptr;
  std::span<const std::uint32_t> world;
};

void run_rays(RunRanges run, const BatchTerrain& terrain, const PathBatch& rays,
              const HitBatch& hits, Isa isa);

void run_casts(RunRanges run, const BatchTerrain& terrain, const ShapeBatch& shapes,
               const PathBatch& paths, const HitBatch& hits, Isa isa);

void run_moves(RunRanges run, const BatchTerrain& terrain, const MoveBatch& moves,
               const MoveOptions& options, Isa isa);

void run_step(RunRanges run, const BatchTerrain& terrain, const VoxelBodyBatch& bodies,
              const StepOptions& options, Isa isa);

}  // namespace talus::internal
