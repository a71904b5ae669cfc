#pragma once

#include "talus/core/internal/columns.h"
#include "talus/core/tile/bodies.h"

namespace talus::internal {

/// Visits each `std::vector` of the bodies. Files store them in this order.
void for_each_column(MaybeConst<TileBodies> auto& bodies, auto&& visit) {
  const auto visit_all = [&](auto&... columns) { (visit(columns), ...); };
  visit_all(bodies.position.x, bodies.position.y, bodies.velocity.x, bodies.velocity.y,
            bodies.ground_speed, bodies.angle, bodies.stance, bodies.layer, bodies.control_lock,
            bodies.buttons, bodies.events, bodies.ground_material);
}

}  // namespace talus::internal
