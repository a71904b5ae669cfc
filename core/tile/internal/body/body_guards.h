// What no move of a body may do. Its sensors alone do not ensure it: a snap or a push can be longer
// than a wall is thick, and can drive the body into something else.
#pragma once

#include "talus/core/tile/internal/body/body_sensors.h"

namespace talus::internal {

/// Past this, a falling body has no tile left to meet.
inline constexpr float kWorldFloor = (kMaxTileCoordinate + 16) * kTileSize;

bool centre_is_solid(PlainTerrain terrain, const Body& body);

/// Whether a centre would end in full solid, or has to cross some from the air. A buried one may
/// leave by any way.
bool centre_is_barred(PlainTerrain terrain, const Body& from, const Body& to);

/// Whether a trunk that is clear of full solid would not be. Turning on to a wall is always
/// allowed.
bool trunk_is_barred(PlainTerrain terrain, const PhysicsOptions& options, const Body& from,
                     const Body& to);

/// Curls a body on the ground up, or stands it up, if neither guard bars that. Returns whether so.
bool try_toggle_rolling(PlainTerrain terrain, const PhysicsOptions& options, Body& body);

}  // namespace talus::internal
