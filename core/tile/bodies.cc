#include "talus/core/tile/bodies.h"

#include "talus/core/tile/internal/stance.h"

namespace talus {

TileBodies::TileBodies(std::size_t count)
    : position(count),
      velocity(count),
      ground_speed(count),
      angle(count),
      stance(count),
      layer(count),
      control_lock(count),
      buttons(count),
      events(count),
      ground_material(count) {}

const PhysicsState TileBodies::operator[](std::size_t index) const {
  PhysicsState body = {.x = position.x[index],
                       .y = position.y[index],
                       .x_vel = velocity.x[index],
                       .y_vel = velocity.y[index],
                       .ground_speed = ground_speed[index],
                       .angle = angle[index],
                       .layer = layer[index],
                       .control_lock = control_lock[index]};
  internal::set_stance(body, stance[index]);
  return body;
}

void TileBodies::set(std::size_t index, const PhysicsState& body) {
  position.set(index, {body.x, body.y});
  velocity.set(index, {body.x_vel, body.y_vel});
  ground_speed[index] = body.ground_speed;
  angle[index] = body.angle;
  stance[index] = internal::stance_of(body);
  layer[index] = body.layer;
  control_lock[index] = body.control_lock;
}

}  // namespace talus
