// Filling the face cache, in steps that may run on any threads.
#pragma once

#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/collider.h"

namespace talus::internal {

/// The collider's calls of the same names.
void update_triangle_bvh(ColliderState& state, const Aabb& box, RunRanges run);
bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RunRanges run);

}  // namespace talus::internal
