#pragma once

#include <cstdint>
#include <span>

#include "talus/core/tile/tile.h"

namespace talus::internal {

constexpr std::uint16_t reversed(std::uint16_t mask) {
  std::uint32_t bits = mask;
  bits = (bits & 0x5555U) << 1 | (bits >> 1 & 0x5555U);
  bits = (bits & 0x3333U) << 2 | (bits >> 2 & 0x3333U);
  bits = (bits & 0x0F0FU) << 4 | (bits >> 4 & 0x0F0FU);
  return static_cast<std::uint16_t>(bits << 8 | bits >> 8);
}

/// One column's pixels, with bit 0 at the top.
constexpr std::uint16_t column_of(const TileRows& rows, int x) {
  std::uint32_t bits = 0;
  for (int y = 0; y < kTileSize; ++y) bits |= ((rows[y] >> x) & 1U) << y;
  return static_cast<std::uint16_t>(bits);
}

constexpr TileRows transposed(const TileRows& rows) {
  TileRows columns;
  for (int x = 0; x < kTileSize; ++x) columns[x] = column_of(rows, x);
  return columns;
}

/// A line word, as grid.h describes it.
constexpr std::uint32_t in_both_orders(std::uint16_t pixels) {
  return pixels | std::uint32_t{reversed(pixels)} << 16;
}

constexpr TileRows joined(TileRows rows, const TileRows& more) {
  for (int y = 0; y < kTileSize; ++y) rows[y] |= more[y];
  return rows;
}

constexpr TileRows without(TileRows rows, const TileRows& removed) {
  for (int y = 0; y < kTileSize; ++y) rows[y] &= ~removed[y];
  return rows;
}

/// The pixels of those tiles that have one solidity.
constexpr TileRows rows_of(std::span<const Tile> tiles, Solidity solidity) {
  TileRows rows = {};
  for (const Tile& tile : tiles) {
    if (tile.solidity == solidity) rows = joined(rows, tile.rows);
  }
  return rows;
}

/// Rises from not solid, through left-right-bottom and top only, to full.
constexpr int fullness(Solidity solidity) {
  constexpr int kRanks[] = {0, 2, 3, 1};
  return kRanks[static_cast<int>(solidity)];
}

}  // namespace talus::internal
