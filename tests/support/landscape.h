// Ground of any shape at any voxel size, in metres.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <utility>
#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/queries.h"

namespace talus::test {

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// A level unit vector, turned from +x toward +z.
inline Point toward(double degrees) {
  return {std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
}

/// Ground at `height(x, z)`, to the nearest voxel, within `reach` of the origin.
inline VoxelTerrainCollider landscape(double voxel,
                                      const std::function<double(double, double)>& height,
                                      double reach = 6) {
  const int half = static_cast<int>(std::ceil(reach / voxel));
  const int base = static_cast<int>(std::ceil(8 / voxel));
  std::vector<std::int32_t> columns;
  for (int z = -half; z < half; ++z) {
    for (int x = -half; x < half; ++x) {
      const double top = std::floor(height((x + 0.5) * voxel, (z + 0.5) * voxel) / voxel + 0.5);
      columns.push_back(std::max(static_cast<int>(top) + base, 1));
    }
  }
  VoxelOctree octree;
  octree.load_height_map({-half, -base, -half}, 2 * half, columns, 1);
  return VoxelTerrainCollider(std::move(octree), {.voxel_size = voxel});
}

/// A plane through the origin that rises toward `heading`.
inline VoxelTerrainCollider ramp(double voxel, double degrees, double heading) {
  const Point up = toward(heading) * std::tan(radians(degrees));
  return landscape(voxel, [=](double x, double z) { return x * up.x + z * up.z; });
}

/// A body that has been lowered onto the ground.
inline VoxelBody standing(const VoxelTerrainCollider& terrain, const Shape& shape, double x,
                          double z) {
  Point at = {x, 30, z};
  // In two casts, since a float is too coarse to end a long one on the surface.
  at.y -= 50 * cast_shape(terrain, shape, {at, {0, -50, 0}}).value().t - 0.01;
  at.y -= 0.02F * cast_shape(terrain, shape, {at, {0, -0.02F, 0}}).value().t;
  return {shape, at};
}

}  // namespace talus::test
