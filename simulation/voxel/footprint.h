#pragma once

#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/simd/isa.h"

namespace talus::internal {

/// The x and z of columns that hold a solid voxel, given the terrain's solid bounds: all of them,
/// or an even sample if there are more than about a million. Empty space costs almost nothing.
/// All cells are in upright axes.
std::vector<Cell> solid_columns(const VoxelTerrainCollider& terrain, const CellBox& bounds,
                                const BatchOptions& batch);

}  // namespace talus::internal
