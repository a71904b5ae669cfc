// A streamed world is too large to count or draw, so the command does that to a part of it.
#pragma once

#include <optional>

#include "talus/core/voxel/collider.h"

namespace talus::cli {

inline constexpr CellBox kSample = {{-256, -256, -256}, {256, 256, 256}};

/// A copy of those cells, and air around them. Nothing if the world is not streamed.
std::optional<VoxelTerrainCollider> sample_of(VoxelTerrainCollider& terrain);

}  // namespace talus::cli
