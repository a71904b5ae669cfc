// Each batch, checked once and then run range by range: in one range by `simd`, in many by
// `parallel`.
#pragma once

#include "talus/core/internal/ranges.h"
#include "talus/simd/voxel/queries.h"

namespace talus::internal {

void run_rays(RunRanges run, VoxelTerrainRef terrain, const PathBatch& rays, const HitBatch& hits,
              Isa isa);

void run_casts(RunRanges run, VoxelTerrainRef terrain, const ShapeBatch& shapes,
               const PathBatch& paths, const HitBatch& hits, Isa isa);

void run_moves(RunRanges run, VoxelTerrainRef terrain, const MoveBatch& moves,
               const MoveOptions& options, Isa isa);

void run_step(RunRanges run, VoxelTerrainRef terrain, const VoxelBodyBatch& bodies,
              const StepOptions& options, Isa isa);

}  // namespace talus::internal
