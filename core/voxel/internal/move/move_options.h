// The host's options for a move or a step, checked and turned into what the rules use.
#pragma once

#include <limits>

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/internal/move/shape_input.h"

namespace talus::internal {

constexpr float kLargestFloat = std::numeric_limits<float>::max();

/// Each body's step height and snap distance, in voxels.
template <class L>
struct StepLimits {
  typename L::Int step_rows = 0;
  typename L::Int snap_rows = 0;
  typename L::Float snap = 0.0F;

  /// From lengths in world units that `is_length` accepts.
  TALUS_INLINE static StepLimits of(const VoxelScale& scale, typename L::Float step_height,
                                    typename L::Float snap_distance) {
    const auto in_voxels = [&](typename L::Float length) TALUS_INLINE_LAMBDA {
      return min(to_double(length) * scale.inverse, typename L::Double(kMaxShapeSize));
    };
    return {floor_to_int(in_voxels(step_height) + kGroundReach),
            floor_to_int(in_voxels(snap_distance) + kGroundReach),
            to_float(in_voxels(snap_distance))};
  }
};

template <class Float>
TALUS_INLINE auto is_length(Float length) {
  return length >= 0.0F && length <= kLargestFloat;
}

/// The rest of `MoveOptions`, in voxels, and which results are wanted.
struct MoveLimits {
  float slope_cosine = 1;
  /// The tangent of `max_climb`, if that is a limit.
  bool limits_climb = false;
  float climb_grade = 0;
  double side_step = 0;
  double recovery = 0;

  bool finds_ground_cell = true;
  bool finds_ground_normal = false;
  bool finds_wall = false;

  /// Throws `Error` if any option is out of range.
  static MoveLimits of(const MoveOptions& options, const VoxelScale& scale);
};

/// Throws `Error` if an option is out of range. It leaves `move` to `MoveLimits`.
void check_options(const StepOptions& options);

/// The default is down, whichever way that is.
inline Vec3 gravity_of(const StepOptions& options, UpAxis up) {
  return options.gravity == StepOptions().gravity ? upright(up, options.gravity) : options.gravity;
}

/// Applies gravity, and returns the step's motion.
template <class Float>
TALUS_INLINE Vector3<Float> accelerate(Vector3<Float>& velocity, const Vector3<Float>& gravity,
                                       const Vector3<Float>& carry, float dt) {
  velocity = velocity + gravity * Float(dt);
  return velocity * Float(dt) + carry;
}

}  // namespace talus::internal
