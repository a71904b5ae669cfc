#include "talus/core/voxel/internal/base/voxel_scale.h"

#include <algorithm>
#include <cmath>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {

namespace {

TALUS_INLINE double clamped_in_voxels(const Point& position, int axis, const VoxelScale& scale) {
  constexpr double kLimit = 1 << kMaxOctreeDepth;
  return std::clamp(scale.position_in_voxels(position[axis], axis), -kLimit, kLimit);
}

TALUS_INLINE int floor_in_voxels(const Point& position, int axis, const VoxelScale& scale) {
  return floor_to_int(clamped_in_voxels(position, axis, scale));
}

TALUS_INLINE int ceiling_in_voxels(const Point& position, int axis, const VoxelScale& scale) {
  return -floor_to_int(-clamped_in_voxels(position, axis, scale));
}

}  // namespace

VoxelScale VoxelScale::of(double voxel_size, const Point& origin, UpAxis up) {
  int exponent = 0;
  const bool is_power_of_two = std::frexp(voxel_size, &exponent) == 0.5;
  // Sums near 1.5 * 2^22 are multiples of 2^-30: far coarser than the error, far finer than a
  // touch.
  double rounder = is_power_of_two ? 0 : 0x1.8p22;
  if (origin != Point{}) {
    // The error grows with the host's numbers, which are below 2^exponent voxels.
    const double farthest = largest(per_axis([&](int axis) { return abs(origin[axis]); }));
    std::frexp(farthest / voxel_size + (1 << kMaxOctreeDepth), &exponent);
    rounder = std::ldexp(1.5, std::max(exponent + 2, 22));
  }
  return {voxel_size, 1 / voxel_size, rounder, origin + Point{}, up};
}

Aabb box_in_world(const CellBox& cells, const VoxelScale& scale) {
  const Aabb voxels = to_aabb(cells);
  return {scale.position_in_world(voxels.min), scale.position_in_world(voxels.max)};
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
    cells.min[axis] = floor_in_voxels(box.min, axis, scale);
    cells.max[axis] = std::max(ceiling_in_voxels(box.max, axis, scale), cells.min[axis] + 1);
  });
  return cells;
}

CellBox cells_touching(const Aabb& box, const VoxelScale& scale) {
  CellBox cells;
  for_each_axis(TALUS_AXIS(axis) {
    cells.min[axis] = ceiling_in_voxels(box.min, axis, scale) - 1;
    cells.max[axis] = floor_in_voxels(box.max, axis, scale) + 1;
  });
  return cells;
}

}  // namespace talus::internal
