// What platforms do to a box or a body, before its own move: carry it, push it, or crush it.
#pragma once

#include <cstdint>

#include "talus/core/tile/internal/probe/composed_terrain.h"
#include "talus/core/tile/internal/probe/strip_rule.h"

namespace talus::internal {

struct Rider {
  Vec2 centre;
  Vec2 half;
  int layer = 0;
  /// It passes through one-way platforms.
  bool drop = false;
  /// It can stand on a platform, and if it is `grounded`, be pushed up steps this high.
  bool upright = true;
  bool grounded = true;
  float step_height = 0;
  /// Its feet also stand on the column that their right edge only touches, as a sensor does.
  bool has_sensors = false;

  /// What has happened to it. The material is that of a platform that pushed it sideways.
  bool pushed_sideways = false;
  bool pushed_down = false;
  bool crushed = false;
  Material wall_material = kAir;
};

/// Whether any platform comes within `reach` of a point, on each axis.
bool is_near_platforms(const PlatformStore& platforms, const Vec2& centre, const Vec2& reach);

/// `terrain` has platforms. They move the rider by sweeps, so never through anything.
void ride_platforms(ComposedTerrain& terrain, Rider& rider);

/// The first platform that the rider stands on once they have moved, or `kNoPlatform`.
std::int32_t platform_under(const PlatformStore& platforms, const Rider& rider);

}  // namespace talus::internal
