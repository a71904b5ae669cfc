#pragma once

#include <cstdint>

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

}  // namespace talus::internal
