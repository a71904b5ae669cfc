// The batches of talus/simd/voxel/queries.h, with item `i` in world `world[i]` of a set. Each
// answer is what that world alone would give. An index out of range marks its item invalid. Items
// share lanes whatever their worlds, and need no order.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/voxel/queries.h"
#include "talus/core/voxel/world_set.h"
#include "talus/simd/isa.h"

namespace talus::simd {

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

}  // namespace talus::simd
