// A streamed world is too large to count or draw, so the command samples it near the origin.
#pragma once

#include <optional>

#include "talus/core/voxel/collider.h"

namespace talus::cli {

inline constexpr CellBox kSample = {{-256, -256, -256}, {256, 256, 256}};

/// A copy of the cells in `kSample`, and air around them. Empty if the world is not streamed.
std::optional<VoxelTerrainCollider> sample_of(VoxelTerrainCollider& terrain);

}  // namespace talus::cli
