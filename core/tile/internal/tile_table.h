#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "talus/core/tile/tile.h"

namespace talus::internal {

struct TileHash {
  std::size_t operator()(const Tile& tile) const;
};

/// Throws `Error` if a map cannot hold that many.
void require_room_for_tiles(std::size_t distinct);

/// The distinct tiles of a map, in the columns that grid.h describes. A tile is dropped with its
/// last use, so terrain that is dug away pixel by pixel does not fill the table.
class TileTable {
 public:
  TileTable();

  /// The cell for `tile`, with one use counted. Throws `Error` if the table is full.
  std::int32_t acquire(const Tile& tile);

  /// Count one use of a cell more, or one less. Both accept an empty cell.
  void retain(std::int32_t cell);
  void release(std::int32_t cell);

  const Tile& tile(std::int32_t cell) const;
  const std::uint32_t* lines() const { return lines_.data(); }
  const std::int32_t* materials() const { return materials_.data(); }

  std::size_t size() const { return numbers_.size(); }
  std::size_t memory_bytes() const;

 private:
  void grow();

  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> lines_;
  std::vector<std::int32_t> materials_;
  /// For a tile in use, its cells. For an unused number, the next unused one, or 0.
  std::vector<std::int32_t> uses_;
  std::int32_t first_unused_ = 0;
  std::unordered_map<Tile, std::int32_t, TileHash> numbers_;
};

}  // namespace talus::internal
