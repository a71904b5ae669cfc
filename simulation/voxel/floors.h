#pragma once

#include <cstdint>
#include <optional>

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"

namespace talus::internal {

/// Where a body rests on one of the floors that `fall`, a path straight down, passes through. Each
/// that has room for it is as likely, given random bits. The ground around a floor may be up to
/// `roughness` higher.
std::optional<Point> choose_floor(const VoxelTerrainCollider& terrain, const Shape& shape,
                                  const Path& fall, float roughness, std::uint64_t choice);

}  // namespace talus::internal
