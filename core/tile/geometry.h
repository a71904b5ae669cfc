// The plane that tile terrain lies in. Y points down, and lengths are in pixels.
#pragma once

#include <algorithm>
#include <cstdint>

namespace talus {

/// A tile's edge, in pixels.
inline constexpr int kTileSize = 16;

/// Tile coordinates run from minus this to plus this, both included.
inline constexpr int kMaxTileCoordinate = 4096;

/// A position or a motion. A point lies in the pixel `floor(x)`, `floor(y)`.
struct Vec2 {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

/// The index of a tile or of a pixel.
struct Cell2 {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend constexpr bool operator==(const Cell2&, const Cell2&) = default;
};

/// The tiles or pixels from `min` up to, and not including, `max`.
struct CellBox2 {
  Cell2 min;
  Cell2 max;

  constexpr bool empty() const { return min.x >= max.x || min.y >= max.y; }
  constexpr std::int32_t width() const { return max.x - min.x; }
  constexpr std::int32_t height() const { return max.y - min.y; }

  constexpr bool contains(const Cell2& cell) const {
    return min.x <= cell.x && cell.x < max.x && min.y <= cell.y && cell.y < max.y;
  }

  friend constexpr bool operator==(const CellBox2&, const CellBox2&) = default;
};

/// The cells in both boxes, which may be none.
constexpr CellBox2 intersect(const CellBox2& a, const CellBox2& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

/// The smallest box that holds the cells of both.
constexpr CellBox2 join(const CellBox2& a, const CellBox2& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

/// Every place that a tile can have.
inline constexpr CellBox2 kTileWorld = {{-kMaxTileCoordinate, -kMaxTileCoordinate},
                                        {kMaxTileCoordinate + 1, kMaxTileCoordinate + 1}};

/// A surface's slope, counter-clockwise in 256ths of a turn: 0 is a floor, 32 rises to the right,
/// 64 is a wall on the right, 128 a ceiling and 192 a wall on the left.
using ByteAngle = std::uint8_t;

/// From 0 up to 2 pi.
float byte_angle_to_rad(ByteAngle angle);

/// Which way up a body on that slope stands: 0 from 224 to 32 (a floor), 1 from 33 to 96 (a right
/// wall), 2 from 97 to 160 (a ceiling) and 3 from 161 to 223 (a left wall).
int get_quadrant(ByteAngle angle);

}  // namespace talus
