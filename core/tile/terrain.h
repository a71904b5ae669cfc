#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include "talus/core/function_ref.h"
#include "talus/core/tile/map.h"
#include "talus/core/tile/tile.h"

namespace talus {

/// Terrain that the host keeps itself: the tile in cell (x, y), or nothing. It is asked only about
/// cells in `kTileWorld`, serves both layers, and has no switch lines.
using TileLookup = FunctionRef<std::optional<Tile>(int x, int y)>;

/// The first parameter of the one-item queries: pass a `TileMap`, or any callable that makes a
/// `TileLookup`. It borrows either, and equal tiles give equal results.
class TileTerrain {
 public:
  TileTerrain(const TileMap& map) : map_(&map) {}

  template <class Callable>
    requires std::constructible_from<TileLookup, Callable>
  TileTerrain(Callable&& lookup) : lookup_(std::in_place, std::forward<Callable>(lookup)) {}

  /// Exactly one of the two is not null.
  const TileMap* map() const { return map_; }
  const TileLookup* lookup() const { return lookup_ ? &*lookup_ : nullptr; }

 private:
  const TileMap* map_ = nullptr;
  std::optional<TileLookup> lookup_;
};

}  // namespace talus
