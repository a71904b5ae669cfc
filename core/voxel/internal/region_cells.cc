#include "talus/core/voxel/internal/region_cells.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/axes.h"
#include "talus/core/voxel/internal/bounds_math.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {
namespace {

TALUS_INLINE int floor_in_voxels(double position, const VoxelScale& scale) {
  constexpr double kLimit = 1 << kMaxOctreeDepth;
  return floor_to_int(std::clamp(scale.position_in_voxels(position), -kLimit, kLimit));
}

TALUS_INLINE int ceiling_in_voxels(double position, const VoxelScale& scale) {
  return -floor_in_voxels(-position, scale);
}

}  // namespace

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

void require_world_size(double world_size) {
  if (!(world_size > 0 && std::isfinite(world_size))) {
    throw Error("world_size must be positive and finite");
  }
}

void require_box(const Aabb& box) {
  if (!is_ordered(box)) throw Error("a box must have no NaN, and its min must not pass its max");
}

void require_margin(double margin) {
  if (!(margin >= 0 && std::isfinite(margin))) {
    throw Error("margin must be finite and not negative");
  }
}

CellBox cells_under(const Aabb& box, const VoxelScale& scale) {
  CellBox cells;
  for_each_axis(TALUS_AXIS(axis) {
    cells.min[axis] = floor_in_voxels(box.min[axis], scale);
    cells.max[axis] = std::max(ceiling_in_voxels(box.max[axis], scale), cells.min[axis] + 1);
  });
  return cells;
}

CellBox cells_touching(const Aabb& box, const VoxelScale& scale) {
  CellBox cells;
  for_each_axis(TALUS_AXIS(axis) {
    cells.min[axis] = ceiling_in_voxels(box.min[axis], scale) - 1;
    cells.max[axis] = floor_in_voxels(box.max[axis], scale) + 1;
  });
  return cells;
}

}  // namespace talus::internal
