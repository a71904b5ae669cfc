// The shortest way out of solid, for a box that an edit or a spawn has buried.
#include <optional>

#include "talus/core/tile/internal/box/box_move.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

/// The nearest height, up or down and within `reach`, at which a box in some columns is clear.
std::optional<float> clear_height(PlainTerrain terrain, const PlainBox& box, const Run<L>& columns,
                                  bool up, float reach) {
  // It searches from the side that it leaves by, so it passes all that it overlaps in one leap.
  const Heading<L> inward = Heading<L>::of(up ? 0 : 2);
  const float start = inward.mirror(box.y.plain(0));
  for (float centre = start; start - centre <= reach;) {
    const Obstacle<L> solid = terrain.first_solid(
        {inward, lines_under<L>(centre, box.y.half), columns, 0, box.layer, kFullCells});
    if (!solid.found) return inward.mirror(centre);
    centre = to_float(solid.edge) - box.y.half;
  }
  return std::nullopt;
}

}  // namespace

// A shortest way leaves x as it is, or puts a side on the edge of a column. Of equal ways the first
// wins: straight before sideways, left before right, and up before down.
void recover(PlainTerrain terrain, float reach, PlainBox& box) {
  const Vec2 from = {box.x.plain(0), box.y.plain(0)};
  std::optional<Vec2> best;
  float least = reach * reach;
  const auto try_at = [&](float x) {
    const float across = (x - from.x) * (x - from.x);
    for (const bool up : {true, false}) {
      if (across > least) return;
      const std::optional<float> y =
          clear_height(terrain, box, lines_under<L>(x, box.x.half), up, sqrt(least - across));
      if (!y) continue;
      const float distance = across + (*y - from.y) * (*y - from.y);
      if (best && distance >= least) continue;
      best = {x, *y};
      least = distance;
    }
  };
  try_at(from.x);
  const Run<L> columns = lines_under<L>(from.x, box.x.half);
  for (int step = 0; to_float(step) <= reach; ++step) {
    try_at(to_float(columns.last - step) - box.x.half);
    try_at(to_float(columns.first + 1 + step) + box.x.half);
  }
  if (!best) {
    box.report(MoveFlags::kStuck, true);
    box.halt(true);
    return;
  }
  const auto moved = [](const BoxAxis<L>& axis, float centre) {
    return BoxAxis<L>::of(centre, axis.flip != 0 ? -axis.length : axis.length, axis.half);
  };
  box.x = moved(box.x, best->x);
  box.y = moved(box.y, best->y);
}

}  // namespace talus::internal
