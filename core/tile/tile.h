#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "talus/core/flags.h"
#include "talus/core/material.h"
#include "talus/core/tile/geometry.h"

namespace talus {

/// Which of a body's sensors a tile stops.
enum class Solidity : std::uint8_t {
  kNotSolid = 0,
  /// Floor sensors, unless the body is in the air and moving away from its surface.
  kTopOnly = 1,
  kFull = 2,
  /// Wall and ceiling sensors: it is solid from the left, the right and the bottom.
  kLrbOnly = 3,
};

/// The solidities that a sensor or a ray stops at.
enum class Sees : std::uint8_t { kNone = 0, kNotSolid = 1, kTopOnly = 2, kFull = 4, kLrbOnly = 8 };

/// The filter for one solidity.
constexpr Sees sees(Solidity solidity) {
  return static_cast<Sees>(1U << static_cast<unsigned>(solidity));
}

/// Mirrorings, which combine with `|`. The diagonal one swaps x and y, and is applied first.
enum class Flip : std::uint8_t { kNone = 0, kHorizontal = 1, kVertical = 2, kDiagonal = 4 };

/// A tile's pixels: the top row first, with bit 0 leftmost.
using TileRows = std::array<std::uint16_t, kTileSize>;

/// A count of pixels for each column or row of a tile.
using TileProfile = std::array<int, kTileSize>;

struct TileOptions {
  /// Left out, it is the direction of the summed normals of the edges inside the tile, or 0.
  std::optional<ByteAngle> angle = {};
  Solidity solidity = Solidity::kFull;
  Material material = 1;
};

/// 16 by 16 pixels of terrain. `Tile{}` has none set.
struct Tile {
  TileRows rows = {};
  ByteAngle angle = 0;
  Solidity solidity = Solidity::kFull;
  Material material = 1;
  /// `TileMap::set` lays it over the tiles that a cell has, instead of replacing them.
  bool joins = false;

  /// Any shape at all: a sloped ceiling, say.
  static Tile from_rows(const TileRows& rows, const TileOptions& options = {});

  /// Columns from left to right, each rising from the bottom. Throws `Error` for a height that is
  /// not from 0 to 16.
  static Tile from_heights(const TileProfile& height_array, const TileOptions& options = {});

  /// A block with every pixel set.
  static Tile full(const TileOptions& options = {});

  /// The pixels set in each column, left to right.
  TileProfile height_array() const;

  /// The pixels set in each row, bottom row first.
  TileProfile width_array() const;

  /// `x` and `y` are from 0 to 15, from the top left.
  bool has_pixel(int x, int y) const { return ((rows[y] >> x) & 1) != 0; }

  bool empty() const { return rows == TileRows{}; }

  /// The mirror image, in pixels and in angle.
  Tile flipped(Flip flip) const;

  friend bool operator==(const Tile&, const Tile&) = default;
};

}  // namespace talus
