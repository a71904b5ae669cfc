// Sweeping a box along its true direction, by conservative advancement.
//
// A *leg* searches ahead on each axis, across every line that the box could cover meanwhile, and
// goes to the first line where either search found something. Only that line is then tested with
// the box's exact extent. At an exact corner, x crosses before y.
#pragma once

#include "talus/core/tile/internal/box/box_floor.h"

namespace talus::internal {

/// Whether a leg ended against a solid line, and if so on which axis, and at what.
template <class L>
struct Leg {
  L::Mask blocked;
  L::Mask along_x;
  L::Int cell;
};

template <class L>
TALUS_INLINE typename L::Int stops_along_y(const BoxLanes<L>& box) {
  return select(box.y.flip != 0, typename L::Int(kWallCells), box.floors);
}

/// The line that the box is about to enter on one axis, as wide as the box is now.
template <class L>
TALUS_INLINE Strip<L> next_line(const BoxLanes<L>& box, typename L::Mask along_x) {
  const Strip<L> column = box.sideways({}, box.y.covered(box.time), kWallCells);
  const Strip<L> row = box.upright({}, box.x.covered(box.time), box.y.flip, stops_along_y(box));
  const typename L::Int line = select(along_x, box.x.ahead.first, box.y.ahead.first);
  return {{!along_x, select(along_x, box.x.flip, box.y.flip)},
          {line, line},
          {select(along_x, column.across.first, row.across.first),
           select(along_x, column.across.last, row.across.last)},
          0,
          box.layer,
          select(along_x, column.sees, row.sees)};
}

/// Goes to the next line that may be solid. The box has then not entered it if `blocked`.
/// `sideways` is what counts as solid along x.
template <class L, class Terrain>
TALUS_INLINE Leg<L> advance_box(const Terrain& terrain, BoxLanes<L>& box,
                                typename L::Int sideways) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  // A slanted leg searches a square of this many lines. A straight one searches to its end.
  constexpr int kSlantedLines = 32;
  BoxAxis<L>& x = box.x;
  BoxAxis<L>& y = box.y;
  const Mask moves_x = x.has_lines_ahead();
  const Mask moves_y = y.has_lines_ahead();
  const Int most = select(moves_x && moves_y, Int(kSlantedLines - 1), Int(1 << 22));
  const Run<L> columns = {x.ahead.first, min(x.ahead.last, x.ahead.first + most)};
  const Run<L> rows = {y.ahead.first, min(y.ahead.last, y.ahead.first + most)};
  const Obstacle<L> wall = first_solid(
      terrain, box.sideways(columns, {y.covered(box.time).first, rows.last}, sideways), moves_x);
  const Obstacle<L> end = first_stop(
      terrain,
      box.upright(rows, {x.covered(box.time).first, columns.last}, y.flip, stops_along_y(box)),
      moves_y);

  const Int column = select(wall.found, wall.edge, columns.last + 1);
  const Int row = select(end.found, end.edge, rows.last + 1);
  const Mask x_waits = column <= x.ahead.last;
  const Mask y_waits = row <= y.ahead.last;
  const auto time_of = [](const BoxAxis<L>& axis, Int line, Mask waits) TALUS_INLINE_LAMBDA {
    return select(waits,
                  (to_float(line) - axis.half - axis.start) / select(waits, axis.length, Float(1)),
                  Float(2));
  };
  const Float x_time = time_of(x, column, x_waits);
  const Float y_time = time_of(y, row, y_waits);
  const Mask along_x = x_waits && (!y_waits || x_time <= y_time);
  const Mask along_y = y_waits && !along_x;
  box.time = max(box.time, min(min(x_time, y_time), Float(1)));
  const Int column_then = line_touched<L>(x.at(box.time), x.half, 0.0F) + 1;
  const Int row_then = lines_under<L>(y.at(box.time), y.half).last + 1;
  x.ahead.first = select(along_y, max(x.ahead.first, min(column_then, column)), column);
  y.ahead.first = select(along_x, max(y.ahead.first, min(row_then, row)), row);

  const Mask suspect = (along_x && wall.found) || (along_y && end.found);
  Leg<L> leg = {suspect, along_x, select(along_x, wall.cell, end.cell)};
  // A search was exact already if the other axis is still.
  const Mask slanted = suspect && select(along_x, y.length, x.length) > 0.0F;
  if (any(slanted)) {
    const Obstacle<L> exact = first_stop(terrain, next_line(box, along_x), slanted);
    leg.blocked = (suspect && !slanted) || exact.found;
    leg.cell = select(slanted, exact.cell, leg.cell);
  }
  x.ahead.first = select(suspect && !leg.blocked && along_x, column + 1, x.ahead.first);
  y.ahead.first = select(suspect && !leg.blocked && along_y, row + 1, y.ahead.first);
  return leg;
}

/// Whether the box covers any pixel that `sees` accepts, as its path starts.
template <class L, class Terrain>
TALUS_INLINE typename L::Mask starts_in(const Terrain& terrain, const BoxLanes<L>& box,
                                        typename L::Int sees) {
  return first_solid(terrain, box.sideways(box.x.covered(0.0F), box.y.covered(0.0F), sees),
                     !box.has(MoveFlags::kInvalid))
      .found;
}

}  // namespace talus::internal
