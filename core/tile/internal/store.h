#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/internal/access.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/internal/tile_table.h"

namespace talus::internal {

/// What a `TileMap` holds. A compact map is one array, so a lookup is one load. Once its tiles
/// spread too far for that it becomes chunks, allocated where they are used, at one more load.
class TileStore {
 public:
  TileStore();

  /// `box` is inside `kTileWorld`. `tiles` are as `TileTable::acquire` takes them, or none.
  /// Returns a box around the cells that changed.
  CellBox2 fill(const CellBox2& box, std::span<const Tile> tiles, Layers layers);

  void add_switch_line(const SwitchLine& line);
  void clear_switch_lines();
  std::span<const SwitchLine> switch_lines() const { return switch_lines_; }

  TileGrid grid() const;
  const TileTable& table() const { return table_; }
  std::size_t memory_bytes() const;

 private:
  /// The cells, arranged as `TileGrid` describes.
  struct Layout {
    CellBox2 box;
    std::vector<std::int32_t> cells;
    std::vector<std::int32_t> chunks;

    static Layout rows(const CellBox2& box);
    static Layout chunked();

    TileGrid grid() const;
    void allocate_chunks(const CellBox2& wanted);
  };

  void make_room(const CellBox2& box);
  CellBox2 write(const CellBox2& box, std::int32_t cell, Layers layers);
  void tighten_bounds();

  TileTable table_;
  Layout layout_;
  CellBox2 bounds_;
  std::vector<SwitchLine> switch_lines_;
  BoxIndex switch_index_;
  /// The occupied cells in each column and row of the world, from which `bounds_` shrinks.
  std::vector<std::int16_t> column_counts_;
  std::vector<std::int16_t> row_counts_;
};

}  // namespace talus::internal
