#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {

TALUS_INLINE Point divided(const Point& v, double by) { return {v.x / by, v.y / by, v.z / by}; }
TALUS_INLINE double length_of(const Point& v) { return sqrt(dot(v, v)); }

TALUS_INLINE Point nearest_in(const Aabb& box, const Point& point) {
  return per_axis(TALUS_AXIS(axis) { return min(max(point[axis], box.min[axis]), box.max[axis]); });
}

/// Its normal is a unit vector out of the shape that it bounds.
struct Plane {
  Point normal;
  double offset = 0;

  TALUS_INLINE double height_of(const Point& point) const { return dot(normal, point) - offset; }

  /// Of a box's lowest corner.
  TALUS_INLINE double height_of(const Aabb& box) const {
    const Point low = per_axis(TALUS_AXIS(axis) {
      return min(normal[axis] * box.min[axis], normal[axis] * box.max[axis]);
    });
    return low.x + low.y + low.z - offset;
  }
};

/// A convex polyhedron, which may have no thickness.
struct Polytope {
  struct Edge {
    std::uint16_t ends[2];
    std::uint16_t faces[2];
  };

  std::vector<Point> vertices;
  std::vector<Plane> faces;
  std::vector<Edge> edges;
};

/// What a `Hull` holds, in world units.
struct HullShape : Polytope {
  Aabb bounds;
  /// The mean of its vertices.
  Point centre;
  /// The least, across any of its faces.
  double width = 0;
};

}  // namespace talus::internal
