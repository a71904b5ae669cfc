// The one-item rules, which mark a bad item where the public calls throw. Kernels hand them the
// rare items that lanes do not suit. The caller holds a `DefaultFloatMode`.
#pragma once

#include "talus/core/voxel/internal/hit_rule.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

PlainHit cast_one_ray(const TerrainView& terrain, const Path& ray);

}  // namespace talus::internal
