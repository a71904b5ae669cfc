// A body is the same person on voxels of any size.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "talus/scenes/voxel/worlds.h"
#include "talus/simulation/voxel/crowd.h"

namespace talus::test {
namespace {

using internal::VoxelCrowd;

class CrowdOnVoxels : public ::testing::TestWithParam<double> {
 protected:
  static double voxel() { return GetParam(); }

  /// The cells that cover a length in metres.
  static int cells(double metres) { return static_cast<int>(std::ceil(metres / voxel() - 1e-9)); }

  /// A floor at y = 0, which reaches 12 m from the origin.
  static VoxelTerrainCollider make_floor() {
    VoxelOctree octree;
    octree.fill_box({{-cells(12), -1, -cells(12)}, {cells(12), 0, cells(12)}}, 1);
    return VoxelTerrainCollider(std::move(octree), {.voxel_size = voxel()});
  }

  /// Puts the only body, with its feet at `feet`, on its way along +x for the next 127 steps.
  static void send_off(VoxelCrowd& crowd, const Point& feet) {
    VoxelCrowd::State& state = crowd.state();
    state.bodies.set(0, {.position = feet + Point{0, 0.9F, 0}});
    state.wish_x[0] = 4.3F;
    state.wish_z[0] = 0;
  }

  static double feet_of(const VoxelCrowd& crowd) { return crowd.bodies().position.y[0] - 0.9F; }
};

TEST_P(CrowdOnVoxels, IsDroppedFromTwoMetresAndWalksAtItsPace) {
  VoxelTerrainCollider terrain = make_floor();
  VoxelCrowd crowd(terrain, {.bodies = 1});
  EXPECT_NEAR(feet_of(crowd), 2, 1e-3);
  const Point start = crowd.bodies().position[0];
  for (int step = 0; step < 30; ++step) crowd.step();
  const Point moved = crowd.bodies().position[0] - start;
  EXPECT_NEAR(std::hypot(moved.x, moved.z), 4.3 / 2, 1e-3);
  EXPECT_NEAR(crowd.bodies().velocity.y[0], -9.81 / 2, 1e-3);
}

TEST_P(CrowdOnVoxels, JumpsTwoAndAHalfMetresAtAWall) {
  VoxelTerrainCollider terrain = make_floor();
  VoxelCrowd crowd(terrain, {.bodies = 1});
  terrain.fill_box({{0, 0, -cells(2)}, {cells(1), cells(4), cells(2)}}, 1);
  send_off(crowd, {-0.5, 0, 0});
  double highest = 0;
  for (int step = 0; step < 80; ++step) {
    crowd.step();
    highest = std::max(highest, feet_of(crowd));
  }
  EXPECT_NEAR(highest, 2.45, 0.06);
}

TEST_P(CrowdOnVoxels, WalksOverAKerbAndKeepsItsFeetIfThatIsLow) {
  VoxelTerrainCollider terrain = make_floor();
  VoxelCrowd crowd(terrain, {.bodies = 1});
  terrain.fill_box({{0, 0, -cells(2)}, {cells(1), cells(0.2), cells(2)}}, 1);
  send_off(crowd, {-1, 0, 0});
  bool blocked = false;
  bool airborne = false;
  for (int step = 0; step < 60; ++step) {
    crowd.step();
    blocked |= has(crowd.bodies().flags[0], MoveFlags::kWall);
    airborne |= !has(crowd.bodies().flags[0], MoveFlags::kGrounded);
  }
  EXPECT_EQ(blocked, voxel() > 1);
  EXPECT_EQ(airborne, voxel() >= 0.5);
}

TEST_P(CrowdOnVoxels, RespawnsFourMetresBelowTheTerrain) {
  VoxelTerrainCollider terrain = make_floor();
  VoxelCrowd crowd(terrain, {.bodies = 1});
  for (const double depth : {3.9, 4.1}) {
    send_off(crowd, {1000, -voxel() - depth - 0.9, 0});
    crowd.step();
    EXPECT_EQ(feet_of(crowd) > 0, depth > 4);
  }
}

TEST_P(CrowdOnVoxels, StaysOutOfSolidWhileCratersDigTheSameCells) {
  VoxelTerrainCollider unit(make_building());
  VoxelTerrainCollider scaled(make_building(), {.voxel_size = voxel()});
  VoxelCrowd nobody(unit, {.bodies = 0, .craters = 1});
  VoxelCrowd crowd(scaled, {.bodies = 100, .craters = 1});
  for (int step = 0; step < 120; ++step) {
    nobody.step();
    crowd.step();
    ASSERT_EQ(crowd.count_inside_solid(), 0) << step;
  }
  // Rounding may decide a cell on a crater's rim.
  EXPECT_NEAR(scaled.octree().solid_count(), unit.octree().solid_count(), 20);
  EXPECT_LT(unit.octree().solid_count(), make_building().solid_count() - 1000);
}

INSTANTIATE_TEST_SUITE_P(, CrowdOnVoxels, ::testing::Values(0.05, 0.1, 0.25, 0.5, 1, 2, 10));

}  // namespace
}  // namespace talus::test
