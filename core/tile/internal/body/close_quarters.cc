#include "talus/core/tile/internal/body/close_quarters.h"

#include "talus/core/tile/internal/body/resolve_rule.h"
#include "talus/core/tile/internal/body/switch_rule.h"
#include "talus/core/tile/internal/probe/composed_terrain.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

/// Snaps a body that has just turned to its new floor.
void finish_turn(PlainTerrain terrain, const PhysicsOptions& options, Body& body,
                 int old_quadrant) {
  const BodyContact floor = floor_contact(terrain, options, body);
  if (!floor.found || floor.distance > kFloorReach) return;
  // If the turned sensors would turn it straight back, the turn waits. Snapping both ways in
  // alternation can cancel the body's motion, and trap it on the spot.
  if (quadrant_of(floor.angle) == old_quadrant) {
    body.angle = floor.angle;
    return;
  }
  move_along(body, Pose<L>::of(body, options).down(), floor.rest, true);
}

/// A `perched` body takes a steep floor as level, instead of turning.
void resolve_floor(PlainTerrain terrain, const PhysicsOptions& options, Body& body, bool perched) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const bool was_on_ground = body.on_ground();
  const auto [found, distance, rest, cell, angle] = floor_contact(terrain, options, body);
  if (meet_floor<L>(body, pose, {found, distance, rest, cell, angle, slope_of<L>(angle)})) {
    // It stands up on the feet that it landed on, even if the floor is steep enough to turn it.
    body.angle = 0;
    try_toggle_rolling(terrain, options, body);
    body.angle = angle;
  }
  if (was_on_ground && body.on_ground() && quadrant_of(body.angle) != pose.quadrant) {
    if (perched) {
      body.angle = 0;
    } else {
      finish_turn(terrain, options, body, pose.quadrant);
    }
  }
  body.follow(slope_of<L>(body.angle), body.on_ground());
}

/// Floor, then the left wall and the right unless it is moving away from them, then ceiling.
/// Returns whether a wall pushed the body.
bool resolve_contacts(PlainTerrain terrain, const PhysicsOptions& options, Body& body,
                      bool perched) {
  resolve_floor(terrain, options, body, perched);
  const Pose<L> pose = Pose<L>::of(body, options);
  bool pushed = false;
  for (const bool right : {false, true}) {
    if (right ? sideways_speed(body) < 0 : sideways_speed(body) > 0) continue;
    const BodyContact wall = wall_contact(terrain, options, body, right);
    if (!wall.found || wall.distance >= 0) continue;
    meet_wall(body, pose.side(right), wall.rest, wall.cell, true);
    pushed = true;
  }
  const BodyContact ceiling = ceiling_contact(terrain, options, body);
  if (!ceiling.found || ceiling.distance > 0) return pushed;
  body.report(TileEvents::kCeiling, true);
  if (body.on_ground()) return pushed;
  move_along(body, pose.up(), ceiling.rest, true);
  body.y_vel = max(body.y_vel, 0.0F);
  return pushed;
}

bool has_floor(PlainTerrain terrain, const PhysicsOptions& options, const Body& body) {
  const BodyContact floor = floor_contact(terrain, options, body);
  return floor.found && floor.distance <= kFloorReach;
}

/// Moves a body by one part and settles it. Returns false if a guard bars that, or if a wall has
/// pushed it off the floor that it landed on.
bool try_part(PlainTerrain terrain, const PhysicsOptions& options, FrameLanes<L>& frame) {
  Body& body = frame.body;
  const Body before = body;
  frame.advance();
  const bool pushed =
      resolve_contacts(terrain, options, body, body.ground_speed == 0 && body.angle == 0);
  terrain.run([&](const auto& tiles) { switch_layers(tiles, before, body); });
  if (centre_is_barred(terrain, before, body) || trunk_is_barred(terrain, options, before, body)) {
    return false;
  }
  return !pushed || before.on_ground() || !body.on_ground() || has_floor(terrain, options, body);
}

