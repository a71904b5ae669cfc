#pragma once

#include <span>

#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/vector.h"

namespace talus {

/// An axis-aligned box.
struct Box {
  Vec3 half_extents;
};

struct Sphere {
  float radius = 0;
};

/// An upright capsule, whichever axis is up. `half_height` is half the distance between the centres
/// of its two ends.
struct Capsule {
  float radius = 0;
  float half_height = 0;
};

/// Any of the three, as a box grown by a radius. Sizes are in world units, from zero to 262,144
/// voxels. Casts and moves grow one under 3e-5 voxel to that. A shape is positioned by its centre.
/// One with a radius, and a half extent along y alone, is a capsule: it stands along the up axis.
struct Shape {
  Vec3 half_extents;
  float radius = 0;

  constexpr Shape() = default;
  constexpr Shape(const Box& box) : half_extents(box.half_extents) {}
  constexpr Shape(const Sphere& sphere) : radius(sphere.radius) {}
  constexpr Shape(const Capsule& capsule)
      : half_extents{0, capsule.half_height, 0}, radius(capsule.radius) {}

  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// The shapes of a batch: `all`, unless a column is filled in to give each item its own size.
/// The columns mean what the fields of `Shape` do, so one batch may mix the three kinds.
struct ShapeBatch {
  Shape all = {};
  Columns3<const float> half_extents = {};
  std::span<const float> radius = {};
};

}  // namespace talus
