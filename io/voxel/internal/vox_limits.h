#pragma once

#include <span>

#include "talus/io/voxel/internal/loader.h"
#include "talus/io/voxel/internal/vox_instance.h"

namespace talus::internal {

/// Returns a box around a scene. Throws `Error` if it leaves the loader's world, has too many
/// voxels or bricks, or is sure to pass the memory limit.
CellBox check_vox_limits(std::span<const VoxInstance> instances, const OctreeLoader& loader);

}  // namespace talus::internal
