#pragma once

#include <cstddef>

#include "talus/core/geometry/vector.h"
#include "talus/core/material.h"

namespace talus {

/// A piece that is a body merges into at most this many boxes.
inline constexpr std::size_t kMaxPieceBoxes = 16384;

/// The voxel that an engine's hit or contact is on.
struct Voxel {
  Cell cell;
  /// As it is now: `kAir` if an edit has removed the voxel since the hit.
  Material material = kAir;

  friend bool operator==(const Voxel&, const Voxel&) = default;
};

}  // namespace talus
