#pragma once

#include "talus/cli/operation.h"
#include "talus/core/voxel/collider.h"

namespace talus::cli {

/// `islands`, `lift`, `stamp` and `boxes`.
Operations piece_operations(VoxelTerrainCollider& terrain);

}  // namespace talus::cli
