#include "talus/core/voxel/internal/move/side_step.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace talus::internal {

namespace {

/// A move that meets more ledges than this loses the rest of its motion.
constexpr int kMostLedges = 64;

/// The shortest shift along `side` that takes a body's bounds clear of the wall's layer of cells.
/// It does not go against a motion that is more to the side than ahead.
std::optional<double> find_way_round(const TreeProbe& probe, const ShapeInput<PlainLanes>& body,
                                     const PlainMove& at, int ahead, int step_rows,
                                     double deepest) {
  const int side = kX + kZ - ahead;
  const Point half = body.half + Point{1, 1, 1} * (body.round ? body.radius : 0.0);
  const auto is_clear = [&](double shift) {
    Point centre = at.position;
    centre[side] += shift;
    auto layer = CellRange<PlainLanes>::under(centre, half);
    layer.first[ahead] = layer.last[ahead] = at.wall.cell[ahead];
    // A floor that rises by a step is no wall.
    if (at.has(MoveFlags::kGrounded))
      layer.first.y = std::min(at.ground.y + 1 + step_rows, at.wall.cell.y);
    return !probe.any_solid(layer, true);
  };
  std::optional<double> best;
  const double preferred = body.travel[side] < 0 ? -1 : 1;
  for (const double sign : {preferred, -preferred}) {
    if (-sign * body.travel[side] >= abs(body.travel[ahead])) continue;
    const double back = sign * at.position[side] - half[side];
    const double limit = best ? abs(*best) - kGroundReach : deepest + kGroundReach;
    const double first = std::floor(back + kTouch) + 1 - back;
    for (int cells = 0; first + cells <= limit; ++cells) {
      if (!is_clear(sign * (first + cells))) continue;
      best = sign * (first + cells);
      break;
    }
  }
  return best;
}

/// Cuts `motion` along an axis short, so that `moved` stays within `asked` of the start.
Point within_reach(const Point& moved, int axis, double motion, double asked) {
  const double other = moved[kX + kZ - axis];
  const double room = sqrt(max(asked * asked - other * other, 0.0));
  Point way;
  way[axis] = std::clamp(motion, min(-room - moved[axis], 0.0), max(room - moved[axis], 0.0));
  return way;
}

}  // namespace

void slip_past_ledges(const TreeProbe& probe, const ShapeInput<PlainLanes>& body, int step_rows,
                      double deepest, const Vec3& velocity, LevelMove move, PlainMove& result) {
  const double asked = level_length(body.travel);
  const Vec3 normal = result.wall.normal;
  const int ahead = normal.x * body.motion.x <= normal.z * body.motion.z ? kX : kZ;
  const int side = kX + kZ - ahead;
  // Returns whether it went all the way, unhindered.
  const auto go = [&](int axis, double motion, PlainMove& leg) {
    const Point way = within_reach(result.position - body.centre, axis, motion, asked);
    leg = move(result.position, way);
    result.position = leg.position;
    result.ground = leg.ground;
    const int grounded = static_cast<int>(MoveFlags::kGrounded);
    result.flags = (result.flags & ~grounded) | leg.flags;
    return way[axis] == motion && !leg.has(MoveFlags::kWall);
  };

  PlainMove leg = result;
  for (int ledge = 0; ledge < kMostLedges && leg.has(MoveFlags::kWall); ++ledge) {
    const std::optional<double> shift = find_way_round(probe, body, leg, ahead, step_rows, deepest);
    if (!shift) return;
    const bool is_round = go(side, *shift, leg);
    if (leg.has(MoveFlags::kWall)) return;
    // It is not stopped, so it keeps its speed ahead. A round shape has turned some of that aside.
    result.velocity[ahead] = velocity[ahead];
    result.velocity[side] =
        std::clamp(result.velocity[side], min(velocity[side], 0.0F), max(velocity[side], 0.0F));
    if (!is_round) return;
    go(ahead, body.centre[ahead] + body.travel[ahead] - result.position[ahead], leg);
  }
}

}  // namespace talus::internal
