#include "talus/simd/voxel/world_set.h"

#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::simd {

using internal::in_one_range;

void cast_rays(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
               const PathBatch& rays, const HitBatch& hits, const BatchOptions& batch) {
  internal::run_rays(in_one_range, {worlds, world}, rays, hits, batch.isa);
}

void cast_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const ShapeBatch& shapes, const PathBatch& paths, const HitBatch& hits,
                 const BatchOptions& batch) {
  internal::run_casts(in_one_range, {worlds, world}, shapes, paths, hits, batch.isa);
}

void move_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const MoveBatch& moves, const MoveOptions& options, const BatchOptions& batch) {
  internal::run_moves(in_one_range, {worlds, world}, moves, options, batch.isa);
}

void step(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const VoxelBodyBatch& bodies, const StepOptions& options, const BatchOptions& batch) {
  internal::run_step(in_one_range, {worlds, world}, bodies, options, batch.isa);
}

}  // namespace talus::simd
