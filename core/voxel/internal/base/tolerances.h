// The tolerances that every rule shares, in voxels.
#pragma once

namespace talus::internal {

/// Shapes that overlap by less than this many voxels only touch.
constexpr double kTouch = 1e-5;

/// A body this near the ground, in voxels, is on it.
constexpr double kGroundReach = 1e-4;

/// A coordinate outside every world, whose cells are air.
constexpr int kNowhere = 1 << 20;

}  // namespace talus::internal
