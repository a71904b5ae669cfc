#pragma once

#include <algorithm>
#include <cstdint>

#include "talus/core/geometry/vector.h"

namespace talus {

/// An axis-aligned box between two points.
struct Aabb {
  Point min;
  Point max;

  friend constexpr bool operator==(const Aabb&, const Aabb&) = default;
};

/// The cells from `min` up to, and not including, `max`.
struct CellBox {
  Cell min;
  Cell max;

  constexpr bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }

  constexpr bool contains(const Cell& cell) const {
    return min.x <= cell.x && cell.x < max.x && min.y <= cell.y && cell.y < max.y &&
           min.z <= cell.z && cell.z < max.z;
  }

  friend constexpr bool operator==(const CellBox&, const CellBox&) = default;
};

/// The cells in both boxes, which may be none.
constexpr CellBox intersect(const CellBox& a, const CellBox& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y), std::max(a.min.z, b.min.z)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y), std::min(a.max.z, b.max.z)}};
}

/// The smallest box that holds the cells of both.
constexpr CellBox join(const CellBox& a, const CellBox& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

/// The tiles or pixels from `min` up to, and not including, `max`.
struct CellBox2 {
  Cell2 min;
  Cell2 max;

  constexpr bool empty() const { return min.x >= max.x || min.y >= max.y; }
  constexpr std::int32_t width() const { return max.x - min.x; }
  constexpr std::int32_t height() const { return max.y - min.y; }

  constexpr bool contains(const Cell2& cell) const {
    return min.x <= cell.x && cell.x < max.x && min.y <= cell.y && cell.y < max.y;
  }

  friend constexpr bool operator==(const CellBox2&, const CellBox2&) = default;
};

/// The cells in both boxes, which may be none.
constexpr CellBox2 intersect(const CellBox2& a, const CellBox2& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

/// The smallest box that holds the cells of both.
constexpr CellBox2 join(const CellBox2& a, const CellBox2& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

}  // namespace talus
