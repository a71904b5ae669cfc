// Filling the face cache, in steps that may run on any threads.
#pragma once

#include <cstddef>
#include <span>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"
#include "talus/core/voxel/collider.h"

namespace talus::internal {

/// Calls `work` on ranges that cover `count` regions once. It may do several at a time.
using RegionRunner = void (*)(std::size_t count, FunctionRef<void(Range)> work);

/// The collider's calls of the same names.
void update_triangle_bvh(ColliderState& state, const Aabb& box, RegionRunner run);
bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RegionRunner run);

}  // namespace talus::internal
