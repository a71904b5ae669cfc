// How a box moves: it sweeps, and each axis that is blocked stays so while the others go on.
#pragma once

#include "talus/core/voxel/internal/move/box_sweep.h"
#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/move/move_result.h"

namespace talus::internal {

/// How many rows a box must rise to get past `layer`; zero if it cannot. The least that will do, so
/// a low lintel never stops a step that fits under it.
template <class L, Probe<L> P>
TALUS_INLINE typename L::Int rows_to_climb(P& probe, const CellRange<L>& body,
                                           const CellRange<L>& layer, int most,
                                           typename L::Mask climbing) {
  using Int = typename L::Int;
  Int found = 0;
  for (int rows = 1; rows <= most && any(climbing); ++rows) {
    climbing = climbing && !probe.any_solid(body.row(body.last.y + rows), climbing);
    const auto still_blocked = probe.any_solid(layer.raised(rows), climbing);
    found = select(climbing && !still_blocked, Int(rows), found);
    climbing = still_blocked;
  }
  return found;
}

/// Finds the ground under a box that has finished its sweep. One that was `walking` first comes
/// back down from what it has `lifted` over, and snaps down a step.
template <class L, Probe<L> P>
TALUS_INLINE void settle_box(P& probe, const ShapeInput<L>& box, const MoveLimits& limits,
                             typename L::Mask active, typename L::Mask walking,
                             typename L::Int lifted, MoveLanes<L>& result) {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  Doubles<L>& position = result.position;
  const auto cells = CellRange<L>::under(position, box.half);
  Int ground = cells.first.y - 1;
  const Mask on_a_level = floor_to_int(position.y - box.half.y - kGroundReach) == ground;
  Mask grounded = probe.any_solid(cells.row(ground), active && on_a_level);

  const Mask dropping = walking && !grounded && lifted + limits.snap_rows > 0;
  if (any(dropping)) {
    Int drop = zero_unless(dropping, lifted);
    Mask searching = dropping;
    for (int rows = 1; any(searching); ++rows) {
      const Mask landed = probe.any_solid(cells.row(ground - rows), searching);
      drop = select(landed, Int(rows), drop);
      grounded = grounded || landed;
      searching = searching && !landed && lifted + limits.snap_rows > rows;
    }
    ground = ground - drop;
    position.y = select(dropping, to_double(ground + 1) + box.half.y, position.y);
  }

  result.set(grounded, MoveFlags::kGrounded);
  if (!limits.finds_ground_cell || !any(grounded)) return;
  const Ints<L> under_centre = {floor_to_int(position.x), ground, floor_to_int(position.z)};
  const Ints<L> cell = solid_cell_near(probe, cells.row(ground), under_centre, grounded);
  result.ground = select(grounded, cell, result.ground);
}

/// Moves the `active` lanes, in voxels. Returns those that start buried, and leaves them to
/// `recover`.
template <class L, Probe<L> P>
TALUS_INLINE typename L::Mask move_box(P& probe, const ShapeInput<L>& box, const MoveLimits& limits,
                                       typename L::Mask active, MoveLanes<L>& result) {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  BoxSweep<L> sweep(box);
  CellRange<L> around = sweep.cells_to_come();
  around.first.y = select(sweep.starts_on_a_level(), sweep.cells().first.y - 1, around.first.y);
  probe.focus(around, Masks<L>{});
  const Mask buried = probe.any_solid(sweep.cells(), active);
  active = active && !buried;

  const Mask descending = sweep.backward().y;
  Mask walking =
      probe.any_solid(sweep.layer({false, true, false}), active && sweep.starts_on_a_level());
  sweep.stop(kY, walking);
  Int lifted = 0;

  for (Mask moving = active;;) {
    sweep.skip_clear_space(probe, moving);
    moving = moving && sweep.has_crossings_left();
    if (!any(moving)) break;
    const Masks<L> on = sweep.approach(moving).on;
    const CellRange<L> layer = sweep.layer(on);
    Mask blocked = probe.any_solid(layer, moving);
    if (any(blocked)) {
      const Int rows =
          rows_to_climb(probe, sweep.cells(), layer, limits.step_rows, blocked && walking);
      sweep.lift(rows);
      lifted = lifted + rows;
      blocked = blocked && rows == 0;
      for_each_axis(TALUS_AXIS(axis) { sweep.stop(axis, blocked && on[axis]); });
      walking = descending && sweep.stopped().y;
    }
    sweep.cross(on, !blocked);
  }

  const Masks<L>& stopped = sweep.stopped();
  result.position = select(active, sweep.end(), result.position);
  result.velocity = per_axis(TALUS_AXIS(axis) {
    return select(stopped[axis], typename L::Float(0), result.velocity[axis]);
  });
  result.set(stopped.x || stopped.z, MoveFlags::kWall);
  result.set(stopped.y && !descending, MoveFlags::kCeiling);
  settle_box(probe, box, limits, active, walking, lifted, result);
  return buried;
}

}  // namespace talus::internal
