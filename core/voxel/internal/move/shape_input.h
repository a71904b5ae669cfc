// What the host asks of a shape, checked and turned into voxels.
#pragma once

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

/// Anything smaller is grown to this, or it could slip through the seam between two voxels.
constexpr float kMinShapeSize = 3 * kTouch;

// In voxels: how large a *local* shape is, and how far it goes on an axis. They choose between
// floats and doubles, so another value would change results.
constexpr float kLocalSize = 10;
constexpr int kLocalRoundMotion = 12;
constexpr int kLocalBoxMotion = 32;

/// A shape and its path, in world units.
template <class L>
struct ShapePath {
  Floats<L> half_extents;
  typename L::Float radius;
  Doubles<L> from;
  Floats<L> motion;
};

/// The same in voxels.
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

  /// It is small, and goes a short way. That suits lanes, and floats are exact enough for it.
  Mask local;

  TALUS_INLINE ShapeInput(const VoxelScale& scale, const ShapePath<L>& path)
      : centre(per_axis(TALUS_AXIS(axis) { return scale.position_in_voxels(path.from[axis]); })),
        travel(per_axis(TALUS_AXIS(axis) { return to_double(path.motion[axis]) * scale.inverse; })),
        motion(per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(path.motion[axis]); })),
        radius(scale.length_in_voxels(path.radius)),
        round(path.radius > 0.0F) {
    const Floats<L> size =
        per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(path.half_extents[axis]); });
    valid = is_valid_shape(centre, size, radius) && is_within(motion, kMaxShapeMotion);
    local = valid && largest(size) + radius <= kLocalSize &&
            largest(per_axis(TALUS_AXIS(axis) { return abs(motion[axis]); })) <=
                select(round, Float(kLocalRoundMotion), Float(kLocalBoxMotion));

    const Float least =
        select(round, Float(0), Float(kMinShapeSize * static_cast<float>(scale.size)));
    half = per_axis(TALUS_AXIS(axis) {
      return to_double(max(path.half_extents[axis], least)) * scale.inverse;
    });
    radius = max(radius, Float(kMinShapeSize));
  }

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
