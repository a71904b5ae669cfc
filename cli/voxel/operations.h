#pragma once

#include "talus/cli/operation.h"
#include "talus/core/voxel/collider.h"
#include "talus/simd/isa.h"

namespace talus::cli {

/// The answer to the `info` query.
Json describe_voxels(VoxelTerrainCollider& terrain);

/// The operations of `talus query` on voxels. `terrain` must outlive them.
Operations voxel_operations(VoxelTerrainCollider& terrain, const BatchOptions& batch);

}  // namespace talus::cli
