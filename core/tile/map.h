#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/flags.h"
#include "talus/core/function_ref.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/tile.h"

namespace talus {

namespace internal {
struct Access;
class TileStore;
}  // namespace internal

/// A map has this many collision layers, numbered from 0. A body meets only the one it is on.
inline constexpr int kTileLayerCount = 2;

/// The collision layers that an edit changes.
enum class Layers : std::uint8_t { kNone = 0, kLayer0 = 1, kLayer1 = 2, kAll = 3 };

/// A horizontal or vertical segment, in pixels. A body whose centre crosses it takes the layer of
/// the side that it enters: that is how a loop is entered on one layer and left on the other.
struct SwitchLine {
  Vec2 from;
  Vec2 to;
  /// The layer to the left, or above.
  std::uint8_t before = 0;
  /// The layer to the right, or below. The line itself counts as this side.
  std::uint8_t after = 1;
  /// Bodies in the air keep their layer.
  bool grounded_only = false;

  friend bool operator==(const SwitchLine&, const SwitchLine&) = default;
};

class TileMap;

/// A map that never changes. Pass `*snapshot` to any query.
using TileSnapshot = std::shared_ptr<const TileMap>;

/// Tile terrain: two layers of cells over a table of distinct tiles, and the switch lines.
///
/// Memory follows the area that has been used. The next query sees an edit; nothing is rebuilt. One
/// that is refused throws `Error` and changes nothing. Each edit of tiles returns a box around the
/// cells it changed, empty if it changed none.
///
/// Any number of threads may make `const` calls at once. Other calls need the map to themselves.
class TileMap {
 public:
  /// The most distinct tiles that a map holds at one time. A distinct cell of n tiles adds n - 1.
  static constexpr std::size_t kMaxDistinctTiles = 500'000;

  /// A map of air.
  TileMap();
  TileMap(const TileMap& other);
  TileMap(TileMap&& other) noexcept;
  TileMap& operator=(const TileMap& other);
  TileMap& operator=(TileMap&& other) noexcept;
  ~TileMap();

  /// The map as it is now. Any threads may query it, with no locks, whatever becomes of this one.
  TileSnapshot snapshot() const;

  /// These copy nothing. Afterwards, each map's first edit copies its table of distinct tiles, and
  /// its cells if it is small. Large maps go on sharing the cells that neither has changed.
  TileMap fork() const;
  void restore(const TileMap& snapshot);

  /// Replaces the tile in a cell, or in a box of cells, which must be inside `kTileWorld`. A tile
  /// with no pixels clears them. One that `joins` is refused for a box of more than one cell.
  CellBox2 set(const Cell2& cell, const Tile& tile, Layers layers = Layers::kAll);
  CellBox2 fill_box(const CellBox2& box, const Tile& tile, Layers layers = Layers::kAll);

  /// Replaces a cell's tiles with several, so that its pixels can differ in solidity, material and
  /// angle. Where they overlap, the later one has the pixel.
  CellBox2 set_tiles(const Cell2& cell, std::span<const Tile> tiles, Layers layers = Layers::kAll);

  /// Removes the tiles in any box.
  CellBox2 clear_box(const CellBox2& box, Layers layers = Layers::kAll);

  /// Refuses a line that is slanted or has no length, and a layer other than 0 or 1.
  void add_switch_line(const SwitchLine& line);
  void clear_switch_lines();

  /// In the order that they were added. Adding or clearing lines ends the span's life, and so does
  /// `restore`, or the first edit after a snapshot or fork.
  std::span<const SwitchLine> switch_lines() const;

  /// A cell's tiles, fullest solidity first; none outside the world. Throws `Error` unless `layer`
  /// is 0 or 1.
  std::vector<Tile> tiles_at(const Cell2& cell, int layer = 0) const;

  /// The same as one tile: the pixels of the fullest solidity, and the rest from its largest tile.
  std::optional<Tile> tile_at(const Cell2& cell, int layer = 0) const;

  /// Visits every tile, row by row from the top left. A cell whose layers differ is visited for
  /// each. In a cell of several tiles, each after the first `joins`. Passing the visits to `set`,
  /// and copying the switch lines, gives an equal map. `visit` must make only `const` calls.
  void visit_tiles(FunctionRef<void(const Cell2&, const Tile&, Layers)> visit) const;

  /// The smallest box of cells around the tiles; empty if there are none.
  CellBox2 tile_bounds() const;

  /// The smallest box of pixels around those that are solid, in any way, on either layer; and how
  /// many such pixels there are. Both walk the map.
  CellBox2 solid_bounds() const;
  std::uint64_t solid_count() const;

  std::size_t distinct_tile_count() const;

  /// The bytes held.
  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  explicit TileMap(std::shared_ptr<internal::TileStore> store);

  /// The store, once it is this map's alone.
  internal::TileStore& own();

  std::shared_ptr<internal::TileStore> store_;
};

}  // namespace talus
