// A whole frame: `begin_frame`, then `move_part` until no parts are left, then `end_frame`.
#pragma once

#include "talus/core/tile/internal/resolve_rule.h"

namespace talus::internal {

/// A body partway through its frame.
template <class L>
struct FrameLanes {
  BodyLanes<L> body;
  L::Int parts;
  L::Int parts_left;

  TALUS_INLINE L::Mask in_flight() const { return parts_left > 0; }
};

template <class Float>
TALUS_INLINE Float toward_zero(Float value, Float amount) {
  return value - max(-amount, min(value, amount));
}

/// Accelerates in the direction `push`, which is -1, 0 or 1, but not to beyond `top_speed`.
template <class Float>
TALUS_INLINE Float accelerate(Float speed, Float push, float acceleration, float top_speed) {
  const Float forward = speed * push;
  return select(push != 0.0F && forward < top_speed,
                min(forward + acceleration, Float(top_speed)) * push + 0.0F, speed);
}

/// Changes the radii, unless that would carry the centre into solid, or through it.
template <class L, class Terrain>
TALUS_INLINE void try_toggle_rolling(const Terrain& terrain, const PhysicsOptions& options,
                                     BodyLanes<L>& body, typename L::Mask where) {
  if (!any(where)) return;
  BodyLanes<L> changed = body;
  toggle_rolling(changed, options, where);
  body.take(changed, where && !centre_is_barred(terrain, body, changed));
}

/// Lowers upright bodies on top-only floors to just past the depth at which they would land again.
template <class L, class Terrain>
TALUS_INLINE void drop_through(const Terrain& terrain, const PhysicsOptions& options,
                               BodyLanes<L>& body, typename L::Mask wanted) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const SensorContact<L> floor = floor_contact(terrain, body, pose);
  const typename L::Mask drops = wanted && pose.quadrant == 0 && (floor.cell & kTopOnlyCells) != 0;
  BodyLanes<L> dropped = body;
  dropped.y = select(drops, floor.rest + (kTopOnlyDepth + 1), body.y);
  dropped.y_vel = max(body.y_vel, typename L::Float(0));
  dropped.leave_ground(drops);
  body.take(dropped, drops && !centre_is_barred(terrain, body, dropped));
}

template <class L, class Terrain>
TALUS_INLINE void start_jump(const Terrain& terrain, const PhysicsOptions& options,
                             BodyLanes<L>& body, const Slope<L>& slope, typename L::Int buttons) {
  using Mask = L::Mask;
  const Mask held = includes(buttons, Buttons::kJump);
  const Mask pressed = held && body.on_ground() && !includes(body.stance, Stance::kJumpHeld);
  body.set(Stance::kJumpHeld, held);
  body.clear(Stance::kJumpHeld, !held);
  if (!any(pressed)) return;

  body.follow(slope, pressed);
  const Mask with_down = pressed && includes(buttons, Buttons::kDown);
  if (any(with_down)) drop_through(terrain, options, body, with_down);

  const SensorContact<L> ceiling = ceiling_contact(terrain, body, Pose<L>::of(body, options));
  const Mask jumps =
      pressed && body.on_ground() && !(ceiling.found && ceiling.distance < options.jump.headroom);
  try_toggle_rolling(terrain, options, body, jumps && !body.rolling());
  body.x_vel = select(jumps, body.x_vel - slope.sine * options.jump.speed, body.x_vel);
  body.y_vel = select(jumps, body.y_vel - slope.cosine * options.jump.speed, body.y_vel);
  body.set(Stance::kJumping, jumps);
  body.leave_ground(jumps);
}

