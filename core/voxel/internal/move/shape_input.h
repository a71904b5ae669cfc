// What the host asks of a shape, checked and turned into voxels.
#pragma once

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

/// Anything smaller is grown to this, or it could slip through the seam between two voxels.
constexpr float kMinShapeSize = 3 * kTouch;

// In voxels. A round shape within these limits is worked in floats and in lanes, and any other in
// doubles on its own, so another value would change results. Moves on `hills` cost the same either
// way at about 6.
constexpr float kLocalCastSize = 10;
constexpr float kLocalMoveSize = 6;
constexpr float kShortMotion = 12;

/// A shape and its path, in world units.
template <class L>
struct ShapePath {
  Floats<L> half_extents;
  typename L::Float radius;
  Doubles<L> from;
  Floats<L> motion;
};

/// The same in voxels, and in upright axes, as every rule of this folder is.
template <class L>
struct ShapeInput {
  using Mask = typename L::Mask;
  using Float = typename L::Float;

  Doubles<L> centre;
  Doubles<L> half;  // Of the box that `radius` grows.
  Doubles<L> travel;
  Floats<L> motion;  // `travel`, rounded.
  Float radius;

  Mask valid;
  Mask round;

  /// It is valid, and goes no farther than `kShortMotion` on any axis.
  Mask is_short;
  /// The farthest that it reaches from its centre on any axis.
  Float extent;

  TALUS_INLINE ShapeInput(const VoxelScale& scale, const ShapePath<L>& path)
      : centre(scale.position_in_voxels(path.from)),
        travel(per_axis(TALUS_AXIS(axis) { return to_double(path.motion[axis]) * scale.inverse; })),
        motion(per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(path.motion[axis]); })),
        radius(scale.length_in_voxels(path.radius)),
        round(path.radius > 0.0F) {
    Floats<L> extents = path.half_extents;
    if (scale.up != UpAxis::kY) [[unlikely]] {
      centre = upright(scale.up, centre);
      travel = upright(scale.up, travel);
      motion = upright(scale.up, motion);
      extents = upright(scale.up, standing(scale.up, extents, path.radius));
    }
    const Floats<L> size =
        per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(extents[axis]); });
    valid = is_valid_shape(centre, size, radius) && is_within(motion, kMaxShapeMotion);
    is_short = valid && is_within(motion, kShortMotion);
    extent = largest(size) + radius;

    const Float least =
        select(round, Float(0), Float(kMinShapeSize * static_cast<float>(scale.size)));
    half =
        per_axis(TALUS_AXIS(axis) { return to_double(max(extents[axis], least)) * scale.inverse; });
    radius = max(radius, Float(kMinShapeSize));
  }

  TALUS_INLINE Mask is_local(float size) const { return is_short && extent <= size; }

  /// Gives the other lanes harmless values.
  TALUS_INLINE void keep_only(Mask lanes) {
    if (all(lanes)) return;
    centre = select(lanes, centre, {});
    half = select(lanes, half, {0.5, 0.5, 0.5});
    travel = select(lanes, travel, {});
    motion = select(lanes, motion, {});
    radius = select(lanes, radius, Float(0.5F));
  }
};

}  // namespace talus::internal
