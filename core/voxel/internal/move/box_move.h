// How a box moves: it sweeps, and each axis that is blocked stays so while the others go on.
#pragma once

#include "talus/core/voxel/internal/move/box_sweep.h"
#include "talus/core/voxel/internal/move/climb_limit.h"
#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/move/move_result.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"

namespace talus::internal {

/// How many rows a box must rise to get past `layer`; zero if it cannot. The least that will do, so
/// a low lintel never stops a step that fits under it.
template <class L, Probe<L> P>
TALUS_INLINE typename L::Int rows_to_climb(P& probe, const CellRange<L>& body,
                                           const CellRange<L>& layer, typename L::Int most,
                                           typename L::Mask climbing) {
  using Int = typename L::Int;
  Int found = 0;
  typename L::Mask has_headroom = false;
  if constexpr (ShortcutProbe<P, L>) {
    // Solid that is in the layer however high it rises is a wall.
    const auto tall = climbing && most > 2 && layer.first.y + most <= layer.last.y;
    const CellRange<L> always = {layer.row(layer.first.y + most).first, layer.last};
    climbing = climbing && !probe.any_solid(always, tall);
    const CellRange<L> above = {body.row(body.last.y + 1).first, body.row(body.last.y + most).last};
    has_headroom = probe.is_known_clear(above, tall && climbing);
  }
  for (int rows = 1; any(climbing = climbing && most >= rows); ++rows) {
    climbing =
        climbing && !probe.any_solid(body.row(body.last.y + rows), climbing && !has_headroom);
    const auto still_blocked = probe.any_solid(layer.raised(rows), climbing);
    found = select(climbing && !still_blocked, Int(rows), found);
    climbing = still_blocked;
  }
  return found;
}

/// Finds the ground under a box that has finished its sweep. One that was `walking` first comes
/// back down from what it has `lifted` over, and snaps down a step.
template <class L, Probe<L> P>
TALUS_INLINE void settle_box(P& probe, const ShapeInput<L>& box, const StepLimits<L>& steps,
                             const MoveLimits& limits, typename L::Mask active,
                             typename L::Mask walking, typename L::Int lifted,
                             MoveLanes<L>& result) {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  Doubles<L>& position = result.position;
  const auto cells = CellRange<L>::under(position, box.half);
  Int ground = cells.first.y - 1;
  const Mask on_a_level = floor_to_int(position.y - box.half.y - kGroundReach) == ground;
  // Most stand on the cell under their centre, which spares both the searches below.
  Ints<L> under = {floor_to_int(position.x), ground, floor_to_int(position.z)};
  active = active && on_a_level;
  const Mask centred = is_solid_cell<L>(probe, under, active && cells.row(ground).holds(under));
  Mask grounded = centred;
  if (any(active && !centred))
    grounded = centred || probe.any_solid(cells.row(ground), active && !centred);

  const Mask dropping = walking && !grounded && lifted + steps.snap_rows > 0;
  if (any(dropping)) {
    Int drop = zero_unless(dropping, lifted);
    Mask searching = dropping;
    for (int rows = 1; any(searching); ++rows) {
      const Mask landed = probe.any_solid(cells.row(ground - rows), searching);
      drop = select(landed, Int(rows), drop);
      grounded = grounded || landed;
      searching = searching && !landed && lifted + steps.snap_rows > rows;
    }
    ground = ground - drop;
    position.y = select(dropping, to_double(ground + 1) + box.half.y, position.y);
  }

  result.set(grounded, MoveFlags::kGrounded);
  if (!limits.finds_ground_cell) return;
  if (const Mask aside = grounded && !centred; any(aside)) {
    under.y = ground;
    under = select(aside, solid_cell_near(probe, cells.row(ground), under, aside), under);
  }
  result.ground = select(grounded, under, result.ground);
}

/// Out of line, and on copies, so that moves that do not ask for it keep their values in registers.
template <class L, Probe<L> P>
[[gnu::noinline]] Ints<L> wall_cell(P& probe, CellRange<L> layer, Ints<L> middle,
                                    typename L::Mask met) {
  return solid_cell_near(probe, layer, middle, met);
}

/// Moves the `active` lanes, in voxels. Returns those that start buried, and leaves them to
/// `recover`.
template <class L, Probe<L> P>
TALUS_INLINE typename L::Mask move_box(P& probe, const ShapeInput<L>& box,
                                       const StepLimits<L>& steps, const MoveLimits& limits,
                                       typename L::Mask active, MoveLanes<L>& result) {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  BoxSweep<L> sweep(box);
  CellRange<L> around = sweep.cells_to_come();
  around.first.y = select(sweep.starts_on_a_level(), sweep.cells().first.y - 1, around.first.y);
  probe.focus(around, Masks<L>{});
  const Mask descending = sweep.backward().y;
  const CellRange<L> start = sweep.cells();
  const CellRange<L> floor = sweep.layer({false, true, false});
  const Mask on_a_level = active && sweep.starts_on_a_level();
  Mask walking = false;
  if constexpr (ShortcutProbe<P, L>) walking = probe.is_known_solid(floor.middle(), on_a_level);
  walking = walking || probe.any_solid(floor, on_a_level && !walking);
  sweep.stop(kY, walking);
  Mask in_doubt = active;
  if constexpr (ShortcutProbe<P, L>)
    in_doubt = active && !sweep.finish_if_clear(probe, start, active);
  const Mask buried = probe.any_solid(start, in_doubt);
  active = active && !buried;
  walking = walking && active;
  Int lifted = 0;

  for (Mask moving = active;;) {
    sweep.skip_clear_space(probe, moving);
    moving = moving && sweep.has_crossings_left();
    if (!any(moving)) break;
    const Masks<L> on = sweep.approach(moving).on;
    const CellRange<L> layer = sweep.layer(on);
    Mask blocked = probe.any_solid(layer, moving);
    if (any(blocked)) {
      Int rows = rows_to_climb(probe, sweep.cells(), layer, steps.step_rows, blocked && walking);
      if (limits.limits_climb && any(rows > 0)) [[unlikely]] {
        const auto width = to_float(max(box.half.x, box.half.z) * 2.0);
        rows = zero_unless(is_gentle_run(probe, sweep.cells().row(sweep.cells().first.y - 1),
                                         entry_normal<L>(on, box.motion), box.motion, width,
                                         limits.climb_grade, rows > 0),
                           rows);
      }
      sweep.lift(rows);
      lifted = lifted + rows;
      blocked = blocked && rows == 0;
      if (limits.finds_wall) [[unlikely]] {
        const Mask met = blocked && !on.y;
        result.wall.offer(wall_cell(probe, layer, sweep.cells().middle(), met),
                          entry_normal<L>(on, box.motion), box.motion, met);
      }
      for_each_axis(TALUS_AXIS(axis) { sweep.stop(axis, blocked && on[axis]); });
      walking = descending && sweep.stopped().y;
    }
    sweep.cross(on, !blocked);
  }

  const Masks<L>& stopped = sweep.stopped();
  result.position = select(active, sweep.end(), result.position);
  result.velocity = per_axis(TALUS_AXIS(axis) {
    // A body that is carried into a wall keeps a velocity that leads away from it.
    const Mask leaving = result.velocity[axis] * box.motion[axis] < 0.0F;
    return select(stopped[axis] && !leaving, typename L::Float(0), result.velocity[axis]);
  });
  result.set(stopped.x || stopped.z, MoveFlags::kWall);
  result.set(stopped.y && !descending, MoveFlags::kCeiling);
  settle_box(probe, box, steps, limits, active, walking, lifted, result);
  return buried;
}

}  // namespace talus::internal
