// A rectangle of exposed voxel faces, in cells.
#pragma once

#include <cstdint>

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/face.h"

namespace talus::internal {

constexpr FaceDirection direction_of(int axis, bool positive) {
  return static_cast<FaceDirection>(2 * axis + (positive ? 1 : 0));
}

/// The unit step in a direction.
constexpr Cell outward_of(FaceDirection direction) {
  const int axis = axis_of(direction);
  return Cell{axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0} * sign_of(direction);
}

/// A set of directions has this bit for each.
constexpr std::uint32_t direction_bit(FaceDirection direction) {
  return 1U << static_cast<int>(direction);
}

constexpr std::uint32_t kAllDirections = 0x3F;

/// A face in cells.
///
/// An edge is convex where the surface turns away there: the cell beside the face's voxel, and the
/// one in front of that, are both air. Faces are merged only while each of their four edges is
/// convex all along or nowhere, since only a convex edge may push a body sideways.
struct Face {
  static constexpr int kDirectionShift = 8;
  static constexpr int kEdgesShift = 16;

  /// Opposite corners, equal on the face's axis.
  Cell min;
  Cell max;

  /// A byte each for the material, the direction, and the directions of the convex edges.
  std::uint32_t tag = 0;

  /// The face on one side of a box of voxels.
  static constexpr Face of(const CellBox& voxels, FaceDirection direction, Material material,
                           std::uint32_t convex_edges) {
    const Cell outward = outward_of(direction);
    const Cell size = voxels.max - voxels.min;
    const auto to_side = [&](int sign) {
      return Cell{outward.x == sign ? size.x : 0, outward.y == sign ? size.y : 0,
                  outward.z == sign ? size.z : 0};
    };
    return {voxels.min + to_side(1), voxels.max - to_side(-1),
            material | static_cast<std::uint32_t>(direction) << kDirectionShift |
                convex_edges << kEdgesShift};
  }

  constexpr Material material() const { return static_cast<Material>(tag); }
  constexpr FaceDirection direction() const {
    return static_cast<FaceDirection>(tag >> kDirectionShift & 0xFF);
  }
  constexpr bool is_convex(FaceDirection edge) const {
    return (tag >> kEdgesShift & direction_bit(edge)) != 0;
  }

  /// The layer of solid voxels behind it.
  constexpr CellBox voxels() const {
    const Cell inward = -outward_of(direction());
    const int toward_min = sign_of(direction()) > 0 ? 1 : 0;
    return {min + inward * toward_min, max + inward * (1 - toward_min)};
  }

  constexpr std::uint64_t area() const {
    const Cell size = voxels().max - voxels().min;
    return static_cast<std::uint64_t>(std::int64_t{size.x} * size.y * size.z);
  }
};

}  // namespace talus::internal
