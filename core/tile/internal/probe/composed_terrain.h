#pragma once

#include <cstdint>
#include <optional>

#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/internal/platform_store.h"
#include "talus/core/tile/terrain_ref.h"

namespace talus::internal {

/// Presents a map or a host's `TileLookup`, with any platforms where they end the frame, to the
/// rules as a `TileGrid` would. It takes plain numbers only.
///
/// A cell's number is a slot, which holds it until later cells reuse that. An owner's number is its
/// traits, so it lasts.
class ComposedTerrain {
 public:
  explicit ComposedTerrain(TileTerrainRef terrain);

  CellBox2 bounds = kTileWorld;
  const SwitchLine* switch_lines = nullptr;
  BoxIndexView switch_index;

  const PlatformStore* platforms = nullptr;
  /// Leaves out the platforms that move by this, which are parts of one thing.
  std::optional<Cell2> ignored_shift;

  std::int32_t cell(std::int32_t x, std::int32_t y, std::int32_t layer) const;
  std::uint32_t line(std::int32_t cell, std::int32_t index, std::int32_t filter) const;
  std::uint32_t span(std::int32_t cell, std::int32_t first, std::int32_t last,
                     std::int32_t filter) const;
  std::int32_t owner(std::int32_t cell, std::int32_t index, std::int32_t filter,
                     std::uint32_t pixels) const;
  static std::int32_t traits(std::int32_t cell) { return number_of(cell); }

 private:
  /// More than the cells across the widest strip.
  static constexpr int kSlots = 128;

  /// Plain data, so that making the slots costs nothing.
  struct Slot {
    std::int32_t x;
    std::int32_t y;
    std::int32_t layer;
    /// The map's cell; or a lookup's tile as an owner, and its pixels.
    std::int32_t tiles;
    TileRows rows;
    bool has_platforms;
  };

  std::uint32_t span_of_tiles(const Slot& slot, int first, int last, int filter) const;

  /// Calls `visit` with each platform in a cell, and the pixels that it has there.
  template <class Visit>
  void visit_platforms(const Slot& slot, const Visit& visit) const;

  TileGrid grid_;
  TileTerrainRef terrain_;
  mutable Slot slots_[kSlots];
  mutable int newest_ = 0;
};

}  // namespace talus::internal
