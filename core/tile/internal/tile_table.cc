#include "talus/core/tile/internal/tile_table.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>

#include "talus/core/error.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/masks.h"
#include "talus/core/tile/internal/tile_shape.h"

namespace talus::internal {
namespace {

static_assert(TileMap::kMaxDistinctTiles < 1U << (32 - kCellNumberShift));

std::uint64_t key_of(std::int32_t head, std::int32_t rest) {
  return std::uint64_t{to_bits(head)} << 32 | to_bits(rest);
}

}  // namespace

std::size_t TileHash::operator()(const Tile& tile) const {
  const std::string_view pixels(reinterpret_cast<const char*>(tile.rows.data()), sizeof tile.rows);
  return std::hash<std::string_view>()(pixels) ^
         static_cast<std::size_t>(make_cell(tile.material, tile, false));
}

void require_room_for_tiles(std::size_t distinct) {
  if (distinct <= TileMap::kMaxDistinctTiles) return;
  throw Error("a map holds at most " + std::to_string(TileMap::kMaxDistinctTiles) +
              " distinct tiles");
}

std::vector<Tile> as_one_cell(std::span<const Tile> tiles) {
  const auto kind = [](const Tile& tile) {
    return std::tuple(-fullness(tile.solidity), tile.material, tile.angle);
  };
  std::vector<Tile> kept;
  TileRows taken = {};
  for (const Tile& tile : tiles | std::views::reverse) {
    check_tile(tile);
    const TileRows rows = without(tile.rows, taken);
    if (rows == TileRows{}) continue;
    taken = joined(taken, rows);
    auto place = std::ranges::lower_bound(kept, kind(tile), {}, kind);
    if (place == kept.end() || kind(*place) != kind(tile)) {
      place = kept.insert(place, {{}, tile.angle, tile.solidity, tile.material});
    }
    place->rows = joined(place->rows, rows);
  }
  return kept;
}

TileTable::TileTable() { grow(); }

void TileTable::grow() {
  const std::size_t count = uses_.size() + 1;
  tiles_.resize(count);
  lines_.resize(count * kLinesPerTile);
  spans_.resize(count * kSpansPerTile);
  traits_.resize(count);
  links_.resize(2 * count);
  uses_.resize(count);
  first_unused_ = static_cast<std::int32_t>(count - 1);
}

std::int32_t TileTable::acquire(std::span<const Tile> tiles) {
  if (tiles.size() == 1) return acquire_tile(tiles.front());
  require_room_for_tiles(size() + 2 * tiles.size() - 1);
  std::int32_t list = 0;
  for (const Tile& tile : tiles | std::views::reverse) {
    // Tiles of one solidity have one surface, whatever their materials.
    const bool misleads = may_mislead(rows_of(tiles, tile.solidity), tile.angle);
    const std::int32_t head = (acquire_tile(tile) & ~kCellDetail) | (misleads ? kCellDetail : 0);
    list = list == 0 ? head : acquire_list(head, list);
  }
  return list;
}

std::int32_t TileTable::acquire_tile(const Tile& tile) {
  if (const auto known = tile_cells_.find(tile); known != tile_cells_.end()) {
    retain(known->second);
    return known->second;
  }
  return tile_cells_[tile] =
             make_cell(add_entry(tile, 0, 0), tile, may_mislead(tile.rows, tile.angle));
}

std::int32_t TileTable::acquire_list(std::int32_t head, std::int32_t rest) {
  if (const auto known = list_cells_.find(key_of(head, rest)); known != list_cells_.end()) {
    retain(known->second);
    release(head);
    release(rest);
    return known->second;
  }
  const Tile all = {joined(tiles_[number_of(head)].rows, tiles_[number_of(rest)].rows)};
  return list_cells_[key_of(head, rest)] = add_entry(all, head, rest) << kCellNumberShift |
                                           kCellDetail | ((head | rest) & kAnyCells);
}

std::int32_t TileTable::add_entry(const Tile& tile, std::int32_t head, std::int32_t rest) {
  require_room_for_tiles(size() + 1);
  if (first_unused_ == 0) grow();
  const auto number = static_cast<std::size_t>(first_unused_);
  first_unused_ = uses_[number];
  uses_[number] = 1;
  tiles_[number] = tile;
  traits_[number] = tile.material | (is_block(tile.rows) ? kBlockTrait : 0);
  links_[2 * number] = head;
  links_[2 * number + 1] = rest;
  const TileRows columns = transposed(tile.rows);
  for (int first = 0; first < kTileSize; ++first) {
    lines_[number * kLinesPerTile + first] = in_both_orders(columns[first]);
    lines_[number * kLinesPerTile + kTileSize + first] = in_both_orders(tile.rows[first]);
    std::uint32_t span = 0;
    for (int last = first; last < kTileSize; ++last) {
      span |= columns[last] | std::uint32_t{tile.rows[last]} << 16;
      spans_[number * kSpansPerTile + span_index(first, last)] = span;
    }
  }
  return static_cast<std::int32_t>(number);
}

void TileTable::retain(std::int32_t cell) {
  if (cell != 0) ++uses_[number_of(cell)];
}

void TileTable::release(std::int32_t cell) {
  const std::int32_t number = number_of(cell);
  if (cell == 0 || --uses_[number] != 0) return;
  uses_[number] = first_unused_;
  first_unused_ = number;
  if (head_of(cell) == 0) {
    tile_cells_.erase(tiles_[number]);
    return;
  }
  list_cells_.erase(key_of(head_of(cell), rest_of(cell)));
  release(head_of(cell));
  release(rest_of(cell));
}

void TileTable::lend_to(TileGrid& grid) const {
  grid.lines = lines_.data();
  grid.spans = spans_.data();
  grid.entry_traits = traits_.data();
  grid.links = list_cells_.empty() ? nullptr : links_.data();
}

std::size_t TileTable::memory_bytes() const {
  const auto bytes_of = [](const auto& map) {
    return map.size() * (sizeof *map.begin() + 2 * sizeof(void*)) +
           map.bucket_count() * sizeof(void*);
  };
  const std::size_t words = lines_.capacity() + spans_.capacity() + traits_.capacity() +
                            links_.capacity() + uses_.capacity();
  return tiles_.capacity() * sizeof(Tile) + words * sizeof(std::int32_t) + bytes_of(tile_cells_) +
         bytes_of(list_cells_);
}

}  // namespace talus::internal
