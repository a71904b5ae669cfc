#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <utility>

#include "talus/core/function_ref.h"
#include "talus/core/tile/map.h"
#include "talus/core/tile/tile.h"

namespace talus {

namespace internal {
struct Access;
using TileLookupRef = FunctionRef<std::optional<Tile>(int x, int y)>;
}  // namespace internal

/// Terrain that the host keeps itself: the tile in cell (x, y), or nothing. It is asked only about
/// cells in `kTileWorld`, serves both layers, and has no switch lines.
using TileLookup = std::function<std::optional<Tile>(int x, int y)>;

/// The first parameter of the one-item queries: pass a `TileMap`, a `TileLookup`, or any callable
/// like one. It borrows them for the call, and equal tiles give equal results.
class TileTerrainRef {
 public:
  TileTerrainRef(const TileMap& map) : map_(&map) {}

  template <class Callable>
    requires std::constructible_from<internal::TileLookupRef, Callable>
  TileTerrainRef(Callable&& lookup) : lookup_(std::in_place, std::forward<Callable>(lookup)) {}

 private:
  friend struct internal::Access;

  /// Exactly one of the two is not null.
  const TileMap* map() const { return map_; }
  const internal::TileLookupRef* lookup() const { return lookup_ ? &*lookup_ : nullptr; }

  const TileMap* map_ = nullptr;
  std::optional<internal::TileLookupRef> lookup_;
};

}  // namespace talus
