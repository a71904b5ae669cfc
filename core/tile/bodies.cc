#include "talus/core/tile/bodies.h"

#include "talus/core/tile/internal/body/stance.h"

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
  return internal::body_at(*this, index);
}

void TileBodies::set(std::size_t index, const PhysicsState& body) {
  internal::put_body(*this, index, body);
}

}  // namespace talus
