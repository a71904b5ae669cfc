#include "talus/tests/soak/tile_room.h"

#include <cmath>

namespace talus::test {
namespace {

Cell2 pixel_at(const Vec2& point) {
  return {static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y))};
}

CellBox2 pixels_of(const CellBox2& cells) {
  return {{cells.min.x * kTileSize, cells.min.y * kTileSize},
          {cells.max.x * kTileSize, cells.max.y * kTileSize}};
}

}  // namespace

Cell2 cell_at(const Vec2& point) {
  const Cell2 pixel = pixel_at(point);
  return {pixel.x >> 4, pixel.y >> 4};
}

CellBox2 grown(const CellBox2& box, int cells) {
  return {{box.min.x - cells, box.min.y - cells}, {box.max.x + cells, box.max.y + cells}};
}

TileRoom::TileRoom(TileMap& map, const TileMap& plan, const CellBox2& cells, const Cell2& corner,
                   int wall_thickness)
    : cells_{corner, {corner.x + cells.width(), corner.y + cells.height()}},
      tiles_(index_of({corner.x, cells_.max.y}, 0)) {
  for_each_cell(cells_, [&](const Cell2& cell) {
    const Cell2 source = {cell.x - corner.x + cells.min.x, cell.y - corner.y + cells.min.y};
    for (int layer = 0; layer < kTileLayerCount; ++layer) {
      set(map, cell, plan.tile_at(source, layer).value_or(Tile{}), only_layer(layer));
    }
  });
  plan_ = tiles_;

  const CellBox2 walled = grown(pixels_of(cells_), wall_thickness);
  for_each_cell(grown(cells_, 1), [&](const Cell2& cell) {
    if (cells_.contains(cell)) return;
    TileRows rows = {};
    for_each_cell(intersect(walled, pixels_of({cell, {cell.x + 1, cell.y + 1}})),
                  [&](const Cell2& pixel) { rows[pixel.y & 15] |= 1U << (pixel.x & 15); });
    map.set(cell, Tile::from_rows(rows, {.angle = 0}));
  });
}

void TileRoom::set(TileMap& map, const Cell2& cell, const Tile& tile, Layers layers) {
  map.set(cell, tile, layers);
  for (int layer = 0; layer < kTileLayerCount; ++layer) {
    if (has(layers, only_layer(layer))) tiles_[index_of(cell, layer)] = tile;
  }
}

bool TileRoom::holds(const Vec2& point) const {
  const auto [low, high] = pixels_of(cells_);
  return point.x >= low.x && point.x < high.x && point.y >= low.y && point.y < high.y;
}

bool TileRoom::is_solid(const Vec2& point, int layer) const {
  const Cell2 pixel = pixel_at(point);
  const Tile& tile = tiles_[index_of(cell_at(point), layer)];
  return tile.has_pixel(pixel.x & 15, pixel.y & 15) && tile.solidity == Solidity::kFull;
}

std::uint64_t TileRoom::count_wrong_cells(const TileMap& map) const {
  std::uint64_t wrong = 0;
  for_each_cell(cells_, [&](const Cell2& cell) {
    for (int layer = 0; layer < kTileLayerCount; ++layer) {
      wrong += map.tile_at(cell, layer).value_or(Tile{}) != tiles_[index_of(cell, layer)] ? 1 : 0;
    }
  });
  return wrong;
}

}  // namespace talus::test
