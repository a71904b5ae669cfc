#include "talus/core/voxel/internal/faces/region_cells.h"

#include <string>

#include "talus/core/error.h"

namespace talus::internal {

void require_in_world(const RegionBounds& bounds, int octree_depth) {
  if (bounds.depth < 0 || bounds.depth > octree_depth) {
    throw Error("a region's depth must be from 0 to " + std::to_string(octree_depth) + ", not " +
                std::to_string(bounds.depth));
  }
  const int count = 1 << bounds.depth;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.pos[axis] < 0 || bounds.size[axis] < 0 ||
        bounds.size[axis] > count - bounds.pos[axis]) {
      throw Error("a region lies outside the world, which has " + std::to_string(count) +
                  " an edge at depth " + std::to_string(bounds.depth));
    }
  }
}

}  // namespace talus::internal
