// Small operations on boxes of cells and of points.
#pragma once

#include <cmath>

#include "talus/core/geometry/bounds.h"
#include "talus/core/geometry/triangle.h"

namespace talus::internal {

constexpr CellBox grow(const CellBox& box, int cells) {
  return {box.min - Cell{cells, cells, cells}, box.max + Cell{cells, cells, cells}};
}

constexpr Aabb grow(const Aabb& box, double length) {
  return {box.min - Point{length, length, length}, box.max + Point{length, length, length}};
}

constexpr Aabb shifted(const Aabb& box, const Point& by) { return {box.min + by, box.max + by}; }

constexpr Triangle shifted(const Triangle& triangle, const Point& by) {
  const auto& [a, b, c] = triangle.vertices;
  return {{a + by, b + by, c + by}};
}

constexpr bool overlap(const CellBox& a, const CellBox& b) { return !intersect(a, b).empty(); }

constexpr Aabb to_aabb(const CellBox& box) {
  return {vector_cast<double>(box.min), vector_cast<double>(box.max)};
}

/// False for a box that is inside out or has a NaN.
constexpr bool is_ordered(const Aabb& box) {
  return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
}

inline bool is_ordered_and_finite(const Aabb& box) {
  const Point size = box.max - box.min;
  return is_ordered(box) && std::isfinite(size.x + size.y + size.z);
}

}  // namespace talus::internal
