// Changes to voxel terrain, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads.
#pragma once

#include <span>

#include "talus/core/voxel/collider.h"

namespace talus::parallel {

/// The collider's `apply`: the result is that of applying the edits in order, all of them or none.
/// Each chunk goes to one thread, so it is edits spread over many that gain.
CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits);

/// The same, except that on a streamed world it loads nothing. A chunk that is not loaded gets its
/// edits when it is, and until then they are kept, outside the budget.
void apply_lazily(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits);

/// The collider's `preload`.
void preload(VoxelTerrainCollider& terrain, const CellBox& cells);

}  // namespace talus::parallel
