// The incremental convex hull, on points that are rounded to a fine grid so that every test is
// exact.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/convex.h"
#include "talus/core/voxel/internal/convex/polytope.h"

namespace talus {
namespace internal {
namespace {

/// The grid is far finer than the largest coordinate's own rounding.
constexpr int kGridBits = 30;

using Exact = Vector3<Int128>;
using Corners = std::array<int, 3>;

Exact exact_cross(const Exact& a, const Exact& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

class HullBuilder {
 public:
  explicit HullBuilder(std::vector<Exact> points) : points_(std::move(points)) {
    auto [a, b, c, d] = first_tetrahedron();
    if (height({a, b, c}, d) > 0) std::swap(b, c);
    triangles_ = {{a, b, c}, {a, d, b}, {b, d, c}, {c, d, a}};
    for (int point = 0; point < std::ssize(points_); ++point) add(point);
  }

  /// Triangles in one plane become one face.
  Polytope finish(double step) const {
    Polytope hull;
    std::vector<Corners> planes;
    std::map<std::pair<int, int>, std::uint16_t> face_beside;
    for (const Corners& triangle : triangles_) {
      const auto holds_it = [&](const Corners& plane) {
        return std::ranges::all_of(triangle, [&](int point) { return height(plane, point) == 0; });
      };
      const auto face = std::ranges::find_if(planes, holds_it) - planes.begin();
      if (face == std::ssize(planes)) {
        planes.push_back(triangle);
        const Point normal = vector_cast<double>(normal_of(triangle));
        const Point unit = divided(normal, length_of(normal));
        hull.faces.push_back({unit, dot(unit, vector_cast<double>(points_[triangle[0]]) * step)});
      }
      for (int side = 0; side < 3; ++side) {
        face_beside[{triangle[side], triangle[(side + 1) % 3]}] = static_cast<std::uint16_t>(face);
      }
    }
    std::map<int, std::uint16_t> vertices;
    const auto vertex_at = [&](int point) {
      const auto [known, is_new] =
          vertices.try_emplace(point, static_cast<std::uint16_t>(vertices.size()));
      if (is_new) hull.vertices.push_back(vector_cast<double>(points_[point]) * step);
      return known->second;
    };
    for (const auto& [ends, face] : face_beside) {
      const std::uint16_t other = face_beside.at({ends.second, ends.first});
      if (face < other) {
        hull.edges.push_back({{vertex_at(ends.first), vertex_at(ends.second)}, {face, other}});
      }
    }
    return hull;
  }

 private:
  Exact normal_of(const Corners& triangle) const {
    const Exact& first = points_[triangle[0]];
    return exact_cross(points_[triangle[1]] - first, points_[triangle[2]] - first);
  }

  Int128 height(const Corners& triangle, int point) const {
    return dot(normal_of(triangle), points_[point] - points_[triangle[0]]);
  }

  /// Points that have no volume between them are thickened by a step of the grid.
  std::array<int, 4> first_tetrahedron() {
    std::array<int, 4> found = {};
    for (int count = 1; count < 4; ++count) {
      const auto is_apart = [&](const Exact& point) {
        const Exact offset = point - points_[0];
        if (count == 1) return offset != Exact{};
        if (count == 2) return exact_cross(points_[found[1]] - points_[0], offset) != Exact{};
        return dot(normal_of({0, found[1], found[2]}), offset) != 0;
      };
      const std::size_t size = points_.size();
      found[count] = to_int(std::ranges::find_if(points_, is_apart) - points_.begin());
      if (std::cmp_less(found[count], size)) continue;
      constexpr Exact kSteps[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
      const Exact step =
          *std::ranges::find_if(kSteps, [&](const Exact& by) { return is_apart(points_[0] + by); });
      for (std::size_t point = 0; point < size; ++point) points_.push_back(points_[point] + step);
    }
    return found;
  }

  /// Replaces the triangles that a point sees by a fan from it to their outline.
  void add(int point) {
    std::set<std::pair<int, int>> sides;
    std::erase_if(triangles_, [&](const Corners& triangle) {
      if (height(triangle, point) <= 0) return false;
      for (int side = 0; side < 3; ++side) sides.emplace(triangle[side], triangle[(side + 1) % 3]);
      return true;
    });
    for (const auto& [from, to] : sides) {
      if (!sides.contains({to, from})) triangles_.push_back({from, to, point});
    }
  }

  std::vector<Exact> points_;
  std::vector<Corners> triangles_;
};

[[gnu::noinline]] HullShape hull_of(std::span<const Vec3> points) {
  if (points.empty() || points.size() > kMaxHullPoints) {
    throw Error("a hull must have from 1 to " + std::to_string(kMaxHullPoints) + " points, not " +
                std::to_string(points.size()));
  }
  float farthest = std::numeric_limits<float>::min();
  for (const Vec3& point : points) {
    if (!is_within(point, std::numeric_limits<float>::max())) {
      throw Error("a hull's points must be finite");
    }
    for_each_axis(TALUS_AXIS(axis) { farthest = max(farthest, abs(point[axis])); });
  }
  const double step = std::ldexp(1.0, std::ilogb(farthest) + 1 - kGridBits);
  std::vector<Exact> rounded;
  for (const Vec3& point : points) {
    rounded.push_back(
        per_axis(TALUS_AXIS(axis) { return Int128{std::llround(point[axis] / step)}; }));
  }
  HullShape hull = {HullBuilder(std::move(rounded)).finish(step)};
  hull.bounds = {hull.vertices[0], hull.vertices[0]};
  for (const Point& vertex : hull.vertices) {
    for_each_axis(TALUS_AXIS(axis) {
      hull.bounds.min[axis] = min(hull.bounds.min[axis], vertex[axis]);
      hull.bounds.max[axis] = max(hull.bounds.max[axis], vertex[axis]);
    });
    hull.centre = hull.centre + divided(vertex, to_double(hull.vertices.size()));
  }
  hull.width = std::numeric_limits<double>::infinity();
  for (const Plane& face : hull.faces) {
    double depth = 0;
    for (const Point& vertex : hull.vertices) depth = max(depth, -face.height_of(vertex));
    hull.width = min(hull.width, depth);
  }
  return hull;
}

}  // namespace
}  // namespace internal

Hull::Hull(std::span<const Vec3> points) {
  const internal::DefaultFloatMode float_mode;
  state_ = std::make_shared<const internal::HullShape>(internal::hull_of(points));
}

}  // namespace talus
