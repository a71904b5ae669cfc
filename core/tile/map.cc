#include "talus/core/tile/map.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/masks.h"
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

std::int32_t word_at(const TileStore& store, const Cell2& cell, int layer) {
  internal::check_layer(layer);
  return kTileWorld.contains(cell) ? store.grid().cell(cell.x, cell.y, layer) : 0;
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
    TileRows rows = {};
    store.table().for_each_tile(cell, [&](const Tile& tile) {
      if (tile.solidity != Solidity::kNotSolid) rows = internal::joined(rows, tile.rows);
    });
    return rows;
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

TileMap::TileMap() : store_(std::make_shared<TileStore>()) {}
TileMap::TileMap(const TileMap& other) : store_(std::make_shared<TileStore>(*other.store_)) {
  store_->stop_sharing();
}
TileMap::TileMap(std::shared_ptr<TileStore> store) : store_(std::move(store)) {}
TileMap::TileMap(TileMap&& other) noexcept = default;
TileMap& TileMap::operator=(const TileMap& other) { return *this = TileMap(other); }
TileMap& TileMap::operator=(TileMap&& other) noexcept = default;
TileMap::~TileMap() = default;

TileSnapshot TileMap::snapshot() const { return std::make_shared<const TileMap>(fork()); }

TileMap TileMap::fork() const {
  store_->freeze();
  return TileMap(store_);
}

void TileMap::restore(const TileMap& snapshot) { *this = snapshot.fork(); }

TileStore& TileMap::own() {
  if (store_->is_frozen()) store_ = std::make_shared<TileStore>(*store_);
  return *store_;
}

CellBox2 TileMap::set(const Cell2& cell, const Tile& tile, Layers layers) {
  require_in_world(cell);
  return fill_box({cell, {cell.x + 1, cell.y + 1}}, tile, layers);
}

CellBox2 TileMap::fill_box(const CellBox2& box, const Tile& tile, Layers layers) {
  internal::check_tile(tile);
  if (box.empty()) return {};
  require_in_world(box.min);
  require_in_world({box.max.x - 1, box.max.y - 1});
  if (!tile.joins) return own().fill(box, {&tile, tile.empty() ? 0U : 1U}, layers);
  if (box.width() > 1 || box.height() > 1) throw Error("a tile that joins goes into one cell");

  std::array tiles = {tiles_at(box.min, 0), tiles_at(box.min, 1)};
  for (std::vector<Tile>& layer : tiles) layer.push_back(tile);
  if (layers != Layers::kAll) return set_tiles(box.min, tiles[layers == Layers::kLayer1], layers);
  internal::require_room_for_tiles(distinct_tile_count() + 2 * (tiles[0].size() + tiles[1].size()));
  return join(set_tiles(box.min, tiles[0], Layers::kLayer0),
              set_tiles(box.min, tiles[1], Layers::kLayer1));
}

CellBox2 TileMap::set_tiles(const Cell2& cell, std::span<const Tile> tiles, Layers layers) {
  require_in_world(cell);
  return own().fill({cell, {cell.x + 1, cell.y + 1}}, internal::as_one_cell(tiles), layers);
}

CellBox2 TileMap::clear_box(const CellBox2& box, Layers layers) {
  return own().fill(intersect(box, kTileWorld), {}, layers);
}

void TileMap::add_switch_line(const SwitchLine& line) {
  internal::check_switch_line(line);
  own().add_switch_line(line);
}

void TileMap::clear_switch_lines() { own().clear_switch_lines(); }

std::span<const SwitchLine> TileMap::switch_lines() const { return store_->switch_lines(); }

std::vector<Tile> TileMap::tiles_at(const Cell2& cell, int layer) const {
  std::vector<Tile> tiles;
  store_->table().for_each_tile(word_at(*store_, cell, layer),
                                [&](const Tile& tile) { tiles.push_back(tile); });
  return tiles;
}

std::optional<Tile> TileMap::tile_at(const Cell2& cell, int layer) const {
  std::optional<Tile> all;
  int most = 0;
  store_->table().for_each_tile(word_at(*store_, cell, layer), [&](const Tile& tile) {
    if (all && tile.solidity != all->solidity) return;
    const TileRows rows = all ? internal::joined(all->rows, tile.rows) : tile.rows;
    int count = 0;
    for (const std::uint16_t row : tile.rows) count += std::popcount(row);
    if (count > most) all = tile;
    most = std::max(most, count);
    all->rows = rows;
  });
  return all;
}

void TileMap::visit_tiles(FunctionRef<void(const Cell2&, const Tile&, Layers)> visit) const {
  for_each_place(*store_, [&](const Cell2& at, std::int32_t first, std::int32_t second) {
    const auto visit_cell = [&](std::int32_t cell, Layers layers) {
      bool joins = false;
      store_->table().for_each_tile(cell, [&](Tile tile) {
        tile.joins = std::exchange(joins, true);
        visit(at, tile, layers);
      });
    };
    visit_cell(first, first == second ? Layers::kAll : Layers::kLayer0);
    if (first != second) visit_cell(second, Layers::kLayer1);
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
