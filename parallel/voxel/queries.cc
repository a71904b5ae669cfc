#include "talus/parallel/voxel/queries.h"

#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::parallel {

using internal::for_each_range;

void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const HitBatch& hits,
               const BatchOptions& batch) {
  internal::run_rays(for_each_range, terrain, rays, hits, batch.isa);
}

void cast_rays(VoxelTerrainRef terrain, const PathBatch& rays, const MaterialSet& materials,
               const HitBatch& hits, const BatchOptions& batch) {
  internal::require_supported(batch.isa);
  internal::run_rays_among(for_each_range, terrain, rays, materials, hits);
}

void cast_shapes(VoxelTerrainRef terrain, const ShapeBatch& shapes, const PathBatch& paths,
                 const HitBatch& hits, const BatchOptions& batch) {
  internal::run_casts(for_each_range, terrain, shapes, paths, hits, batch.isa);
}

void move_shapes(VoxelTerrainRef terrain, const MoveBatch& moves, const MoveOptions& options,
                 const BatchOptions& batch) {
  internal::run_moves(for_each_range, terrain, moves, options, batch.isa);
}

void step(VoxelTerrainCollider& terrain, const VoxelBodyBatch& bodies, const StepOptions& options,
          const BatchOptions& batch) {
  step(VoxelTerrainRef(terrain), bodies, options, batch);
}

void step(VoxelTerrainRef terrain, const VoxelBodyBatch& bodies, const StepOptions& options,
          const BatchOptions& batch) {
  internal::run_step(for_each_range, terrain, bodies, options, batch.isa);
}

}  // namespace talus::parallel
