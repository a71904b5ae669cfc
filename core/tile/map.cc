#include "talus/core/tile/map.h"

#include <bit>
#include <string>

#include "talus/core/error.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/store.h"

namespace talus {
namespace {

using internal::TileGrid;
using internal::TileStore;

void require_in_world(const Cell2& cell) {
  if (kTileWorld.contains(cell)) return;
  throw Error("tile (" + std::to_string(cell.x) + ", " + std::to_string(cell.y) +
              ") is outside the world, which reaches " + std::to_string(kMaxTileCoordinate) +
              " tiles each way");
}

/// Calls `visit` with each place that has a tile, and its cells on layers 0 and 1.
template <class Visit>
void for_each_place(const TileStore& store, const Visit& visit) {
  const TileGrid grid = store.grid();
  for (int y = grid.bounds.min.y; y < grid.bounds.max.y; ++y) {
    for (int x = grid.bounds.min.x; x < grid.bounds.max.x; ++x) {
      const int column = x - grid.origin.x;
      if (grid.chunks != nullptr &&
          grid.chunks[TileGrid::chunk_of(column, y - grid.origin.y)] == 0) {
        x += ~column & (TileGrid::kChunkEdge - 1);  // To the end of this empty chunk.
        continue;
      }
      const std::int32_t first = grid.cell(x, y, 0);
      const std::int32_t second = grid.cell(x, y, 1);
      if (first != 0 || second != 0) visit(Cell2{x, y}, first, second);
    }
  }
}

/// Calls `visit` with each row of a tile that has solid pixels on either layer, and where it
/// starts.
template <class Visit>
void for_each_solid_row(const TileStore& store, const Visit& visit) {
  const auto solid_rows = [&](std::int32_t cell) {
    const Tile& tile = store.table().tile(cell);
    return tile.solidity == Solidity::kNotSolid ? TileRows{} : tile.rows;
  };
  for_each_place(store, [&](const Cell2& at, std::int32_t first, std::int32_t second) {
    const TileRows first_rows = solid_rows(first);
    const TileRows second_rows = solid_rows(second);
    for (int y = 0; y < kTileSize; ++y) {
      const auto row = static_cast<std::uint16_t>(first_rows[y] | second_rows[y]);
      if (row != 0) visit(Cell2{at.x * kTileSize, at.y * kTileSize + y}, row);
    }
  });
}

}  // namespace

TileMap::TileMap() : store_(std::make_unique<TileStore>()) {}
TileMap::TileMap(const TileMap& other) : store_(std::make_unique<TileStore>(*other.store_)) {}
TileMap::TileMap(TileMap&& other) noexcept = default;
TileMap& TileMap::operator=(const TileMap& other) { return *this = TileMap(other); }
TileMap& TileMap::operator=(TileMap&& other) noexcept = default;
TileMap::~TileMap() = default;

CellBox2 TileMap::set(const Cell2& cell, const Tile& tile, Layers layers) {
  require_in_world(cell);
  return fill_box({cell, {cell.x + 1, cell.y + 1}}, tile, layers);
}

CellBox2 TileMap::fill_box(const CellBox2& box, const Tile& tile, Layers layers) {
  internal::check_tile(tile);
  if (box.empty()) return {};
  require_in_world(box.min);
  require_in_world({box.max.x - 1, box.max.y - 1});
  return store_->fill(box, tile, layers);
}

CellBox2 TileMap::clear_box(const CellBox2& box, Layers layers) {
  return store_->fill(intersect(box, kTileWorld), Tile{}, layers);
}

void TileMap::add_switch_line(const SwitchLine& line) {
  internal::check_switch_line(line);
  store_->switch_lines.push_back(line);
}

void TileMap::clear_switch_lines() { store_->switch_lines.clear(); }

std::span<const SwitchLine> TileMap::switch_lines() const { return store_->switch_lines; }

std::optional<Tile> TileMap::tile_at(const Cell2& cell, int layer) const {
  internal::check_layer(layer);
  if (!kTileWorld.contains(cell)) return std::nullopt;
  const std::int32_t word = store_->grid().cell(cell.x, cell.y, layer);
  if (word == 0) return std::nullopt;
  return store_->table().tile(word);
}

void TileMap::visit_tiles(FunctionRef<void(const Cell2&, const Tile&, Layers)> visit) const {
  const internal::TileTable& table = store_->table();
  for_each_place(*store_, [&](const Cell2& at, std::int32_t first, std::int32_t second) {
    if (first == second) {
      visit(at, table.tile(first), Layers::kAll);
      return;
    }
    if (first != 0) visit(at, table.tile(first), Layers::kLayer0);
    if (second != 0) visit(at, table.tile(second), Layers::kLayer1);
  });
}

CellBox2 TileMap::tile_bounds() const { return store_->grid().bounds; }

CellBox2 TileMap::solid_bounds() const {
  CellBox2 bounds;
  for_each_solid_row(*store_, [&](const Cell2& start, std::uint16_t row) {
    bounds = join(bounds, {{start.x + std::countr_zero(row), start.y},
                           {start.x + kTileSize - std::countl_zero(row), start.y + 1}});
  });
  return bounds;
}

std::uint64_t TileMap::solid_count() const {
  std::uint64_t count = 0;
  for_each_solid_row(
      *store_, [&](const Cell2& /*start*/, std::uint16_t row) { count += std::popcount(row); });
  return count;
}

std::size_t TileMap::distinct_tile_count() const { return store_->table().size(); }

std::size_t TileMap::memory_bytes() const { return store_->memory_bytes(); }

}  // namespace talus
