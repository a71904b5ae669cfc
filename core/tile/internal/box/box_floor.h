// Searching up or down for what stops a box.
#pragma once

#include "talus/core/tile/internal/box/box_lanes.h"

namespace talus::internal {

template <class L>
struct FloorQuery {
  Run<L> rows;
  Run<L> columns;
  L::Int layer;
  /// The answer is in `rows.first`, unless this is 0.
  L::Int cell;
};

/// The first row downward with a full pixel, or a top-only one that has none over it.
void find_floor_closely(PlainTerrain terrain, FloorQuery<PlainLanes>& query);

/// As `first_solid`, for an upright strip with no `across_flip`. It passes over a top-only pixel
/// that is under another, since a box that meets that is already partway through.
template <class L, int kAbreast = 2, class Terrain>
TALUS_INLINE Obstacle<L> first_stop(const Terrain& terrain, const Strip<L>& strip,
                                    typename L::Mask active) {
  using Mask = L::Mask;
  const Obstacle<L> first = first_solid<L, kAbreast>(terrain, strip, active);
  const Mask in_doubt = (first.cell & kTopOnlyCells) != 0 && first.edge == strip.along.first;
  if (!any(in_doubt)) return first;
  Strip<L> above = strip;
  above.along = {first.edge - 1, first.edge - 1};
  above.sees = kTopOnlyCells;
  const Mask covered = first_solid<L, 1>(terrain, above, in_doubt).found;
  FloorQuery<L> query = {strip.along, strip.across, strip.layer, first.cell};
  change_each(covered, query, [&](FloorQuery<PlainLanes>& one) TALUS_INLINE_LAMBDA {
    find_floor_closely(terrain, one);
  });
  return {query.cell != 0, select(covered, query.rows.first, first.edge), query.cell};
}

/// The floor that a box touches at `time`, or would once it had fallen by `depth`.
template <class L, class Terrain>
TALUS_INLINE Obstacle<L> floor_under(const Terrain& terrain, const BoxLanes<L>& box,
                                     typename L::Float time, typename L::Float depth,
                                     typename L::Mask active) {
  const typename L::Float y = box.y.plain(time);
  const Run<L> rows = {lines_under<L>(y, box.y.half).last + 1,
                       line_touched<L>(y, box.y.half, depth)};
  const Run<L> columns = lines_under<L>(box.x.at(time), box.x.half);
  return first_stop(terrain, box.upright(rows, columns, 0, box.floors), active);
}

}  // namespace talus::internal
