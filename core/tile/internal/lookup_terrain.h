#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/terrain_ref.h"

namespace talus::internal {

/// Presents a host's `TileLookup` to the rules as a `TileGrid` would. A cell's tile number is its
/// material and a slot that holds its pixels until later lookups reuse it.
class LookupTerrain {
 public:
  explicit LookupTerrain(TileLookupRef lookup) : lookup_(lookup) {}

  const CellBox2 bounds = kTileWorld;
  const SwitchLine* const switch_lines = nullptr;
  const int switch_line_count = 0;

  [[gnu::noinline]] std::int32_t cell(std::int32_t x, std::int32_t y,
                                      std::int32_t /*layer*/) const {
    const std::optional<Tile> tile = bounds.contains({x, y}) ? lookup_(x, y) : std::nullopt;
    if (!tile || tile->empty()) return 0;
    check_tile(*tile);
    newest_ = (newest_ + 1) % kSlots;
    recent_[newest_] = tile->rows;
    return make_cell(tile->material * kSlots + newest_, *tile);
  }

  [[gnu::noinline]] std::uint32_t line(std::int32_t cell, std::int32_t index) const {
    return cell == 0 ? 0 : make_line(recent_[(cell >> kCellNumberShift) % kSlots], index);
  }

  static std::int32_t material(std::int32_t cell) { return (cell >> kCellNumberShift) / kSlots; }

 private:
  /// More than the sensors that a rule casts together.
  static constexpr int kSlots = 8;

  TileLookupRef lookup_;
  mutable std::array<TileRows, kSlots> recent_ = {};
  mutable int newest_ = 0;
};

}  // namespace talus::internal
