#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/tile/bodies.h"
#include "talus/core/tile/internal/body_columns.h"
#include "talus/core/tile/map.h"
#include "talus/simd/isa.h"
#include "talus/simulation/crowd.h"

namespace talus::internal {

struct TileCrowdOptions {
  /// The size of the whole crowd, however many processes hold it.
  std::size_t bodies = 100'000;
  std::uint64_t seed = 1;
  /// Discs, of radius 8 to 16 pixels, dug out of the surface before each step.
  int craters = 0;
};

/// All that a `TileCrowd` carries from step to step. With the map, it decides what follows.
struct TileCrowdState {
  /// The centre of a body that stands on a floor that the map had at the start.
  struct Spawn {
    Vec2 at;
    std::uint8_t layer = 0;
  };

  TileCrowdOptions options;
  /// The steps taken so far.
  std::uint64_t steps = 0;
  /// Where bodies are spawned and craters are aimed.
  std::vector<Spawn> spawns;

  /// The rest has a value for each body held. The ids are distinct, and in any order.
  std::vector<BodyId> ids;
  /// Their `buttons` and `events` are part of the state.
  TileBodies bodies{0};
};

/// Visits each `std::vector` that has a value for each body, always in the same order.
void for_each_column(MaybeConst<TileCrowdState> auto& state, auto&& visit) {
  visit(state.ids);
  for_each_column(state.bodies, visit);
}

/// Bodies that are spawned on a tile map and roam it: they run, roll, jump and turn now and then.
/// One that leaves the map, or is stuck, respawns.
///
/// Its members mean what those of `VoxelCrowd` do, with x and y in pixels for x and z. A crowd and
/// its map are for one calling thread at a time, and the map must outlive the crowd.
class TileCrowd {
 public:
  using Terrain = TileMap;
  using Options = TileCrowdOptions;
  using State = TileCrowdState;

  /// A disc of pixels to clear, on both layers.
  struct Crater {
    Cell2 centre;
    int radius = 0;
  };

  /// Throws `Error` if the map has no floor with room to stand on, or an option is out of range.
  explicit TileCrowd(Terrain& map, const Options& options = {}, const BatchOptions& batch = {});
  TileCrowd(Terrain& map, const Options& options, const Shard& shard,
            FunctionRef<void(State&)> migrate, const BatchOptions& batch = {});
  static TileCrowd resume(Terrain& map, State state, const BatchOptions& batch = {});

  /// Advances one frame.
  void step();
  std::vector<Crater> aim_craters(FunctionRef<bool(double, double)> is_mine);
  void step(std::span<const Crater> craters);

  State& state() { return state_; }
  const State& state() const { return state_; }
  const TileBodies& bodies() const { return state_.bodies; }

  std::uint64_t checksum() const;

  /// How many bodies have their centre in a fully solid pixel.
  std::size_t count_inside_solid() const;

 private:
  TileCrowd(const BatchOptions& batch, Terrain& map, State state);

  void find_spawns();
  std::vector<Crater> aim(FunctionRef<bool(double, double)> is_mine) const;
  void spawn(std::size_t index);
  void choose_buttons(std::size_t index);
  void steer(std::size_t begin, std::size_t end);

  Terrain* map_;
  BatchOptions batch_;
  State state_;
};

}  // namespace talus::internal
