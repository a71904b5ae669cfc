#pragma once

#include "talus/core/voxel/internal/move/box_sweep.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"

namespace talus::internal {

/// Fills in the status, time, normal and cell of `hit`, in the `active` lanes.
template <class L, Probe<L> P>
TALUS_INLINE void cast_box(P& probe, const ShapeInput<L>& box, typename L::Mask active,
                           HitLanes<L>& hit) {
  using Mask = typename L::Mask;
  BoxSweep<L> sweep(box);
  probe.focus(sweep.cells(), sweep.backward());
  if constexpr (ShortcutProbe<P, L>)
    active = active && !sweep.finish_if_clear(probe, sweep.cells(), active);
  const Mask inside = probe.any_solid(sweep.cells(), active);
  Mask found = inside;
  Crossing<L> impact{};

  for (Mask flying = active && !inside;;) {
    sweep.skip_clear_space(probe, flying);
    flying = flying && sweep.has_crossings_left();
    if (!any(flying)) break;
    const Crossing<L> crossing = sweep.approach(flying);
    // Only the new layer can be solid. Asking for the whole box keeps a window moving with it.
    const Mask blocked = probe.any_solid(sweep.cells_after(crossing.on), flying);
    impact.t = select(blocked, crossing.t, impact.t);
    for_each_axis(
        TALUS_AXIS(axis) { impact.on[axis] = impact.on[axis] || (blocked && crossing.on[axis]); });
    found = found || blocked;
    flying = flying && !blocked;
    sweep.cross(crossing.on, flying);
  }
  if (!any(found)) return;

  const Doubles<L> centre = point_along<L>(box.centre, box.motion, impact.t);
  const Ints<L> middle = per_axis(TALUS_AXIS(axis) { return floor_to_int(centre[axis]); });
  hit.set_status(found, HitStatus::kHit);
  hit.set_status(inside, HitStatus::kInside);
  hit.t = select(found, impact.t, hit.t);
  hit.normal = select(found, entry_normal<L>(impact.on, box.motion), hit.normal);
  hit.cell = select(found, solid_cell_near(probe, sweep.layer(impact.on), middle, found), hit.cell);
}

}  // namespace talus::internal
