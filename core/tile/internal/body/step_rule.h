// A whole frame: `begin_frame`, then `move_part` until no parts are left, then `end_frame`.
#pragma once

#include "talus/core/tile/internal/body/resolve_rule.h"
#include "talus/core/tile/internal/body/switch_rule.h"

namespace talus::internal {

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

/// -1, 0 or 1, for left, neither or right.
template <class Int>
TALUS_INLINE auto push_of(Int buttons) {
  static_assert(static_cast<int>(Buttons::kLeft) == 1 && static_cast<int>(Buttons::kRight) == 2);
  return to_float(((buttons >> 1) & 1) - (buttons & 1));
}

template <class L>
struct BodyWithButtons {
  BodyLanes<L> body;
  L::Int buttons;
};

template <class L, class Change>
TALUS_INLINE void change_with_buttons(typename L::Mask chosen, BodyLanes<L>& body,
                                      typename L::Int buttons, const Change& change) {
  BodyWithButtons<L> both = {body, buttons};
  change_each(chosen, both, [&](BodyWithButtons<PlainLanes>& one) TALUS_INLINE_LAMBDA {
    change(one.body, one.buttons);
  });
  body = both.body;
}

/// Jump, slope, control and roll.
template <class L, class Terrain>
TALUS_INLINE FrameLanes<L> begin_frame(const Terrain& terrain, const PhysicsOptions& options,
                                       BodyLanes<L> body, typename L::Int buttons) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Slope<L> slope = slope_of<L>(body.angle);
  const Mask held = includes(buttons, Buttons::kJump);
  const Mask pressed = held && body.on_ground() && !includes(body.stance, Stance::kJumpHeld);
  body.set(Stance::kJumpHeld, held);
  body.clear(Stance::kJumpHeld, !held);
  change_with_buttons(pressed, body, buttons, [&](Body& one, int its_buttons) TALUS_INLINE_LAMBDA {
    start_jump(terrain, options, one, includes(its_buttons, Buttons::kDown));
  });

  const Float push = push_of(buttons);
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
    change_with_buttons(on_ground && (stands_up || curls_up), body, buttons,
                        [&](Body& one, int its_buttons) TALUS_INLINE_LAMBDA {
                          change_stance(terrain, options, one, push_of(its_buttons));
                        });
  }
  const Int parts = count_parts(options, body);
  return {body, parts, parts};
}

/// Moves every lane by one part, and settles it.
template <class L, class Terrain>
TALUS_INLINE void move_part(const Terrain& terrain, const PhysicsOptions& options,
                            FrameLanes<L>& frame) {
  BodyLanes<L>& body = frame.body;
  const BodyLanes<L> before = body;
  frame.parts_left = frame.parts_left - 1;
  frame.advance();
  typename L::Mask is_close = settle_in_the_open(terrain, options, body);
  switch_layers(terrain, before, body);
  // A centre that came from within the body, which is clear, has crossed nothing.
  const Pose<L> pose = Pose<L>::of(body, options);
  const typename L::Float fall =
      centre_along(body, pose.down()) - centre_along(before, pose.down());
  is_close = is_close || body.layer != before.layer || abs(fall) > pose.height;
  if (!any(is_close)) return;
  body.take(before, is_close);
  change_each(is_close, frame, [&](FrameLanes<PlainLanes>& one) TALUS_INLINE_LAMBDA {
    move_closely(terrain, options, one);
  });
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
  change_each(fallen, body, [&](Body& one) TALUS_INLINE_LAMBDA { perch(terrain, options, one); });
  report_leaving_map(terrain, body);
}

}  // namespace talus::internal
