#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/world_set.h"

namespace talus::internal {

/// All that a `VoxelWorlds` holds.
struct WorldSet {
  WorldSet(const VoxelTerrainCollider& first, std::size_t count);

  /// What kernels read, for a batch in which item `i` is for world `column.index[i]`.
  TerrainView view(const WorldColumn& column) const {
    return {.voxels = voxels, .scale = scale_of(start), .worlds = &column};
  }

  /// The set's calls, on any threads.
  void apply(std::span<const std::uint32_t> world, std::span<const VoxelEdit> edits,
             std::span<EditStatus> status, const EditOptions& options, RunRanges run);
  void reset(std::span<const std::uint32_t> world, const VoxelTerrainCollider& snapshot,
             std::span<EditStatus> status, RunRanges run);

  VoxelTerrainCollider start;
  std::vector<VoxelTerrainCollider> worlds;
  std::vector<WorldColumn::World> views;
  /// The family's newest arrays, which `start` holds, and bounds for all the worlds.
  Occupancy voxels;
};

}  // namespace talus::internal
