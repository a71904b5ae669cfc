// The plane that tile terrain lies in. Y points down, and lengths are in pixels.
#pragma once

#include <cstdint>

#include "talus/core/geometry/bounds.h"

namespace talus {

/// A tile's edge, in pixels.
inline constexpr int kTileSize = 16;

/// Tile coordinates run from minus this to plus this, both included.
inline constexpr int kMaxTileCoordinate = 4096;

/// Every place that a tile can have.
inline constexpr CellBox2 kTileWorld = {{-kMaxTileCoordinate, -kMaxTileCoordinate},
                                        {kMaxTileCoordinate + 1, kMaxTileCoordinate + 1}};

/// A surface's slope, counter-clockwise in 256ths of a turn: 0 is a floor, 32 rises to the right,
/// 64 is a wall on the right, 128 a ceiling and 192 a wall on the left.
using ByteAngle = std::uint8_t;

/// From 0 up to 2 pi.
float byte_angle_to_rad(ByteAngle angle);

/// The unit vector out of a surface of that slope: for a sensor's `tile_angle`, or a body's
/// `angle`.
Vec2 surface_normal(ByteAngle angle);

/// Which way up a body on that slope stands: 0 from 224 to 32 (a floor), 1 from 33 to 96 (a right
/// wall), 2 from 97 to 160 (a ceiling) and 3 from 161 to 223 (a left wall).
int get_quadrant(ByteAngle angle);

}  // namespace talus
