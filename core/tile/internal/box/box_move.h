// A box's move: `begin_move`, then `move_leg` while it is in flight, then `end_move`.
#pragma once

#include "talus/core/tile/internal/box/box_sweep.h"

namespace talus::internal {

/// Shifts a box that starts in full solid out by the shortest way, or reports it stuck and halts
/// it.
void recover(PlainTerrain terrain, float reach, PlainBox& box);

/// A box that stands on a floor, and is not moving up, goes level.
template <class L>
TALUS_INLINE void start_walking(BoxLanes<L>& box, typename L::Mask grounded) {
  const typename L::Mask walks = grounded && box.y.flip == 0;
  box.flags = box.flags | zero_unless(walks, typename L::Int(BoxLanes<L>::kWalks));
  box.y.stop(walks && box.y.length > 0.0F);
}

template <class L, class Terrain>
TALUS_INLINE void begin_move(const Terrain& terrain, const TileMoveOptions& options,
                             BoxLanes<L>& box) {
  change_each(starts_in<L>(terrain, box, kFullCells), box, [&](PlainBox& one) TALUS_INLINE_LAMBDA {
    recover(terrain, options.recovery_pixels, one);
  });
  const typename L::Mask may_walk =
      box.y.flip == 0 && !box.has(MoveFlags::kInvalid | MoveFlags::kStuck);
  start_walking(box, floor_under<L>(terrain, box, 0.0F, 0.0F, may_walk).found);
}

/// Lifts walkers on to the column ahead of them, if it is low enough and they have headroom.
/// Returns the wall in that column, for those that it still stops.
template <class L, class Terrain>
TALUS_INLINE Obstacle<L> climb(const Terrain& terrain, float step_height, BoxLanes<L>& box,
                               typename L::Mask active) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Run<L> column = {box.x.ahead.first, box.x.ahead.first};
  const Run<L> rows = box.y.covered(0.0F);
  const Int highest = rows.last + 1 - floor_to_int(Float(step_height));
  Obstacle<L> wall = first_solid<L, 1>(terrain, box.upright(rows, column, 0, kWallCells), active);
  Int top = wall.edge;
  Mask climbs = (wall.cell & kFullCells) != 0 && top >= highest;

  // A step may be higher than the box, and go on above its head.
  const Mask tall = climbs && top == rows.first;
  if (any(tall)) [[unlikely]] {
    for (Mask rises = tall; any(rises);) {
      rises =
          first_solid<L, 1>(terrain, box.upright({top - 1, top - 1}, column, 0, kFullCells), rises)
              .found;
      top = select(rises, top - 1, top);
      rises = rises && top >= highest;
    }
    climbs = climbs && top >= highest;
  }

  // Top-only pixels are no wall, but their surface is a step: that is how a one-way slope is
  // walked.
  const Mask open = active && !wall.found;
  if (any(open)) {
    const Run<L> shins = {max(highest, rows.first), rows.last};
    const Obstacle<L> floor =
        first_stop<L, 1>(terrain, box.upright(shins, column, 0, box.floors), open);
    top = select(open, floor.edge, top);
    climbs = climbs || floor.found;
  }

  const Float lifted = to_float(top) - box.y.half;
  const Run<L> headroom = {lines_under<L>(lifted, box.y.half).first, min(rows.first, top) - 1};
  const Run<L> under = box.x.covered(box.time);
  climbs = climbs &&
           !first_solid<L>(terrain,
                           box.upright(headroom, {under.first, column.last}, 0, kWallCells), climbs)
                .found;
  // A box that is lifted by more than its height passes rows that the step itself is in.
  const Run<L> passed = {top, rows.first - 1};
  climbs =
      climbs && !first_solid<L>(terrain, box.upright(passed, under, 0, kWallCells), climbs).found;

  box.y.start = select(climbs, lifted, box.y.start);
  box.y.ahead = {select(climbs, top, box.y.ahead.first), select(climbs, top - 1, box.y.ahead.last)};
  wall.found = wall.found && !climbs;
  box.x.ahead.first = select(active && !wall.found, column.last + 1, column.last);
  return wall;
}

/// A blocked axis stops, and the other goes on.
template <class L, class Terrain>
TALUS_INLINE void move_leg(const Terrain& terrain, float step_height, BoxLanes<L>& box) {
  using Int = L::Int;
  using Mask = L::Mask;
  const Mask steps = box.walks() && Mask(step_height >= 1);
  Leg<L> leg = advance_box(terrain, box, zero_unless(steps, box.floors) | Int(kWallCells));
  const Mask at_step = steps && leg.blocked;
  if (any(at_step)) {
    const Obstacle<L> wall = climb(terrain, step_height, box, at_step);
    leg.blocked = (leg.blocked && !at_step) || wall.found;
    leg.cell = select(at_step, wall.cell, leg.cell);
  }
  const Mask at_wall = leg.blocked && leg.along_x;
  const Mask at_end = leg.blocked && !leg.along_x;
  box.x.stop(at_wall);
  box.y.stop(at_end);
  box.wall_cell = select(at_wall, leg.cell, box.wall_cell);
  box.report(MoveFlags::kWall, at_wall);
  box.report(MoveFlags::kCeiling, at_end && box.y.flip != 0);
}

/// The columns of a `TileBoxMoveBatch`, but for the layer and the platform.
template <class L>
struct MoveEnd {
  L::Float x;
  L::Float y;
  L::Int flags;
  L::Int floor_cell;
};

template <class L, class Terrain>
TALUS_INLINE MoveEnd<L> end_move(const Terrain& terrain, const TileMoveOptions& options,
                                 BoxLanes<L> box, typename L::Mask active) {
  using Float = L::Float;
  const Obstacle<L> floor =
      floor_under<L>(terrain, box, 1.0F, zero_unless(box.walks(), Float(options.snap_distance)),
                     active && !box.has(MoveFlags::kInvalid | MoveFlags::kStuck));
  box.report(MoveFlags::kGrounded, floor.found);
  return {box.x.plain(1.0F),
          select(floor.found && box.walks(), to_float(floor.edge) - box.y.half, box.y.plain(1.0F)),
          box.flags & (BoxLanes<L>::kWalks - 1), floor.cell};
}

}  // namespace talus::internal
