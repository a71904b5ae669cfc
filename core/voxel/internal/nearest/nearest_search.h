#pragma once

#include "talus/core/voxel/internal/probe/hit_rule.h"

namespace talus::internal {

/// Answers `find_nearest`, with the distance in `t`. The caller holds a `DefaultFloatMode`.
PlainHit search_nearest(const TerrainView& terrain, const Point& at, float max_distance);

}  // namespace talus::internal
