#include "talus/core/tile/tile.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/masks.h"

namespace talus {
namespace {

// Along a line of pixels the normals cancel in pairs, so only the line's two ends count. Both sums
// are whole numbers up to 16, and no such slope is near enough to a rounding tie for libm to
// matter.
[[gnu::noinline]] ByteAngle derive_angle(const TileRows& rows) {
  int leftward = 0;
  for (const std::uint16_t row : rows) leftward += (row >> (kTileSize - 1)) - (row & 1);
  const int upward = std::popcount(rows.back()) - std::popcount(rows.front());
  return static_cast<ByteAngle>(std::lround(std::atan2(leftward, upward) * 128 / std::numbers::pi));
}

}  // namespace

Tile Tile::from_rows(const TileRows& rows, const TileOptions& options) {
  const internal::DefaultFloatMode mode;
  return {rows, options.angle ? *options.angle : derive_angle(rows), options.solidity,
          options.material};
}

Tile Tile::from_heights(const TileProfile& height_array, const TileOptions& options) {
  TileRows rows = {};
  for (int x = 0; x < kTileSize; ++x) {
    const int height = height_array[x];
    if (height < 0 || height > kTileSize) {
      throw Error("column " + std::to_string(x) + " has height " + std::to_string(height) +
                  ", but a tile's heights are from 0 to 16");
    }
    for (int y = kTileSize - height; y < kTileSize; ++y) rows[y] |= 1U << x;
  }
  return from_rows(rows, options);
}

Tile Tile::full(const TileOptions& options) {
  TileRows rows;
  rows.fill(0xFFFF);
  return from_rows(rows, options);
}

TileProfile Tile::height_array() const {
  TileProfile heights;
  for (int x = 0; x < kTileSize; ++x) heights[x] = std::popcount(internal::column_of(rows, x));
  return heights;
}

TileProfile Tile::width_array() const {
  TileProfile widths;
  for (int y = 0; y < kTileSize; ++y) widths[kTileSize - 1 - y] = std::popcount(rows[y]);
  return widths;
}

Tile Tile::flipped(Flip flip) const {
  Tile image = *this;
  if (has(flip, Flip::kDiagonal)) {
    for (int y = 0; y < kTileSize; ++y) image.rows[y] = internal::column_of(rows, y);
    image.angle = static_cast<ByteAngle>(64 - image.angle);
  }
  if (has(flip, Flip::kHorizontal)) {
    for (std::uint16_t& row : image.rows) row = internal::reversed(row);
    image.angle = static_cast<ByteAngle>(-image.angle);
  }
  if (has(flip, Flip::kVertical)) {
    std::ranges::reverse(image.rows);
    image.angle = static_cast<ByteAngle>(128 - image.angle);
  }
  return image;
}

}  // namespace talus