/// The ground speed after slope and control.
template <class L>
TALUS_INLINE typename L::Float driven_speed(const PhysicsOptions& options, const BodyLanes<L>& body,
                                            const Slope<L>& slope, typename L::Float push) {
  using Float = L::Float;
  const PhysicsOptions::Run& run = options.run;
  const PhysicsOptions::Roll& roll = options.roll;
  Float speed = body.ground_speed;

  const Float rolling_pull =
      select(speed * slope.sine > 0.0F, Float(roll.slope_up), Float(roll.slope_down));
  const Float pull = select(body.rolling(), rolling_pull, Float(run.slope));
  const typename L::Int quadrant = quadrant_of(body.angle);
  const typename L::Mask has_slipped = body.control_lock > 0 && quadrant != 0;
  speed = select((speed != 0.0F || has_slipped) && quadrant != 2, speed - pull * slope.sine, speed);

  const typename L::Mask brakes = speed * push < 0.0F;
  const Float rolled =
      toward_zero(speed, select(brakes, Float(roll.friction + roll.braking), Float(roll.friction)));
  const Float pushed = select(brakes, speed + push * run.braking,
                              accelerate(speed, push, run.acceleration, run.top_speed));
  const Float ran = select(push == 0.0F, toward_zero(speed, Float(run.friction)), pushed);
  return max(Float(-run.speed_cap), min(select(body.rolling(), rolled, ran), Float(run.speed_cap)));
}

template <class L>
TALUS_INLINE void steer_in_air(const PhysicsOptions& options, BodyLanes<L>& body,
                               typename L::Float push) {
  using Float = L::Float;
  const PhysicsOptions::Air& air = options.air;
  const typename L::Mask in_air = !body.on_ground();
  if (!any(in_air)) return;
  const typename L::Mask let_go = body.jumping() && !includes(body.stance, Stance::kJumpHeld);
  body.y_vel = select(in_air && let_go, max(body.y_vel, Float(0.0F - options.jump.release_speed)),
                      body.y_vel);
  const Float steered = accelerate(body.x_vel, push, air.acceleration, air.top_speed);
  const Float dragged = select(-air.drag_below < body.y_vel && body.y_vel < 0.0F,
                               steered - steered * air.drag, steered);
  body.x_vel = select(in_air, dragged, body.x_vel);
}

/// Few enough pixels at a time that no sensor starts beyond what it should have met.
template <class L>
TALUS_INLINE typename L::Int count_parts(const PhysicsOptions& options, const BodyLanes<L>& body) {
  using Int = L::Int;
  const float longest = min(kAirInset, min(options.run.radii.width, options.roll.radii.width) + 1);
  const typename L::Float speed = select(body.on_ground(), abs(body.ground_speed),
                                         sqrt(body.x_vel * body.x_vel + body.y_vel * body.y_vel));
  const typename L::Mask gone = body.y > kWorldFloor && body.y_vel > 0.0F;
  return select(gone, Int(1), max(-floor_to_int(-speed / longest), Int(1)));
}

/// Jump, slope, control and roll.
template <class L, class Terrain>
TALUS_INLINE FrameLanes<L> begin_frame(const Terrain& terrain, const PhysicsOptions& options,
                                       BodyLanes<L> body, typename L::Int buttons) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Slope<L> slope = slope_of<L>(body.angle);
  start_jump(terrain, options, body, slope, buttons);

  const Float push = to_float(((buttons >> 1) & 1) - (buttons & 1));
  static_assert(static_cast<int>(Buttons::kLeft) == 1 && static_cast<int>(Buttons::kRight) == 2);
  steer_in_air(options, body, push);

  const Mask on_ground = body.on_ground();
  if (any(on_ground)) {
    const Mask locked = on_ground && body.control_lock > 0;
    body.control_lock = select(locked, body.control_lock - 1, body.control_lock);
    const Float speed = driven_speed(options, body, slope, select(locked, Float(0), push));
    body.ground_speed = select(on_ground, speed, body.ground_speed);
    body.follow(slope, on_ground);

    const Mask stands_up = body.rolling() && abs(speed) < options.roll.stop_speed;
    const Mask curls_up = !body.rolling() && includes(buttons, Buttons::kDown) &&
                          abs(speed) >= options.roll.start_speed;
    try_toggle_rolling(terrain, options, body, on_ground && (stands_up || curls_up));
  }
  const Int parts = count_parts(options, body);
  return {body, parts, parts};
}

