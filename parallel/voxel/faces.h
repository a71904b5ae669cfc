// Work on the face cache, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads. A small job stays on the calling thread.
#pragma once

#include <span>

#include "talus/core/voxel/collider.h"

namespace talus::parallel {

/// The collider's calls of the same names, with the missing regions built in parallel.
void update_triangle_bvh(VoxelTerrainCollider& terrain, const Aabb& box);
bool activate_around(VoxelTerrainCollider& terrain, std::span<const Aabb> bodies, double margin);

}  // namespace talus::parallel
