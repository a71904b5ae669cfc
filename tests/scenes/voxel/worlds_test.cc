#include "talus/scenes/voxel/worlds.h"

#include <cmath>

#include <gtest/gtest.h>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/queries.h"

namespace talus::test {
namespace {

TEST(Worlds, EndlessGoesOnFromTheHillsToTheEdgesWithNoCliffs) {
  const VoxelTerrainCollider hills(make_hills());
  VoxelTerrainCollider endless(make_endless());
  const auto look_down = [](auto& terrain, double x, double z) {
    return cast_ray(terrain, {{x, 200, z}, {0, -200, 0}});
  };
  for (int x = -256; x < 256; ++x)
    ASSERT_EQ(look_down(endless, x, x / 2.0), look_down(hills, x, x / 2.0));
  for (const double start : {-131'072.0, -500.0, 130'672.0}) {
    int cliffs = 0;  // Only where a cave breaks through.
    for (int step = 0; step < 399; ++step) {
      const double at = start + step;
      const std::optional<Hit> here = look_down(endless, at, at);
      const std::optional<Hit> next = look_down(endless, at + 1, at + 1);
      ASSERT_TRUE(here && next) << at;
      cliffs += std::abs(here->point.y - next->point.y) > 4 ? 1 : 0;
    }
    EXPECT_LT(cliffs, 8) << start;
  }
}

// The benchmarks' figures are comparable only while these stay as they are.
TEST(Worlds, HillsAreTheSameEverywhere) {
  const VoxelTerrainCollider hills(make_hills());
  EXPECT_EQ(hills.octree().solid_count(), 15'152'983);
  EXPECT_EQ(hills.exposed_area(), 1'483'002);
  EXPECT_EQ(hills.octree().solid_bounds(), (CellBox{{-256, 0, -256}, {256, 98, 256}}));
}

TEST(Worlds, TheScanAndTheChapelAreTheSameEverywhere) {
  EXPECT_EQ(VoxelTerrainCollider(make_scanned()).exposed_area(), 80'762);
  EXPECT_EQ(VoxelTerrainCollider(make_chapel()).exposed_area(), 70'044);
}

TEST(Worlds, TheBuildingIsTheSameEverywhere) {
  const VoxelTerrainCollider building(make_building());
  EXPECT_EQ(building.octree().solid_count(), 19'119);
  EXPECT_EQ(building.exposed_area(), 22'676);
}

}  // namespace
}  // namespace talus::test
