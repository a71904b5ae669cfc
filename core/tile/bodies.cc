#include "talus/core/tile/bodies.h"

#include "talus/core/tile/internal/stance.h"

namespace talus {

TileBodies::TileBodies(std::size_t count)
    : x(count),
      y(count),
      x_vel(count),
      y_vel(count),
      ground_speed(count),
      angle(count),
      stance(count),
      layer(count),
      control_lock(count),
      buttons(count),
      events(count),
      ground_material(count) {}

PhysicsState TileBodies::operator[](std::size_t index) const {
  PhysicsState body = {.x = x[index],
                       .y = y[index],
                       .x_vel = x_vel[index],
                       .y_vel = y_vel[index],
                       .ground_speed = ground_speed[index],
                       .angle = angle[index],
                       .layer = layer[index],
                       .control_lock = control_lock[index]};
  internal::set_stance(body, stance[index]);
  return body;
}

void TileBodies::set(std::size_t index, const PhysicsState& body) {
  x[index] = body.x;
  y[index] = body.y;
  x_vel[index] = body.x_vel;
  y_vel[index] = body.y_vel;
  ground_speed[index] = body.ground_speed;
  angle[index] = body.angle;
  stance[index] = internal::stance_of(body);
  layer[index] = body.layer;
  control_lock[index] = body.control_lock;
}

}  // namespace talus
