// What the host asks of a shape, checked and turned into voxels; and what a move answers.
#pragma once

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/internal/axes.h"
#include "talus/core/voxel/internal/cell_range.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

// Their sum fits a cell's 32 bits.
constexpr float kMaxShapeStart = 5e8F;
constexpr float kMaxShapeMotion = 1e9F;
constexpr float kMaxShapeSize = 262'144;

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
    valid =
        is_within(per_axis(TALUS_AXIS(axis) { return to_float(centre[axis]); }), kMaxShapeStart) &&
        is_within(motion, kMaxShapeMotion) && is_within(size, kMaxShapeSize) &&
        smallest(size) >= 0.0F && radius >= 0.0F && radius <= kMaxShapeSize;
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

/// `MoveOptions`, in voxels.
struct MoveLimits {
  int step_rows = 0;
  int snap_rows = 0;
  float snap = 0;
  float slope_cosine = 1;
  float slope_sine = 0;
  float recovery = 0;
  bool finds_ground_cell = true;

  /// Throws `Error` if an option is out of range.
  static MoveLimits of(const MoveOptions& options, const VoxelScale& scale);

  /// Whether steps and snaps keep a local shape local.
  TALUS_INLINE bool is_local() const { return max(step_rows, snap_rows) <= kLocalRoundMotion; }
};

/// `StepOptions`, less its `move`.
struct Integrator {
  float dt = 0;
  Vec3 gain;  // Of velocity, in one step.

  /// Throws `Error` if an option is out of range.
  static Integrator of(const StepOptions& options);

  /// Applies gravity, and returns the step's motion.
  template <class Float>
  TALUS_INLINE Vector3<Float> accelerate(Vector3<Float>& velocity) const {
    velocity = per_axis(TALUS_AXIS(axis) { return velocity[axis] + gain[axis]; });
    return velocity * Float(dt);
  }
};

template <class L>
struct MoveLanes {
  Doubles<L> position;
  Floats<L> velocity;
  typename L::Int flags = 0;
  Ints<L> ground = {kNowhere, kNowhere, kNowhere};

  TALUS_INLINE void set(typename L::Mask where, MoveFlags flag) {
    flags = select(where, flags | static_cast<int>(flag), flags);
  }
};

}  // namespace talus::internal
