// The host's options for a move or a step, checked and turned into what the rules use.
#pragma once

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/internal/move/shape_input.h"

namespace talus::internal {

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

}  // namespace talus::internal
