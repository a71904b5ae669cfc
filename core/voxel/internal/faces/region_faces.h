// A `RegionCollisionData` in the form that searches read: in cells, under its tree.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/internal/access.h"
#include "talus/core/voxel/internal/faces/faces.h"
#include "talus/core/voxel/region_data.h"

namespace talus::internal {

inline std::span<const BvhNode> nodes_of(const RegionCollisionData& region) {
  return Access::nodes(region);
}

inline std::uint32_t tag_of(const RegionCollisionData& region, int face) {
  return Access::tags(region)[face];
}

Face cell_face(const RegionCollisionData& region, int face);

}  // namespace talus::internal
