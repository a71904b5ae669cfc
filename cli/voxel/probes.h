#pragma once

#include "talus/cli/operation.h"
#include "talus/core/voxel/collider.h"
#include "talus/simd/isa.h"

namespace talus::cli {

/// `scan`, `nearest`, `overlap`, `materials`, `robot` and `route`.
Operations probe_operations(VoxelTerrainCollider& terrain, const BatchOptions& batch);

}  // namespace talus::cli
