// The one-item rules for shapes, which mark a bad item where the public calls throw. Kernels hand
// them the rare items that lanes do not suit. The caller holds a `DefaultFloatMode`.
#pragma once

#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/move/move_result.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

/// Leaves the material to the caller, as a move does: a batch looks many up at once.
PlainHit cast_one_shape(const TerrainView& terrain, const ShapePath<PlainLanes>& path);

/// The flags of a move that is not made, and leaves even the velocity as it was.
constexpr int kRefusedMove = static_cast<int>(MoveFlags::kInvalid | MoveFlags::kNotLoaded);

/// In world units. `velocity` comes back clipped against what the shape met.
PlainMove move_one_shape(const TerrainView& terrain, const MoveLimits& limits,
                         const StepLimits<PlainLanes>& steps, const ShapePath<PlainLanes>& path,
                         const Vec3& velocity);

}  // namespace talus::internal
