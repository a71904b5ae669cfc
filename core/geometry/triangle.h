#pragma once

#include <array>

#include "talus/core/geometry/bounds.h"
#include "talus/core/geometry/vector.h"

namespace talus {

/// Three points in world units, counter-clockwise seen from outside.
struct Triangle {
  std::array<Point, 3> vertices;

  /// A unit vector to the outside, or zero if the triangle has no area.
  Vec3 normal() const;

  Aabb aabb() const;

  friend bool operator==(const Triangle&, const Triangle&) = default;
};

}  // namespace talus
