#pragma once

#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/collider_state.h"

namespace talus::internal {

/// The collider's `apply`, on any threads.
CellBox apply_edits(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run,
                    Loading loading);

}  // namespace talus::internal
