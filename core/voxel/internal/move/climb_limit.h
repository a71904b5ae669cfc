// The rule of `max_climb`, for every shape.
#pragma once

#include "talus/core/voxel/internal/base/precise_lanes.h"
#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/probe/probe.h"

namespace talus::internal {

/// Whether the ground that leads up to a step is gentle enough for a body to take that step too.
/// `foot` is a row of floor cells at the bottom of the step. One body's width back from them, there
/// must be ground no lower than the limit allows. That holds both straight out from the step and
/// back along the motion, so neither a slanting approach nor a slanting cliff gets round it.
template <class L, Probe<L> P>
[[gnu::noinline]] typename L::Mask is_gentle_run(P& probe, CellRange<L> foot, Floats<L> normal,
                                                 Floats<L> motion, typename L::Float width,
                                                 float grade, typename L::Mask active) {
  using Float = typename L::Float;
  // From the first column that the body covers to the last.
  const Float columns = to_real<L>(max(~floor_to_int(Float(1e-3F) - width), typename L::Int(0)));
  for (const Floats<L>& back : {level_direction(normal), -level_direction(motion)}) {
    const Ints<L> shift = {floor_to_int(back.x * columns + 0.5F), 0,
                           floor_to_int(back.z * columns + 0.5F)};
    const Float run = level_length(Floats<L>{to_real<L>(shift.x), 0.0F, to_real<L>(shift.z)});
    CellRange<L> behind = {foot.first + shift, foot.last + shift};
    behind.first.y = behind.first.y + floor_to_int(Float(1e-3F) - run * grade);
    active = active && (run == 0.0F || probe.any_solid(behind, active && run > 0.0F));
  }
  return active;
}

}  // namespace talus::internal