/// Of several lines crossed on the way from (`from_x`, `from_y`), the last decides.
template <class L, class Terrain>
TALUS_INLINE void switch_layers(const Terrain& terrain, typename L::Float from_x,
                                typename L::Float from_y, BodyLanes<L>& body) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  Float latest = 0.0F;
  for (int index = 0; index < terrain.switch_line_count; ++index) {
    const SwitchLine& line = terrain.switch_lines[index];
    const bool upright = line.from.x == line.to.x;
    const float position = upright ? line.from.x : line.from.y;
    const Float from = upright ? from_x : from_y;
    const Float to = upright ? body.x : body.y;
    const Mask ends_before = to < position;
    const Mask crosses = (from < position) != ends_before;
    if (!any(crosses)) continue;

    const Float when = (position - from) / select(crosses, to - from, Float(1));
    const Float where =
        upright ? from_y + (body.y - from_y) * when : from_x + (body.x - from_x) * when;
    const float first = upright ? line.from.y : line.from.x;
    const float second = upright ? line.to.y : line.to.x;
    const Mask switches = crosses && where >= min(first, second) && where <= max(first, second) &&
                          when >= latest && (body.on_ground() || Mask(!line.grounded_only));
    body.layer =
        select(switches, select(ends_before, Int(line.before), Int(line.after)), body.layer);
    latest = select(switches, when, latest);
  }
}

/// Moves every lane by one part, at its current velocity, so that the parts follow a curve.
template <class L, class Terrain>
TALUS_INLINE void move_part(const Terrain& terrain, const PhysicsOptions& options,
                            FrameLanes<L>& frame) {
  using Float = L::Float;
  BodyLanes<L>& body = frame.body;
  const BodyLanes<L> before = body;
  const Float parts = to_float(frame.parts);
  body.x = body.x + body.x_vel / parts;
  body.y = body.y + body.y_vel / parts;
  resolve_contacts(terrain, options, body, body.ground_speed == 0.0F && body.angle == 0);
  switch_layers(terrain, before.x, before.y, body);
  frame.parts_left = frame.parts_left - 1;

  const typename L::Mask undone = centre_is_barred(terrain, before, body);
  if (any(undone)) [[unlikely]] {
    undo(terrain, before, body, undone);
    body.stop(undone);
    frame.parts_left = select(undone, typename L::Int(0), frame.parts_left);
  }
}

/// A body that has slipped once, and loses its footing again only to touch a floor, is wedged in a
/// notch or on a corner. It would land and fall every frame, so it is perched there: upright, at
/// rest. `move_part` leaves it so until it moves.
template <class L, class Terrain>
TALUS_INLINE void perch(const Terrain& terrain, const PhysicsOptions& options, BodyLanes<L>& body,
                        typename L::Mask fallen) {
  const SensorContact<L> floor = floor_contact(terrain, body, Pose<L>::of(body, options));
  const typename L::Mask wedged =
      fallen && floor.found && -kFloorReach <= floor.distance && floor.distance <= 1.0F;
  body.set(Stance::kOnGround, wedged);
  body.events =
      select(wedged, body.events & ~static_cast<int>(TileEvents::kLeftGround), body.events);
  body.floor_cell = select(wedged, floor.cell, body.floor_cell);
  body.stop(wedged);
}

/// Gravity and slip.
template <class L, class Terrain>
TALUS_INLINE void end_frame(const Terrain& terrain, const PhysicsOptions& options,
                            BodyLanes<L>& body) {
  using Int = L::Int;
  body.y_vel = select(body.on_ground(), body.y_vel, body.y_vel + options.air.gravity);

  // A body that has slipped onto a steep slope slides down it, instead of bouncing every frame.
  const typename L::Mask locked = body.control_lock > 0;
  const typename L::Mask slides =
      locked && !includes(body.events, TileEvents::kWall) && angle_between(body.angle, Int(0)) < 64;
  const typename L::Mask slips = body.on_ground() && quadrant_of(body.angle) != 0 &&
                                 abs(body.ground_speed) < options.slip.speed && !slides;
  if (any(slips)) {
    body.ground_speed = select(slips, typename L::Float(0), body.ground_speed);
    body.control_lock = select(slips, Int(options.slip.lock_frames), body.control_lock);
    body.leave_ground(slips);
  }
  const typename L::Mask fallen = locked && includes(body.events, TileEvents::kLeftGround) &&
                                  !body.on_ground() && !body.jumping() &&
                                  abs(body.ground_speed) < options.slip.speed;
  if (any(fallen)) perch(terrain, options, body, fallen);
  report_leaving_map(terrain, body);
}

}  // namespace talus::internal
