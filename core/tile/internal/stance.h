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

}  // namespace talus::internal
