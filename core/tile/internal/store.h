#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/internal/access.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/internal/shared_chunks.h"
#include "talus/core/tile/internal/tile_table.h"

namespace talus::internal {

/// What a `TileMap` holds. A compact map is one array, so a lookup is one load. Once its tiles
/// spread too far for that it becomes chunks, allocated where they are used, at one more load.
class TileStore {
 public:
  TileStore();
  /// The two share their chunks, if they have any. The copy is not frozen.
  TileStore(const TileStore& other);
  void stop_sharing();

  /// Several maps may hold a store that is frozen, and none changes it.
  void freeze() const { frozen_ = true; }
  bool is_frozen() const { return frozen_; }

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
    std::optional<SharedChunks> chunks;

    static Layout rows(const CellBox2& box);

    TileGrid grid() const;
    /// As in `SharedChunks`.
    void change(const CellBox2& wanted, bool fills, FunctionRef<void(std::int32_t*)> work);
  };

  void make_room(const CellBox2& box);
  CellBox2 write(std::int32_t* cells, const CellBox2& box, std::int32_t cell, Layers layers);
  void tighten_bounds();

  TileTable table_;
  Layout layout_;
  CellBox2 bounds_;
  std::vector<SwitchLine> switch_lines_;
  BoxIndex switch_index_;
  /// The occupied cells in each column and row of the world, from which `bounds_` shrinks.
  std::vector<std::int16_t> column_counts_;
  std::vector<std::int16_t> row_counts_;
  mutable std::atomic<bool> frozen_ = false;
};

}  // namespace talus::internal