/// Lowers an upright body on a top-only floor to just past the depth at which it would land again.
void drop_through(PlainTerrain terrain, const PhysicsOptions& options, Body& body) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const BodyContact floor = floor_contact(terrain, options, body);
  if (pose.quadrant != 0 || (floor.cell & kTopOnlyCells) == 0) return;
  // On a slope, the lower foot has further to go. It stops short of any solid floor below.
  const Slope<L> slope = slope_of<L>(floor.angle);
  const float fall =
      floor.angle == 0 ? 0 : 2 * pose.width * min(abs(slope.sine / slope.cosine), 1.0F) + 2;
  const int soles = floor_to_int(floor.rest + pose.height);
  const Obstacle<L> below = terrain.first_solid({pose.down(),
                                                 {soles, soles + floor_to_int(fall)},
                                                 columns_of(body, pose, pose.width),
                                                 0,
                                                 body.layer,
                                                 kFullCells});
  Body dropped = body;
  dropped.y = floor.rest + (kTopOnlyDepth + 1) + (below.found ? 0 : fall);
  dropped.y_vel = max(body.y_vel, 0.0F);
  dropped.leave_ground(true);
  if (!centre_is_barred(terrain, body, dropped)) body = dropped;
}

}  // namespace

// A stuck body keeps its stance, so it cannot flicker between ground and air.
void resolve_closely(PlainTerrain terrain, const PhysicsOptions& options, Body& body) {
  const Body before = body;
  resolve_contacts(terrain, options, body, /*perched=*/false);
  if (!centre_is_solid(terrain, body)) return;
  body = before;
  body.report(centre_is_solid(terrain, body) ? TileEvents::kStuck : TileEvents::kWall, true);
}

void move_closely(PlainTerrain terrain, const PhysicsOptions& options, FrameLanes<L>& frame) {
  Body& body = frame.body;
  const Body before = body;
  if (try_part(terrain, options, frame)) return;
  const std::int32_t wall_cell = body.wall_cell;
  const auto undo = [&] {
    body = before;
    body.wall_cell = wall_cell;
    body.report(TileEvents::kWall, true);
    body.x_vel = 0;
  };

  bool stuck = centre_is_solid(terrain, before);
  if (!stuck && !before.on_ground()) {
    // What does not fit sideways may still rise or fall: as usual, or else unpushed.
    undo();
    if (before.x_vel != 0 && try_part(terrain, options, frame)) return;
    undo();
    stuck = before.y_vel >= 0;
    frame.advance();
    resolve_floor(terrain, options, body, /*perched=*/false);
    if (stuck && !centre_is_barred(terrain, before, body)) return;
  }
  undo();
  if (stuck) {
    body = before;
    body.report(TileEvents::kStuck, true);
  }
  body.stop(true);
  body.leave_ground(!stuck && body.on_ground() && !has_floor(terrain, options, body));
  frame.parts_left = 0;
}

void start_jump(PlainTerrain terrain, const PhysicsOptions& options, Body& body, bool with_down) {
  const Slope<L> slope = slope_of<L>(body.angle);
  body.follow(slope, true);
  if (with_down) drop_through(terrain, options, body);
  if (!body.on_ground()) return;
  const BodyContact ceiling = ceiling_contact(terrain, options, body);
  if (ceiling.found && ceiling.distance < options.jump.headroom) return;
  if (!body.rolling()) try_toggle_rolling(terrain, options, body);
  body.x_vel -= slope.sine * options.jump.speed;
  body.y_vel -= slope.cosine * options.jump.speed;
  body.set(Stance::kJumping, true);
  body.leave_ground(true);
}

void change_stance(PlainTerrain terrain, const PhysicsOptions& options, Body& body, float push) {
  if (try_toggle_rolling(terrain, options, body) || !body.rolling() || push == 0) return;
  body.ground_speed = push * options.roll.stop_speed;
  body.follow(slope_of<L>(body.angle), true);
}

void perch(PlainTerrain terrain, const PhysicsOptions& options, Body& body) {
  const BodyContact floor = floor_contact(terrain, options, body);
  if (!floor.found || floor.distance < -kFloorReach || floor.distance > 1) return;
  body.set(Stance::kOnGround, true);
  body.events &= ~static_cast<int>(TileEvents::kLeftGround);
  body.floor_cell = floor.cell;
  body.stop(true);
}

}  // namespace talus::internal
