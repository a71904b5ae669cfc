// The batches of talus/simd/voxel/world_set.h, and a set's own, shared among the threads of the
// caller's oneTBB arena. Results do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/voxel/queries.h"
#include "talus/core/voxel/world_set.h"
#include "talus/simd/isa.h"

namespace talus::parallel {

void cast_rays(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
               const PathBatch& rays, const HitBatch& hits, const BatchOptions& batch = {});

void cast_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const ShapeBatch& shapes, const PathBatch& paths, const HitBatch& hits,
                 const BatchOptions& batch = {});

void move_shapes(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
                 const MoveBatch& moves, const MoveOptions& options = {},
                 const BatchOptions& batch = {});

void step(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const VoxelBodyBatch& bodies, const StepOptions& options = {},
          const BatchOptions& batch = {});

/// Each world goes to one thread.
void apply(VoxelWorlds& worlds, std::span<const std::uint32_t> world,
           std::span<const VoxelEdit> edits, std::span<EditStatus> status,
           const EditOptions& options = {});
void reset(VoxelWorlds& worlds, std::span<const std::uint32_t> world,
           const VoxelTerrainCollider& snapshot, std::span<EditStatus> status);

}  // namespace talus::parallel
