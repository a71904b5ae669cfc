#pragma once

#include <array>
#include <cstdint>

#include "talus/core/geometry/triangle.h"
#include "talus/core/material.h"

namespace talus {

/// Which way a face looks: -X, +X, -Y, +Y, -Z, +Z.
enum class FaceDirection : std::uint8_t { kLeft, kRight, kBottom, kTop, kBack, kFront };

/// The axis that a face looks along: 0 for x, 1 for y, 2 for z.
constexpr int axis_of(FaceDirection direction) { return static_cast<int>(direction) / 2; }

/// 1 if it looks toward the positive end of that axis, and -1 if not.
constexpr int sign_of(FaceDirection direction) { return static_cast<int>(direction) % 2 * 2 - 1; }

/// A rectangle where solid of one material meets air. It is in local coordinates, which run from 0
/// to 1 across the world.
struct FaceInfo {
  FaceDirection direction = FaceDirection::kTop;
  Material material = kAir;

  /// The face's own minimum corner, not its voxel's.
  Point position;

  /// Its extents along the two axes that follow its own, in the cycle x, y, z, x, y.
  std::array<double, 2> size = {};

  /// Its halves, in world units from the world's origin, for a world of edge `world_size`.
  std::array<Triangle, 2> triangles(double world_size) const;

  friend bool operator==(const FaceInfo&, const FaceInfo&) = default;
};

}  // namespace talus
