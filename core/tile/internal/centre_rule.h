// A body's centre never enters full solid from the air, and never gets past it.
//
// The sensors alone do not ensure that. They are at the outline, and a snap or a push can be longer
// than a wall is thick.
#pragma once

#include "talus/core/tile/internal/body_sensors.h"

namespace talus::internal {

/// Past this, a falling body has no tile left to meet.
inline constexpr float kWorldFloor = (kMaxTileCoordinate + 16) * kTileSize;

template <class L, class Terrain>
TALUS_INLINE typename L::Mask centre_is_solid(const Terrain& terrain, const BodyLanes<L>& body) {
  using Int = L::Int;
  const Int x = floor_to_int(body.x);
  const Int y = floor_to_int(body.y);
  const Int cell = terrain.cell(x >> 4, y >> 4, body.layer);
  const typename L::Mask full = (cell & kFullCells) != 0;
  if (!any(full)) return full;
  return full && (terrain.line(cell, x & 15) & single_bit<L>(y & 15)) != 0U;
}

/// The pixels that a centre moves from and to, and the layer that it starts on.
template <class L>
struct CentreMove {
  L::Int from_x;
  L::Int from_y;
  L::Int to_x;
  L::Int to_y;
  L::Int layer;
};

/// Whether a move meets full solid along one axis, in the column or row `across`.
template <class L, class Terrain>
TALUS_INLINE typename L::Mask leg_is_blocked(const Terrain& terrain, const CentreMove<L>& move,
                                             bool vertical, typename L::Int across,
                                             typename L::Mask active) {
  using Int = L::Int;
  const Int from = vertical ? move.from_y : move.from_x;
  const Int to = vertical ? move.to_y : move.to_x;
  const Int last = max(from, to);
  typename L::Mask blocked = false;
  for (Int first = min(from, to); any(active);) {
    const Int end = min(last, first | 15);
    const Int cell = vertical ? terrain.cell(across >> 4, first >> 4, move.layer)
                              : terrain.cell(first >> 4, across >> 4, move.layer);
    const typename L::Bits line = terrain.line(cell, (across & 15) + (vertical ? 0 : kTileSize));
    const typename L::Bits pixels = single_bit<L>((end & 15) + 1) - single_bit<L>(first & 15);
    blocked = blocked || (active && (cell & kFullCells) != 0 && (line & pixels) != 0U);
    active = active && !blocked && end < last;
    first = end + 1;
  }
  return blocked;
}

/// Whether a move is blocked both by way of x and then y, and by way of y and then x. So a body
/// still gets round a corner, or up onto a ledge.
template <class L, class Terrain>
[[gnu::noinline]] typename L::Mask is_walled_off(const Terrain& terrain, const CentreMove<L>& move,
                                                 typename L::Mask active) {
  const typename L::Mask x_first = leg_is_blocked(terrain, move, false, move.from_y, active) ||
                                   leg_is_blocked(terrain, move, true, move.to_x, active);
  return leg_is_blocked(terrain, move, true, move.from_x, x_first) ||
         leg_is_blocked(terrain, move, false, move.to_y, x_first);
}

/// Whether a centre would end in full solid, or has to cross some from the air. A buried one may
/// leave by any way.
template <class L, class Terrain>
TALUS_INLINE typename L::Mask centre_is_barred(const Terrain& terrain, const BodyLanes<L>& from,
                                               const BodyLanes<L>& to) {
  using Int = L::Int;
  using Mask = L::Mask;
  const CentreMove<L> move = {floor_to_int(from.x), floor_to_int(from.y), floor_to_int(to.x),
                              floor_to_int(to.y), from.layer};

  // Nearly every move stays within three cells, none of which has any full solid.
  const Int cells = terrain.cell(move.from_x >> 4, move.from_y >> 4, move.layer) |
                    terrain.cell(move.to_x >> 4, move.from_y >> 4, move.layer) |
                    terrain.cell(move.to_x >> 4, move.to_y >> 4, move.layer);
  const Int length = max(abs(move.to_x - move.from_x), abs(move.to_y - move.from_y));
  const Mask in_doubt = (cells & kFullCells) != 0 || length > kTileSize || to.layer != from.layer;
  if (!any(in_doubt)) return in_doubt;

  const Mask from_air = in_doubt && from.y <= kWorldFloor && !centre_is_solid(terrain, from);
  return centre_is_solid(terrain, to) || is_walled_off(terrain, move, from_air);
}

}  // namespace talus::internal
