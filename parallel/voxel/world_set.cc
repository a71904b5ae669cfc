#include "talus/parallel/voxel/world_set.h"

#include "talus/core/voxel/internal/world/world_set.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/simd/voxel/internal/query_batches.h"

namespace talus::parallel {

using internal::for_each_range;

void cast_rays(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
               const PathBatch& rays, const HitBatch& hits, const BatchOptions& batch) {
  internal::run_rays(for_each_range, {worlds, world}, rays, hits, batch.isa);
}

void cast_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const ShapeBatch& shapes, const PathBatch& paths, const HitBatch& hits,
                 const BatchOptions& batch) {
  internal::run_casts(for_each_range, {worlds, world}, shapes, paths, hits, batch.isa);
}

void move_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const MoveBatch& moves, const MoveOptions& options, const BatchOptions& batch) {
  internal::run_moves(for_each_range, {worlds, world}, moves, options, batch.isa);
}

void step(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const VoxelBodyBatch& bodies, const StepOptions& options, const BatchOptions& batch) {
  internal::run_step(for_each_range, {worlds, world}, bodies, options, batch.isa);
}

void apply(VoxelWorlds& worlds, std::span<const std::uint32_t> world,
           std::span<const VoxelEdit> edits, std::span<EditStatus> status,
           const EditOptions& options) {
  internal::state_of(worlds).apply(world, edits, status, options, for_each_range);
}

void reset(VoxelWorlds& worlds, std::span<const std::uint32_t> world,
           const VoxelTerrainCollider& snapshot, std::span<EditStatus> status) {
  internal::state_of(worlds).reset(world, snapshot, status, for_each_range);
}

}  // namespace talus::parallel
