#pragma once

#include "talus/core/function_ref.h"
#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/move/move_result.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

namespace talus::internal {

/// Moves the same body by a level motion, from a place where it is free.
using LevelMove = FunctionRef<PlainMove(const Point& from, const Point& motion)>;

/// The rule of `side_step`, in voxels. A body that a wall has stopped spends the motion that it
/// lost on getting round the wall's edge, if that is near, and then goes on. It never ends farther
/// from its start than it was asked to go, so a slow body takes several moves over one ledge.
void slip_past_ledges(const TreeProbe& probe, const ShapeInput<PlainLanes>& body, int step_rows,
                      double deepest, const Vec3& velocity, LevelMove move, PlainMove& result);

}  // namespace talus::internal
