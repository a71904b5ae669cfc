// The one-item rules, which mark a bad item where the public calls throw. Kernels hand them the
// rare items that lanes do not suit. The caller holds a `DefaultFloatMode`.
#pragma once

#include "talus/core/voxel/internal/hit_rule.h"
#include "talus/core/voxel/internal/shape_input.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

inline PlainHit stopped_by_gap(const TerrainView& terrain, const CellBox& wanted) {
  terrain.want(wanted);
  return {.status = static_cast<int>(HitStatus::kNotLoaded)};
}

PlainHit cast_one_ray(const TerrainView& terrain, const Path& ray);

/// Leaves the material to the caller, as a move does: a batch looks many up at once.
PlainHit cast_one_shape(const TerrainView& terrain, const ShapePath<PlainLanes>& path);

using PlainMove = MoveLanes<PlainLanes>;

/// The flags of a move that is not made, and leaves even the velocity as it was.
constexpr int kRefusedMove = static_cast<int>(MoveFlags::kInvalid | MoveFlags::kNotLoaded);

/// In world units. `velocity` comes back clipped against what the shape met.
PlainMove move_one_shape(const TerrainView& terrain, const MoveLimits& limits,
                         const ShapePath<PlainLanes>& path, const Vec3& velocity);

}  // namespace talus::internal
