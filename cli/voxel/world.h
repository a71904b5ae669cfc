#pragma once

#include "talus/cli/world.h"
#include "talus/core/voxel/octree.h"

namespace talus::cli {

std::unique_ptr<World> open_scene(VoxelOctree scene, const WorldOptions& options);
std::unique_ptr<World> open_endless(const WorldOptions& options);
std::unique_ptr<World> open_empty_voxels(const WorldOptions& options);
std::unique_ptr<World> open_vox(const WorldOptions& options);
std::unique_ptr<World> open_import(const WorldOptions& options);
std::unique_ptr<World> open_saved_voxels(const WorldOptions& options);

std::unique_ptr<World> resume_voxels(WorldOptions world, const SimulateOptions& options,
                                     const internal::Shard& shard);

}  // namespace talus::cli
