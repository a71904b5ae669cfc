#pragma once

#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {

// In voxels. Their sum fits a cell's 32 bits.
constexpr float kMaxShapeStart = 5e8F;
constexpr float kMaxShapeMotion = 1e9F;
constexpr float kMaxShapeSize = 262'144;

/// Whether a shape and its centre, in voxels, are in range and have no NaN.
template <class Double, class Float>
TALUS_INLINE auto is_valid_shape(const Vector3<Double>& centre, const Vector3<Float>& half,
                                 Float radius) {
  return is_within(per_axis(TALUS_AXIS(axis) { return to_float(centre[axis]); }), kMaxShapeStart) &&
         is_within(half, kMaxShapeSize) && smallest(half) >= 0.0F && radius >= 0.0F &&
         radius <= kMaxShapeSize;
}

}  // namespace talus::internal
