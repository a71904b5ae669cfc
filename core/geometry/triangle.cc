#include "talus/core/geometry/triangle.h"

#include <algorithm>
#include <cmath>

namespace talus {

Vec3 Triangle::normal() const {
  const Point a = vertices[1] - vertices[0];
  const Point b = vertices[2] - vertices[0];
  const Point cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  const double length = std::sqrt(cross.x * cross.x + cross.y * cross.y + cross.z * cross.z);
  if (length == 0) return {};
  return vector_cast<float>(Point{cross.x / length, cross.y / length, cross.z / length});
}

Aabb Triangle::aabb() const {
  Aabb box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min({vertices[0][axis], vertices[1][axis], vertices[2][axis]});
    box.max[axis] = std::max({vertices[0][axis], vertices[1][axis], vertices[2][axis]});
  }
  return box;
}

}  // namespace talus
