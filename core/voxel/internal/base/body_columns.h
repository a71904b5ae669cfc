#pragma once

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/bodies.h"

namespace talus::internal {

/// Visits each `std::vector` of the bodies. Files store them in this order.
void for_each_column(MaybeConst<VoxelBodies> auto& bodies, auto&& visit) {
  const auto visit_all = [&](auto&... columns) { (visit(columns), ...); };
  visit_all(bodies.position.x, bodies.position.y, bodies.position.z, bodies.velocity.x,
            bodies.velocity.y, bodies.velocity.z, bodies.flags, bodies.ground_material);
}

}  // namespace talus::internal
