#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/tile/map.h"

namespace talus::test {

/// A sealed room in a map, and its tiles again as a plain array. Cells and points are the map's.
class TileRoom {
 public:
  /// Copies the `cells` of `plan` into `map`, with the first at `corner`, and walls them in. The
  /// wall is from 1 to 16 pixels thick.
  TileRoom(TileMap& map, const TileMap& plan, const CellBox2& cells, const Cell2& corner,
           int wall_thickness);

  /// Those inside the wall.
  const CellBox2& cells() const { return cells_; }

  /// Changes the map and the array. An empty tile clears the cell.
  void set(TileMap& map, const Cell2& cell, const Tile& tile, Layers layers);

  /// The tile that the room started with.
  const Tile& planned(const Cell2& cell, int layer) const { return plan_[index_of(cell, layer)]; }

  bool holds(const Vec2& point) const;

  /// Whether a point that it holds is in a fully solid pixel.
  bool is_solid(const Vec2& point, int layer) const;

  std::uint64_t count_wrong_cells(const TileMap& map) const;

 private:
  int index_of(const Cell2& cell, int layer) const {
    return ((cell.y - cells_.min.y) * cells_.width() + cell.x - cells_.min.x) * kTileLayerCount +
           layer;
  }

  CellBox2 cells_;
  std::vector<Tile> tiles_;
  std::vector<Tile> plan_;
};

/// The cell that a point is in.
Cell2 cell_at(const Vec2& point);

/// `box` with `cells` more on every side.
CellBox2 grown(const CellBox2& box, int cells);

inline Layers only_layer(int layer) { return layer == 0 ? Layers::kLayer0 : Layers::kLayer1; }

template <class Visit>
void for_each_cell(const CellBox2& box, const Visit& visit) {
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int x = box.min.x; x < box.max.x; ++x) visit(Cell2{x, y});
  }
}

}  // namespace talus::test
