#pragma once

#include "talus/core/voxel/internal/box_sweep.h"
#include "talus/core/voxel/internal/hit_rule.h"

namespace talus::internal {

/// Fills in the status, time, normal and cell of `hit`, in the `active` lanes.
template <class L, class Probe>
TALUS_INLINE void cast_box(Probe& probe, const ShapeInput<L>& box, typename L::Mask active,
                           HitLanes<L>& hit) {
  using Mask = typename L::Mask;
  BoxSweep<L> sweep(box);
  CellRange<L> met = sweep.cells();
  probe.focus(met, sweep.backward());
  const Mask inside = probe.any_solid(met, active);
  Mask found = inside;
  Crossing<L> impact{};

  for (Mask flying = active && !inside;;) {
    sweep.skip_clear_space(probe);
    flying = flying && sweep.has_crossings_left();
    if (!any(flying)) break;
    const Crossing<L> crossing = sweep.approach(flying);
    const CellRange<L> layer = sweep.layer(crossing.on);
    const Mask blocked = probe.any_solid(layer, flying);
    met = {select(blocked, layer.first, met.first), select(blocked, layer.last, met.last)};
    impact = {select(blocked, crossing.t, impact.t), select(blocked, crossing.on, impact.on)};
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
  hit.cell = select(found, solid_cell_near(probe, met, middle, found), hit.cell);
}

}  // namespace talus::internal
