#include "talus/simd/voxel/queries.h"

#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::simd {

using internal::in_one_range;

void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const HitBatch& hits,
               const BatchOptions& batch) {
  internal::run_rays(in_one_range, terrain, rays, hits, batch.isa);
}

void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const MaterialSet& materials,
               const HitBatch& hits, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_rays_among(in_one_range, terrain, rays, materials, hits);
}

void cast_shapes(VoxelTerrainRef terrain, const ShapeBatch& shapes, const PathBatch& paths,
                 const HitBatch& hits, const BatchOptions& batch) {
  internal::run_casts(in_one_range, terrain, shapes, paths, hits, batch.isa);
}

void move_shapes(VoxelTerrainRef terrain, const MoveBatch& moves, const MoveOptions& options,
                 const BatchOptions& batch) {
  internal::run_moves(in_one_range, terrain, moves, options, batch.isa);
}

void step(VoxelTerrainCollider& terrain, const VoxelBodyBatch& bodies, const StepOptions& options,
          const BatchOptions& batch) {
  step(VoxelTerrainRef(terrain), bodies, options, batch);
}

void step(VoxelTerrainRef terrain, const VoxelBodyBatch& bodies, const StepOptions& options,
          const BatchOptions& batch) {
  internal::run_step(in_one_range, terrain, bodies, options, batch.isa);
}

}  // namespace talus::simd
