// A box's cast: `begin_cast`, then `cast_leg` while it is in flight, then `end_cast`.
#pragma once

#include "talus/core/tile/internal/box/box_sweep.h"
#include "talus/core/tile/internal/probe/hit_normal.h"

namespace talus::internal {

// A cast halts the box. Its flags say why: stuck for a start in solid, a wall along x, and a
// ceiling along y, whether up or down.

template <class L, class Terrain>
TALUS_INLINE void begin_cast(const Terrain& terrain, BoxLanes<L>& box) {
  const typename L::Mask inside = starts_in<L>(terrain, box, kFullCells);
  box.report(MoveFlags::kStuck, inside);
  box.halt(inside);
}

template <class L, class Terrain>
TALUS_INLINE void cast_leg(const Terrain& terrain, BoxLanes<L>& box) {
  const typename L::Float time = box.time;
  const typename L::Mask in_flight = box.in_flight();
  const Leg<L> leg = advance_box<L>(terrain, box, kWallCells);
  box.time = select(in_flight, box.time, time);
  box.report(MoveFlags::kWall, leg.blocked && leg.along_x);
  box.report(MoveFlags::kCeiling, leg.blocked && !leg.along_x);
  box.wall_cell = select(leg.blocked, leg.cell, box.wall_cell);
  box.halt(leg.blocked);
}

/// The columns of a `TileBoxHitBatch`.
template <class L>
struct CastEnd {
  L::Int status;
  L::Float t;
  LanePair<typename L::Float> normal;
  LanePair<typename L::Int> pixel;
  L::Int material;
};

/// The first pixel of a line that stops a box, of which there is one.
template <class L, class Terrain>
TALUS_INLINE typename L::Int pixel_met(const Terrain& terrain, const Strip<L>& line,
                                       typename L::Mask active) {
  using Mask = L::Mask;
  const Run<L> only = line.along;
  Strip<L> along = {{!line.heading.vertical, 0}, line.across, only,
                    line.heading.flip,           line.layer,  line.sees};
  typename L::Int found = 0;
  while (any(active)) {
    const Obstacle<L> pixel = first_solid<L, 1>(terrain, along, active);
    found = select(active, pixel.edge, found);
    Strip<L> one = line;
    one.across = {pixel.edge, pixel.edge};
    const Mask top_only = (pixel.cell & kTopOnlyCells) != 0;
    active = top_only && !first_stop<L, 1>(terrain, one, top_only).found;
    along.along.first = pixel.edge + 1;
  }
  return found;
}

template <class L, class Terrain>
TALUS_INLINE CastEnd<L> end_cast(const Terrain& terrain, const BoxLanes<L>& box) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const auto status = [](HitStatus value)
                          TALUS_INLINE_LAMBDA { return Int(static_cast<int>(value)); };
  const Mask hit = box.has(MoveFlags::kWall | MoveFlags::kCeiling);
  const Mask inside = box.has(MoveFlags::kStuck);
  const Mask along_x = box.has(MoveFlags::kWall);
  const Strip<L> line = next_line(box, along_x);
  const Int across = pixel_met(terrain, line, hit);
  const Int along = zero_unless(hit, line.along.first ^ line.heading.flip);
  return {select(hit, status(HitStatus::kHit),
                 select(inside, status(HitStatus::kInside),
                        select(box.has(MoveFlags::kInvalid), status(HitStatus::kInvalid),
                               status(HitStatus::kMiss)))),
          select(hit, box.time, zero_unless(!inside, Float(1))),
          hit_normal<L>(terrain, {line.heading, line.along.first, across, box.layer, line.sees},
                        box.wall_cell, hit),
          {select(along_x, along, across), select(along_x, across, along)},
          material_of(terrain, box.wall_cell)};
}

}  // namespace talus::internal
