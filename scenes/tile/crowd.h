#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/map.h"
#include "talus/simd/isa.h"

namespace talus {

struct TileCrowdOptions {
  std::size_t bodies = 100'000;
  std::uint64_t seed = 1;
  /// Discs, of radius 8 to 16 pixels, dug out of the surface before each step.
  int craters = 0;
};

/// Bodies that are dropped on a tile map and roam it: they run, roll, jump and turn now and then.
/// One that leaves the map, or is stuck, is dropped on again.
///
/// A body's id is its index, and its choices depend only on the seed, that id and the step. The
/// work runs on the caller's oneTBB arena, with one result for every thread count and instruction
/// set. A crowd and its map are for one calling thread at a time.
class TileCrowd {
 public:
  /// `map` must outlive the crowd. Throws `Error` if it has no floor with room to stand on, or an
  /// option is out of range.
  explicit TileCrowd(TileMap& map, const TileCrowdOptions& options = {},
                     const BatchOptions& batch = {});

  /// Advances one frame.
  void step();

  const TileBodies& bodies() const { return bodies_; }

  /// The sum of a hash of each body's id, position and velocity, so it does not depend on order.
  std::uint64_t checksum() const;

  /// How many bodies have their centre in a fully solid pixel.
  std::size_t count_inside_solid() const;

 private:
  /// The centre of a body that stands on a floor that the map had at the start.
  struct Spot {
    Vec2 at;
    std::uint8_t layer;
  };

  void find_spots();
  void dig_craters();
  void drop(std::size_t id);
  void choose_buttons(std::size_t id);
  void steer(std::size_t begin, std::size_t end);

  TileMap* map_;
  TileCrowdOptions options_;
  BatchOptions batch_;
  std::vector<Spot> spots_;
  std::uint64_t steps_ = 0;
  TileBodies bodies_;
};

}  // namespace talus
