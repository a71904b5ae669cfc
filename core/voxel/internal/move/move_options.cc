#include "talus/core/voxel/internal/move/move_options.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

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
  const auto in_voxels = [&](float length, const char* message) {
    if (!(length >= 0 && std::isfinite(length))) throw Error(message);
    return std::min<double>(length * scale.inverse, kMaxShapeSize);
  };
  const double step = in_voxels(options.step_height, "step_height must be finite and not negative");
  const double snap =
      in_voxels(options.snap_distance, "snap_distance must be finite and not negative");
  if (!(options.max_slope >= 0 && options.max_slope < std::numbers::pi_v<float> / 2)) {
    throw Error("max_slope must be in radians, from 0 up to a right angle");
  }
  if (!(options.recovery_voxels >= 0 && options.recovery_voxels <= 16)) {
    throw Error("recovery_voxels must be from 0 to 16");
  }
  const double slope_cosine = cosine(options.max_slope);
  return {.step_rows = to_int(step + kGroundReach),
          .snap_rows = to_int(snap + kGroundReach),
          .snap = to_float(snap),
          .slope_cosine = to_float(slope_cosine),
          .slope_sine = to_float(sqrt(1 - slope_cosine * slope_cosine)),
          .recovery = options.recovery_voxels};
}

Integrator Integrator::of(const StepOptions& options) {
  if (!(options.dt >= 0 && std::isfinite(options.dt)))
    throw Error("dt must be finite and not negative");
  const Vec3 gain = options.gravity * options.dt;
  if (!std::isfinite(gain.x + gain.y + gain.z)) throw Error("gravity must be finite");
  return {options.dt, gain};
}

}  // namespace talus::internal
