#pragma once

#include <optional>

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/pose.h"

namespace talus::internal {

/// A rotation, as where it takes each axis.
struct Rotation {
  Vector3<Point> axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  /// False if it is far from unit length, or has a NaN.
  static bool is_valid(const Quaternion& turn) {
    const float norm = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    return norm >= 0.81F && norm <= 1.21F;
  }

  /// Nothing if it is not valid. Quarter turns are exact.
  static std::optional<Rotation> of(const Quaternion& turn) {
    if (!is_valid(turn)) return std::nullopt;
    const double x = turn.x;
    const double y = turn.y;
    const double z = turn.z;
    const double w = turn.w;
    const double norm = (w * w + x * x) + (y * y + z * z);

    const auto unit = [&](double a, double b, double c) {
      return Point{a / norm, b / norm, c / norm};
    };
    return Rotation{
        {unit((w * w + x * x) - (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
         unit(2 * (x * y - w * z), (w * w + y * y) - (x * x + z * z), 2 * (y * z + w * x)),
         unit(2 * (x * z + w * y), 2 * (y * z - w * x), (w * w + z * z) - (x * x + y * y))}};
  }

  Rotation inverse() const {
    return {per_axis(TALUS_AXIS(axis) { return Point{axes.x[axis], axes.y[axis], axes.z[axis]}; })};
  }

  TALUS_INLINE Point operator()(const Point& v) const {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
  }
};

/// Throws `Error`, naming the column, unless they are equally long.
inline void check_columns(const PoseBatch& poses) {
  require_column("position", poses.position, poses.size());
  const auto& [x, y, z, w] = poses.rotation;
  if (x.empty() && y.empty() && z.empty() && w.empty()) return;
  for (const std::span<const float> column : {x, y, z, w}) {
    require_column("rotation", column, poses.size());
  }
}

}  // namespace talus::internal
