// What a ray or a cast shape meets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/vector.h"
#include "talus/core/hit_status.h"
#include "talus/core/material.h"

namespace talus {

/// The points `from + t * motion`, for `t` from 0 to 1, in world units.
struct Path {
  Point from;
  Vec3 motion;
};

/// A view of many paths.
struct PathBatch {
  Columns3<const double> from = {};
  Columns3<const float> motion = {};

  std::size_t size() const { return from.size(); }
};

struct Hit {
  /// How far along the path, from 0 to 1.
  float t = 0;
  /// The path starts in solid. Then `t` is 0 and `normal` is zero.
  bool inside = false;
  /// Where the terrain is touched.
  Point point;
  /// A unit vector out of the terrain.
  Vec3 normal;
  /// The voxel that is touched.
  Cell cell;
  Material material = kAir;

  friend bool operator==(const Hit&, const Hit&) = default;
};

/// Where a batch puts its answers. Only `status` is required: leave out what you do not need, and
/// it is not computed. Items with no hit get `t` 1, and zero in the other columns.
struct HitBatch {
  std::span<HitStatus> status = {};
  std::span<float> t = {};
  Columns3<double> point = {};
  Columns3<float> normal = {};
  Columns3<std::int32_t> cell = {};
  std::span<Material> material = {};
};

/// Owns every column of a `HitBatch`, and converts to one.
struct Hits {
  std::vector<HitStatus> status;
  std::vector<float> t;
  Array3<double> point;
  Array3<float> normal;
  Array3<std::int32_t> cell;
  std::vector<Material> material;

  explicit Hits(std::size_t count)
      : status(count), t(count), point(count), normal(count), cell(count), material(count) {}

  std::size_t size() const { return status.size(); }

  /// Nothing for a miss, or an item that has no answer.
  std::optional<Hit> operator[](std::size_t index) const {
    const bool inside = status[index] == HitStatus::kInside;
    if (!inside && status[index] != HitStatus::kHit) return std::nullopt;
    return Hit{t[index], inside, point[index], normal[index], cell[index], material[index]};
  }

  operator HitBatch() & { return {status, t, point, normal, cell, material}; }
};

}  // namespace talus
