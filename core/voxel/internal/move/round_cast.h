#pragma once

#include "talus/core/voxel/internal/move/round_shape.h"
#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"

namespace talus::internal {

/// Fills in the status, time, normal and cell of `hit`, in the `active` lanes. `Real` is `L`, or
/// `PreciseLanes`.
template <class Real, class L, CellProbe<L> P>
TALUS_INLINE void cast_round(P& probe, const ShapeInput<L>& input, typename L::Mask active,
                             HitLanes<L>& hit) {
  const RoundShape<Real, P> shape(probe, input.centre, input.half, input.radius);
  probe.focus(shape.cells({}, {}, 0.0F),
              per_axis(TALUS_AXIS(axis) { return input.motion[axis] < 0.0F; }));
  const BestSolid<Real> overlap = shape.overlap({}, active);
  const Floats<Real> motion =
      per_axis(TALUS_AXIS(axis) { return to_real<Real>(input.travel[axis]); });
  const Touch<Real> touch = shape.sweep({}, motion, active && !overlap.found);

  hit.set_status(touch.found, HitStatus::kHit);
  hit.set_status(overlap.found, HitStatus::kInside);
  hit.t =
      select(touch.found, to_float(touch.t), select(overlap.found, typename L::Float(0), hit.t));
  hit.normal = select(
      touch.found, per_axis(TALUS_AXIS(axis) { return to_float(touch.normal[axis]); }), hit.normal);
  hit.cell =
      select(touch.found, touch.cell, select(overlap.found, shape.cell_of(overlap, {}), hit.cell));
}

}  // namespace talus::internal
