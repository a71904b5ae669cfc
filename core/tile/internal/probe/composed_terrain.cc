#include "talus/core/tile/internal/probe/composed_terrain.h"

#include <optional>

#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/masks.h"
#include "talus/core/tile/internal/store.h"
#include "talus/core/tile/internal/tile_shape.h"

namespace talus::internal {
namespace {

std::uint32_t bits_from(int begin, int end) { return (1U << end) - (1U << begin); }

std::uint32_t span_of(const TileRows& rows, int first, int last) {
  const std::uint32_t columns = bits_from(first, last + 1);
  std::uint32_t span = 0;
  for (int y = 0; y < kTileSize; ++y) span |= ((rows[y] & columns) != 0 ? 1U : 0U) << y;
  for (int y = first; y <= last; ++y) span |= std::uint32_t{rows[y]} << 16;
  return span;
}

std::uint32_t span_of(const CellBox2& box, int first, int last) {
  const bool columns = box.min.x <= last && first < box.max.x;
  const bool rows = box.min.y <= last && first < box.max.y;
  return zero_unless(columns, bits_from(box.min.y, box.max.y)) |
         zero_unless(rows, bits_from(box.min.x, box.max.x)) << 16;
}

/// A line word, from the span of just that line.
std::uint32_t line_in(std::uint32_t span, int index) {
  return in_both_orders(static_cast<std::uint16_t>(index < kTileSize ? span : span >> 16));
}

}  // namespace

ComposedTerrain::ComposedTerrain(TileTerrainRef terrain) : terrain_(terrain) {
  if (const TileMap* map = Access::map(terrain)) {
    grid_ = store_of(*map).grid();
    bounds = grid_.bounds;
    switch_lines = grid_.switch_lines;
    switch_index = grid_.switch_index;
  }
}

template <class Visit>
void ComposedTerrain::visit_platforms(const Slot& slot, const Visit& visit) const {
  const Cell2 corner = {slot.x * kTileSize, slot.y * kTileSize};
  const Vec2 low = vector_cast<float>(corner);
  platforms->visit_near({low.x, low.y, low.x + kTileSize, low.y + kTileSize}, slot.layer,
                        [&](std::int32_t /*number*/, const Platform& platform) {
                          const CellBox2 pixels =
                              intersect({platform.after.min - corner, platform.after.max - corner},
                                        {{}, {kTileSize, kTileSize}});
                          if (platform.shift() != ignored_shift && !pixels.empty())
                            visit(platform, pixels);
                        });
}

std::int32_t ComposedTerrain::cell(std::int32_t x, std::int32_t y, std::int32_t layer) const {
  const int number = (newest_ + 1) % kSlots;
  Slot& slot = slots_[number];
  slot = {x, y, layer};
  if (const TileLookupRef* lookup = Access::lookup(terrain_)) {
    const std::optional<Tile> tile = bounds.contains({x, y}) ? (*lookup)(x, y) : std::nullopt;
    if (tile && !tile->empty()) {
      check_tile(*tile);
      slot.rows = tile->rows;
      slot.tiles =
          make_cell(tile->material | (is_block(tile->rows) ? kBlockTrait : 0), *tile, false);
    }
  } else {
    slot.tiles = grid_.cell(x, y, layer);
  }
  std::int32_t solidities = slot.tiles & kAnyCells;
  if (platforms != nullptr) {
    visit_platforms(slot, [&](const Platform& platform, const CellBox2& /*pixels*/) {
      solidities |= platform.solidity;
      slot.has_platforms = true;
    });
  }
  if (solidities == 0) return 0;
  newest_ = number;
  return number << kCellNumberShift | solidities;
}

std::uint32_t ComposedTerrain::line(std::int32_t cell, std::int32_t index,
                                    std::int32_t filter) const {
  return line_in(span(cell, index % kTileSize, index % kTileSize, filter), index);
}

std::uint32_t ComposedTerrain::span_of_tiles(const Slot& slot, int first, int last,
                                             int filter) const {
  if ((slot.tiles & filter) == 0) return 0;
  return Access::map(terrain_) != nullptr ? grid_.span(slot.tiles, first, last, filter)
                                          : span_of(slot.rows, first, last);
}

std::uint32_t ComposedTerrain::span(std::int32_t cell, std::int32_t first, std::int32_t last,
                                    std::int32_t filter) const {
  if (cell == 0) return 0;
  const Slot& slot = slots_[number_of(cell)];
  std::uint32_t span = span_of_tiles(slot, first, last, filter);
  if (!slot.has_platforms) return span;
  visit_platforms(slot, [&](const Platform& platform, const CellBox2& pixels) {
    if ((platform.solidity & filter) != 0) span |= span_of(pixels, first, last);
  });
  return span;
}

// Where they share a pixel, the first platform in the list has it, and then the tiles.
std::int32_t ComposedTerrain::owner(std::int32_t cell, std::int32_t index, std::int32_t filter,
                                    std::uint32_t pixels) const {
  if (cell == 0) return 0;
  const Slot& slot = slots_[number_of(cell)];
  if (slot.has_platforms) {
    pixels &= line(cell, index, filter);
    pixels &= 0U - pixels;
    const Platform* owner = nullptr;
    visit_platforms(slot, [&](const Platform& platform, const CellBox2& box) {
      if ((platform.solidity & filter) == 0 ||
          (line_in(span_of(box, index % kTileSize, index % kTileSize), index) & pixels) == 0)
        return;
      if (owner == nullptr || &platform < owner) owner = &platform;
    });
    if (owner != nullptr)
      return (owner->material | kBlockTrait) << kCellNumberShift | owner->solidity;
  }
  if ((slot.tiles & filter) == 0) return 0;
  if (Access::map(terrain_) == nullptr) {
    const auto angle = static_cast<ByteAngle>(slot.tiles);
    return slot.tiles | (may_mislead(slot.rows, angle) ? kCellDetail : 0);
  }
  const std::int32_t tile = grid_.owner(slot.tiles, index, filter, pixels);
  return grid_.traits(tile) << kCellNumberShift | (tile & ((1 << kCellNumberShift) - 1));
}

}  // namespace talus::internal
