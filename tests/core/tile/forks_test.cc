#include <map>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/tile/map.h"
#include "talus/tests/support/random.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using test::slab;

/// The height of the slab in each cell.
using Heights = std::map<std::pair<int, int>, int>;

Heights heights_of(const TileMap& map) {
  Heights heights;
  map.visit_tiles([&](const Cell2& cell, const Tile& tile, Layers /*layers*/) {
    heights[{cell.x, cell.y}] = tile.height_array()[0];
  });
  return heights;
}

struct Mirrored {
  TileMap map;
  Heights heights;
};

void edit(test::Random& random, int reach, Mirrored& one) {
  const auto near = [&] { return random.integer(-1, 1) * reach + random.integer(-5, 5); };
  const Cell2 low = {near(), near()};
  const CellBox2 box = {low, {low.x + random.integer(1, 6), low.y + random.integer(1, 6)}};
  const int height = random.chance(0.3) ? 0 : random.integer(1, 16);
  one.map.fill_box(box, slab(height));
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int x = box.min.x; x < box.max.x; ++x) {
      one.heights.erase({x, y});
      if (height != 0) one.heights[{x, y}] = height;
    }
  }
}

TEST(TileForks, RandomForksEditsRestoresAndDropsAgreeWithPlainMaps) {
  for (const int reach : {10, 320}) {
    test::Random random(reach);
    std::vector<Mirrored> maps(5);
    std::vector<std::pair<TileSnapshot, Heights>> snapshots(4, {TileMap().snapshot(), {}});
    for (int round = 0; round < 400; ++round) {
      Mirrored& one = maps[random.integer(0, 4)];
      const Mirrored& other = maps[random.integer(0, 4)];
      auto& [snapshot, heights] = snapshots[random.integer(0, 3)];
      const int action = random.integer(0, 9);
      if (action == 0) {
        one = {other.map.fork(), other.heights};
      } else if (action == 1) {
        one = {TileMap(other.map), other.heights};
      } else if (action == 2) {
        snapshot = one.map.snapshot();
        heights = one.heights;
      } else if (action == 3) {
        one.map.restore(*snapshot);
        one.heights = heights;
      } else {
        edit(random, reach, one);
      }
      ASSERT_EQ(heights_of(one.map), one.heights);
      ASSERT_EQ(heights_of(other.map), other.heights);
      ASSERT_EQ(heights_of(*snapshot), heights);
    }
  }
}

TEST(TileForks, SwitchLinesAreRestored) {
  TileMap map;
  const TileSnapshot bare = map.snapshot();
  map.add_switch_line({{0, 0}, {0, 32}});
  const TileSnapshot lined = map.snapshot();
  map.restore(*bare);
  EXPECT_TRUE(map.switch_lines().empty());
  EXPECT_EQ(lined->switch_lines().size(), 1);
}

TEST(TileForks, AnEditedForkOfALargeMapAddsOneChunk) {
  TileMap map;
  map.fill_box({{0, 0}, {1024, 1024}}, slab(3));
  const std::size_t bytes = map.memory_bytes();
  for (int round = 0; round < 50; ++round) {
    TileMap fork = map.fork();
    fork.clear_box({{round * 20, 0}, {round * 20 + 1, 1}});
    ASSERT_LE(fork.memory_bytes(), bytes + 8192);
  }
}

}  // namespace
}  // namespace talus
