#pragma once

#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

namespace talus::internal {

/// In voxels. A body that is narrower sees each voxel's own face, which is level.
constexpr float kNarrowestOnSlope = 2;

template <class L>
TALUS_INLINE typename L::Float width_of(const ShapeInput<L>& body) {
  return (to_float(max(body.half.x, body.half.z)) + zero_unless(body.round, body.radius)) * 2.0F;
}

/// The normal of the ground around the top of `cell`, as a body of that width in voxels sees it.
/// The ground ends at a wall or a drop of more than `step_rows`.
Vec3 ground_normal_at(const TreeProbe& probe, const Cell& cell, float width, int step_rows);

}  // namespace talus::internal
