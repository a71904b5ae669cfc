// Recast and DetourCrowd, as a shared library that tools/compare_extra builds.
#pragma once

#include <array>
#include <span>

namespace talus::bench {

/// For people 0.6 wide and 1.8 tall, who climb 1.1 and walk at 1.4 a second.
class RecastWorld {
 public:
  using Place = std::array<float, 3>;

  /// A tile is 32 cells of 0.25, and needs the triangles within `kBorder` of it too.
  static constexpr int kTileEdge = 8;
  static constexpr int kBorder = 2;

  virtual ~RecastWorld() = default;

  /// Builds or rebuilds a tile, from three corners a triangle. Returns how many polygons it has.
  virtual int set_tile(int x, int z, std::span<const Place> corners) = 0;

  virtual void add_walker(const Place& at, const Place& goal) = 0;
  virtual void step(float dt) = 0;
  virtual Place position_of(int walker) = 0;
};

extern "C" RecastWorld* make_recast_world(int walkers);

}  // namespace talus::bench
