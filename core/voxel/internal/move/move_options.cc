#include "talus/core/voxel/internal/move/move_options.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw Error(message);
}

/// Taylor's series, for angles up to a right angle: the C library's cosine differs between systems.
double cosine(double angle) {
  double sum = 1;
#pragma GCC unroll 8
  for (int power = 16; power > 0; power -= 2)
    sum = 1 - sum * angle * angle * (1.0 / (power * (power - 1)));
  return sum;
}

}  // namespace

MoveLimits MoveLimits::of(const MoveOptions& options, const VoxelScale& scale) {
  constexpr float kRightAngle = std::numbers::pi_v<float> / 2;
  const double side_step = options.side_step * scale.inverse;
  const double recovery = options.recovery_distance * scale.inverse;
  require(is_length(options.step_height), "step_height must be finite and not negative");
  require(is_length(options.snap_distance), "snap_distance must be finite and not negative");
  require(options.max_slope >= 0 && options.max_slope < kRightAngle,
          "max_slope must be in radians, from 0 up to a right angle");
  require(options.max_climb >= 0 && options.max_climb <= kRightAngle,
          "max_climb must be in radians, from 0 to a right angle");
  require(options.recovery_voxels >= 0 && options.recovery_voxels <= 16,
          "recovery_voxels must be from 0 to 16");
  require(recovery >= 0 && recovery <= 32 + kGroundReach,
          "recovery_distance must be from 0 to the length of 32 voxels");
  require(side_step >= 0 && side_step <= 256 + kGroundReach,
          "side_step must be from 0 to the length of 256 voxels");

  MoveLimits limits = {.slope_cosine = to_float(cosine(options.max_slope)),
                       .limits_climb = options.max_climb < kRightAngle,
                       .side_step = side_step,
                       .recovery = recovery > 0 ? recovery : options.recovery_voxels,
                       .finds_wall = side_step > 0};
  if (limits.limits_climb) {
    // No steeper than 64 to 1, which bounds how far down a body looks.
    const double run = std::max(cosine(options.max_climb), 1.0 / 64);
    limits.climb_grade = to_float(sqrt(1 - run * run) / run);
  }
  return limits;
}

void check_options(const StepOptions& options) {
  const Vec3 gain = options.gravity * options.dt;
  require(is_length(options.dt), "dt must be finite and not negative");
  require(std::isfinite(gain.x + gain.y + gain.z), "gravity must be finite");
  require(is_within(options.carry, kLargestFloat), "carry must be finite");
}

}  // namespace talus::internal
