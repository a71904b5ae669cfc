#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/tile.h"

namespace talus::internal {

struct TileHash {
  std::size_t operator()(const Tile& tile) const;
};

/// Throws `Error` if a map cannot hold that many.
void require_room_for_tiles(std::size_t distinct);

/// Tiles as a cell holds them, so that equal pixels give equal cells: the later has each pixel,
/// those that are alike are joined, and the fullest is first. Throws `Error` for one that is not
/// valid.
std::vector<Tile> as_one_cell(std::span<const Tile> tiles);

/// The distinct tiles of a map, and its lists of tiles, in the columns that grid.h describes. An
/// entry is dropped with its last use, so terrain that is dug away pixel by pixel does not fill the
/// table.
class TileTable {
 public:
  TileTable();

  /// The cell for one or more tiles from `as_one_cell`, with one use counted. Throws `Error`
  /// if the table is full.
  std::int32_t acquire(std::span<const Tile> tiles);

  /// Count one use of a cell more, or one less. Both accept an empty cell.
  void retain(std::int32_t cell);
  void release(std::int32_t cell);

  /// Calls `visit` with each tile of a cell.
  template <class Visit>
  void for_each_tile(std::int32_t cell, const Visit& visit) const {
    for (; cell != 0; cell = rest_of(cell)) {
      visit(tiles_[number_of(head_of(cell) != 0 ? head_of(cell) : cell)]);
    }
  }

  /// Points a grid at the columns.
  void lend_to(TileGrid& grid) const;

  std::size_t size() const { return tile_cells_.size() + list_cells_.size(); }
  std::size_t memory_bytes() const;

 private:
  std::int32_t head_of(std::int32_t cell) const {
    return gather(links_.data(), 2 * number_of(cell));
  }
  std::int32_t rest_of(std::int32_t cell) const {
    return gather(links_.data(), 2 * number_of(cell) + 1);
  }

  std::int32_t acquire_tile(const Tile& tile);
  /// Takes over one use of each.
  std::int32_t acquire_list(std::int32_t head, std::int32_t rest);
  std::int32_t add_entry(const Tile& tile, std::int32_t head, std::int32_t rest);
  void grow();

  /// For a list, only the rows count.
  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> lines_;
  std::vector<std::uint32_t> spans_;
  std::vector<std::int32_t> traits_;
  std::vector<std::int32_t> links_;
  /// For an entry in use, the cells and lists that have it. Otherwise, the next unused one, or 0.
  std::vector<std::int32_t> uses_;
  std::int32_t first_unused_ = 0;
  std::unordered_map<Tile, std::int32_t, TileHash> tile_cells_;
  /// By their two links.
  std::unordered_map<std::uint64_t, std::int32_t> list_cells_;
};

}  // namespace talus::internal
