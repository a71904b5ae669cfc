// Batches of the queries in talus/core/voxel/queries.h, in SIMD lanes, on the calling thread.
//
// An item with a NaN, an infinity or a value out of range is marked invalid, and the rest are
// answered. Columns of different lengths, or an option out of range, throw `Error`.
//
// A column that is written must overlap no other. Threads may run batches side by side wherever
// they may make the one-item calls.
#pragma once

#include "talus/core/voxel/queries.h"
#include "talus/simd/isa.h"

namespace talus::simd {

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

}  // namespace talus::simd
