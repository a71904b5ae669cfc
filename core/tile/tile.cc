#include "talus/core/tile/tile.h"

#include <algorithm>
#include <bit>
#include <string>

#include "talus/core/error.h"
#include "talus/core/tile/internal/masks.h"
#include "talus/core/tile/internal/tile_shape.h"

namespace talus {

Tile Tile::from_rows(const TileRows& rows, const TileOptions& options) {
  return {rows, options.angle ? *options.angle : internal::derive_angle(rows), options.solidity,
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
    image.rows = internal::transposed(rows);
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
