#include "talus/simulation/tile/crowd.h"

#include <set>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/scenes/tile/worlds.h"
#include "talus/tests/simulation/crowds.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using internal::TileCrowd;
using internal::TileCrowdOptions;
using internal::TileCrowdState;

TileCrowd crowd_after(int steps, TileMap& map, const TileCrowdOptions& options,
                      const BatchOptions& batch = {}) {
  TileCrowd crowd(map, options, batch);
  for (int step = 0; step < steps; ++step) crowd.step();
  return crowd;
}

TEST(TileCrowd, MeetsEveryKindOfSurfaceOnLoopsAndNeverEntersOne) {
  TileMap map = make_loops();
  TileCrowd crowd(map, {.bodies = 1000});
  const TileBodies& bodies = crowd.bodies();
  TileEvents events = TileEvents::kNone;
  std::set<int> materials;
  for (int step = 0; step < 300; ++step) {
    crowd.step();
    for (const TileEvents happened : bodies.events) events = events | happened;
    materials.insert(bodies.ground_material.begin(), bodies.ground_material.end());
    ASSERT_EQ(crowd.count_inside_solid(), 0);
  }
  EXPECT_EQ(materials, (std::set{0, 1, 2, 3}));
  EXPECT_TRUE(has(events, TileEvents::kWall) && has(events, TileEvents::kCeiling));
  EXPECT_FALSE(has(events, TileEvents::kStuck | TileEvents::kInvalid));

  map.fill_box({{-100, -100}, {300, 100}}, Tile::full());
  EXPECT_EQ(crowd.count_inside_solid(), 1000);
}

TEST(TileCrowd, HasOneChecksumOnEveryInstructionSetAndThreadCount) {
  const TileMap loops = make_loops();
  std::set<std::uint64_t> checksums;
  for (const Isa isa : supported_isas()) {
    for (const int threads : {1, 2}) {
      tbb::task_arena(threads).execute([&] {
        TileMap map = loops;
        checksums.insert(crowd_after(60, map, {.bodies = 2500, .craters = 1}, {isa}).checksum());
        EXPECT_LT(map.solid_count(), loops.solid_count());
      });
    }
  }
  EXPECT_EQ(checksums.size(), 1);
}

TEST(TileCrowd, ABodysPathDependsOnTheSeedAndNotOnTheCrowdsSize) {
  TileMap map = make_loops();
  const PhysicsState body = crowd_after(100, map, {.bodies = 8}).bodies()[7];
  EXPECT_EQ(crowd_after(100, map, {.bodies = 500}).bodies()[7], body);
  EXPECT_NE(crowd_after(100, map, {.bodies = 8, .seed = 2}).bodies()[7], body);
}

TEST(TileCrowd, BodiesThatFallOffComeBack) {
  TileMap map;
  map.set({0, 0}, Tile::full());
  const TileCrowd crowd = crowd_after(500, map, {.bodies = 100});
  for (const float y : crowd.bodies().position.y) EXPECT_LT(y, 80);
}

TEST(TileCrowd, ShardsInAnyOrderAddUpToTheWhole) {
  test::expect_shards_to_add_up<TileCrowd>(make_loops, {.bodies = 1000, .craters = 3});
}

TEST(TileCrowd, ResumesFromItsState) {
  test::expect_to_resume<TileCrowd>(make_loops, {.bodies = 300, .craters = 2});
}

TEST(TileCrowd, RefusesAnUnsoundState) {
  test::expect_unsound_states_to_be_refused<TileCrowd>(
      make_loops(), [](TileCrowdState::Spawn& place) { place.layer = 2; });
}

TEST(TileCrowd, NeedsAFloor) {
  TileMap map;
  map.set({0, 0}, Tile::full({.solidity = Solidity::kLrbOnly}));
  EXPECT_THROW(TileCrowd{map}, Error);
}

}  // namespace
}  // namespace talus
