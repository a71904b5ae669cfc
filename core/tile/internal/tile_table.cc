#include "talus/core/tile/internal/tile_table.h"

#include <functional>
#include <string>
#include <string_view>

#include "talus/core/error.h"
#include "talus/core/tile/internal/grid.h"

namespace talus::internal {

static_assert(TileMap::kMaxDistinctTiles < 1U << (31 - kCellNumberShift));

std::size_t TileHash::operator()(const Tile& tile) const {
  const std::string_view pixels(reinterpret_cast<const char*>(tile.rows.data()), sizeof tile.rows);
  return std::hash<std::string_view>()(pixels) ^
         static_cast<std::size_t>(make_cell(tile.material, tile));
}

void require_room_for_tiles(std::size_t distinct) {
  if (distinct <= TileMap::kMaxDistinctTiles) return;
  throw Error("a map holds at most " + std::to_string(TileMap::kMaxDistinctTiles) +
              " distinct tiles");
}

TileTable::TileTable() { grow(); }

void TileTable::grow() {
  const std::size_t count = uses_.size() + 1;
  tiles_.resize(count);
  lines_.resize(count * kLinesPerTile);
  materials_.resize(count);
  uses_.resize(count);
  first_unused_ = static_cast<std::int32_t>(count - 1);
}

std::int32_t TileTable::acquire(const Tile& tile) {
  if (tile.empty()) return 0;
  if (const auto known = numbers_.find(tile); known != numbers_.end()) {
    ++uses_[known->second];
    return make_cell(known->second, tile);
  }
  require_room_for_tiles(size() + 1);
  if (first_unused_ == 0) grow();
  const std::int32_t number = first_unused_;
  numbers_.emplace(tile, number);
  first_unused_ = uses_[number];
  uses_[number] = 1;
  tiles_[number] = tile;
  materials_[number] = tile.material;
  for (int line = 0; line < kLinesPerTile; ++line) {
    lines_[number * kLinesPerTile + line] = make_line(tile.rows, line);
  }
  return make_cell(number, tile);
}

void TileTable::retain(std::int32_t cell) {
  if (cell != 0) ++uses_[cell >> kCellNumberShift];
}

void TileTable::release(std::int32_t cell) {
  const std::int32_t number = cell >> kCellNumberShift;
  if (cell == 0 || --uses_[number] != 0) return;
  numbers_.erase(tiles_[number]);
  uses_[number] = first_unused_;
  first_unused_ = number;
}

const Tile& TileTable::tile(std::int32_t cell) const { return tiles_[cell >> kCellNumberShift]; }

std::size_t TileTable::memory_bytes() const {
  constexpr std::size_t kNodeBytes = sizeof(decltype(numbers_)::value_type) + 2 * sizeof(void*);
  return tiles_.capacity() * sizeof(Tile) +
         (lines_.capacity() + materials_.capacity() + uses_.capacity()) * sizeof(std::int32_t) +
         numbers_.size() * kNodeBytes + numbers_.bucket_count() * sizeof(void*);
}

}  // namespace talus::internal
