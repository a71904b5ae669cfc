#pragma once

#include "talus/core/tile/bodies.h"

namespace talus::internal {

inline Stance stance_of(const PhysicsState& body) {
  const auto when = [](bool set, Stance bit) { return set ? bit : Stance::kNone; };
  return when(body.on_ground, Stance::kOnGround) | when(body.rolling, Stance::kRolling) |
         when(body.jumping, Stance::kJumping) | when(body.jump_held, Stance::kJumpHeld);
}

inline void set_stance(PhysicsState& body, Stance stance) {
  body.on_ground = has(stance, Stance::kOnGround);
  body.rolling = has(stance, Stance::kRolling);
  body.jumping = has(stance, Stance::kJumping);
  body.jump_held = has(stance, Stance::kJumpHeld);
}

/// Copies one body out of a `TileBodies` or a `TileBodyBatch`, or into it.
template <class Bodies>
PhysicsState body_at(const Bodies& bodies, std::size_t index) {
  PhysicsState body = {.x = bodies.position.x[index],
                       .y = bodies.position.y[index],
                       .x_vel = bodies.velocity.x[index],
                       .y_vel = bodies.velocity.y[index],
                       .ground_speed = bodies.ground_speed[index],
                       .angle = bodies.angle[index],
                       .layer = bodies.layer[index],
                       .control_lock = bodies.control_lock[index]};
  set_stance(body, bodies.stance[index]);
  return body;
}

template <class Bodies>
void put_body(Bodies& bodies, std::size_t index, const PhysicsState& body) {
  bodies.position.set(index, {body.x, body.y});
  bodies.velocity.set(index, {body.x_vel, body.y_vel});
  bodies.ground_speed[index] = body.ground_speed;
  bodies.angle[index] = body.angle;
  bodies.stance[index] = stance_of(body);
  bodies.layer[index] = body.layer;
  bodies.control_lock[index] = body.control_lock;
}

}  // namespace talus::internal
