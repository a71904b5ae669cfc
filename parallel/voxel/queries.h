// The batches of talus/simd/voxel/queries.h, shared among the threads of the caller's oneTBB arena.
// Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/core/voxel/queries.h"
#include "talus/simd/isa.h"

namespace talus::parallel {

/// For line of sight, pass only the `status` column of `hits`.
void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const HitBatch& hits,
               const BatchOptions& batch = {});

/// For rays that meet only `materials`, solid or not.
void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const MaterialSet& materials,
               const HitBatch& hits, const BatchOptions& batch = {});

void cast_shapes(VoxelTerrainRef terrain, const ShapeBatch& shapes, const PathBatch& paths,
                 const HitBatch& hits, const BatchOptions& batch = {});

void move_shapes(VoxelTerrainRef terrain, const MoveBatch& moves, const MoveOptions& options = {},
                 const BatchOptions& batch = {});

void step(VoxelTerrainCollider& terrain, const VoxelBodyBatch& bodies,
          const StepOptions& options = {}, const BatchOptions& batch = {});
void step(VoxelTerrainRef terrain, const VoxelBodyBatch& bodies, const StepOptions& options = {},
          const BatchOptions& batch = {});

}  // namespace talus::parallel
