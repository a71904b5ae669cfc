#include "talus/core/voxel/internal/voxelize/triangle_cubes.h"

#include <cstdlib>

namespace talus::internal {

TriangleTests::TriangleTests(const FixedTriangle& triangle, const Cell& first, int level,
                             int padding)
    : edge_(std::int64_t{kFixedVoxel} << level), half_(edge_ / 2 + padding) {
  const WidePoint normal = normal_of(triangle);
  const WidePoint facing = {std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  w_axis_ = facing.x == largest(facing) ? kX : facing.y >= facing.z ? kY : kZ;
  u_axis_ = (w_axis_ + 1) % 3;
  v_axis_ = (w_axis_ + 2) % 3;
  const auto turned = [&](const WidePoint& v) {
    return WidePoint{v[u_axis_], v[v_axis_], v[w_axis_]};
  };

  const WidePoint centre =
      vector_cast<std::int64_t>(first) * kFixedVoxel + WidePoint{1, 1, 1} * (edge_ / 2);
  std::array<WidePoint, 3> corners;
  for (int i = 0; i < 3; ++i) corners[i] = turned(vector_cast<std::int64_t>(triangle[i]) - centre);
  uv_ = slabs_of(corners, 0, 1);
  vw_ = slabs_of(corners, 1, 2);
  wu_ = slabs_of(corners, 2, 0);
  normal_ = turned(normal);
  vertex_ = corners[0];
  if (normal_.z == 0) return;  // It is a line or a point, which the slabs decide.

  const double per_cube = 1 / to_double(edge_);
  slope_u_ = -to_double(normal_.x) / to_double(normal_.z);
  slope_v_ = -to_double(normal_.y) / to_double(normal_.z);
  middle_ = dot(vector_cast<double>(vertex_), {-slope_u_, -slope_v_, 1}) * per_cube;
  reach_ = (1 + abs(slope_u_) + abs(slope_v_)) * to_double(half_) * per_cube;
}

inline TriangleTests::Slabs TriangleTests::slabs_of(const std::array<WidePoint, 3>& corners, int a,
                                                    int b) const {
  Slabs slabs;
  for (int i = 0; i < 3; ++i) {
    const WidePoint& from = corners[i];
    const WidePoint& to = corners[(i + 1) % 3];
    const WidePoint& opposite = corners[(i + 2) % 3];
    const std::int64_t normal_a = from[b] - to[b];
    const std::int64_t normal_b = to[a] - from[a];
    if (normal_a == 0 && normal_b == 0) continue;
    const std::int64_t at_edge = normal_a * from[a] + normal_b * from[b];
    const std::int64_t at_opposite = normal_a * opposite[a] + normal_b * opposite[b];
    const std::int64_t radius = (std::abs(normal_a) + std::abs(normal_b)) * half_;
    slabs[i] = {normal_a * edge_, normal_b * edge_, radius - min(at_edge, at_opposite) - 1,
                static_cast<std::uint64_t>(std::abs(at_edge - at_opposite) + 2 * radius - 1)};
  }
  return slabs;
}

bool TriangleTests::meets_plane(const WidePoint& cube) const {
  Int128 distance = 0;
  Int128 radius = 0;
  for (int axis = 0; axis < 3; ++axis) {
    distance += Int128{normal_[axis]} * (cube[axis] * edge_ - vertex_[axis]);
    radius += Int128{std::abs(normal_[axis])} * half_;
  }
  return -radius < distance && distance < radius;
}

}  // namespace talus::internal
