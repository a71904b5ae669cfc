// What a single move does, for each kind of shape.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <gtest/gtest.h>

#include "talus/tests/support/every_form.h"

namespace talus::test {
namespace {

using enum MoveFlags;

constexpr MoveOptions kClimber = {.step_height = 1.1F};
constexpr CellBox kCliff = {{5, 0, -40}, {9, 2, 40}};
constexpr CellBox kStep = {{5, 0, -40}, {9, 1, 40}};

/// The parameter picks a box, sphere or capsule, 0.6 wide.
class Move : public ::testing::TestWithParam<int> {
 protected:
  static Shape shape() {
    return std::array<Shape, 3>{Box{{0.3F, 0.9F, 0.3F}}, Sphere{0.3F}, Capsule{0.3F, 0.6F}}.at(
        GetParam());
  }

  static double half_height() { return shape().half_extents.y + shape().radius; }

  /// Its centre when its feet are at a point.
  static Point feet(double x, double y, double z) { return {x, y + half_height(), z}; }

  static ::testing::AssertionResult ends(const MoveResult& result, const Point& position,
                                         MoveFlags flags) {
    if (result.flags != flags) {
      return ::testing::AssertionFailure()
             << "flags " << static_cast<int>(result.flags) << " at " << result.position;
    }
    return near(result.position, position, 1e-4);
  }
};

INSTANTIATE_TEST_SUITE_P(Shapes, Move, ::testing::Range(0, 3), [](const auto& instance) {
  return std::string(std::array{"box", "sphere", "capsule"}.at(instance.param));
});

TEST_P(Move, SlidesAcrossSeams) {
  const auto terrain = terrain_of({kFloor});
  EXPECT_TRUE(
      ends(move(terrain, shape(), feet(-35.5, 0, 0), {70, -0.1F, 0}), feet(34.5, 0, 0), kGrounded));
  EXPECT_TRUE(
      ends(move(terrain, shape(), feet(-5.5, 2, 0), {9, -5, 9}), feet(3.5, 0, 9), kGrounded));
}

TEST_P(Move, SlidesAlongAWallAndStopsInACorner) {
  VoxelTerrainCollider terrain = terrain_of({kFloor, kCliff});
  EXPECT_TRUE(
      ends(move(terrain, shape(), feet(0, 0, 0), {10, 0, 4}), feet(4.7, 0, 4), kGrounded | kWall));
  terrain.fill_box({{-9, 0, 5}, {9, 2, 6}}, 1);
  EXPECT_TRUE(ends(move(terrain, shape(), feet(0, 0, 0), {10, 0, 8}), feet(4.7, 0, 4.7),
                   kGrounded | kWall));
  EXPECT_TRUE(ends(move(terrain, shape(), feet(0, 1, 0), {1e9, -1e9, 1e9}), feet(4.7, 0, 4.7),
                   kGrounded | kWall));
}

TEST_P(Move, FollowsItsTrueDirectionPastAPillar) {
  // Moving one axis at a time would hit one pillar or the other.
  const auto terrain = terrain_of({{{5, 0, 0}, {6, 9, 1}}, {{0, 0, 5}, {1, 9, 6}}});
  EXPECT_TRUE(ends(move(terrain, shape(), feet(0.5, 1, 0.5), {8, 0, 8}), feet(8.5, 1, 8.5), kNone));
}

TEST_P(Move, ReportsACeilingAndTheGroundsMaterial) {
  VoxelTerrainCollider terrain = terrain_of({kFloor, {{-9, 3, -9}, {9, 4, 9}}});
  terrain.set({2, -1, 0}, 6);
  EXPECT_TRUE(
      ends(move(terrain, shape(), feet(0, 0, 0), {1, 5, 0}), {1, 3 - half_height(), 0}, kCeiling));
  EXPECT_EQ(move(terrain, shape(), feet(0, 0, 0), {2.1F, 0, 0.1F}).ground_material, 6);
  EXPECT_EQ(move(terrain, shape(), feet(0, 0, 0), {1.9F, 0, 0.1F}).ground_material, 1);
  EXPECT_EQ(move(terrain, shape(), feet(0, 0, 0), {2.1F, 0.5F, 0.1F}).ground_material, kAir);
}

TEST_P(Move, ClimbsAStepButNotAWall) {
  const Point from = feet(4, 0, 0.5);
  const Vec3 motion = {2, -0.1F, 0};
  EXPECT_TRUE(ends(move(terrain_of({kFloor, kStep}), shape(), from, motion, kClimber),
                   feet(6, 1, 0.5), kGrounded));
  EXPECT_TRUE(ends(move(terrain_of({kFloor, kStep}), shape(), from, motion, {.step_height = 1}),
                   feet(6, 1, 0.5), kGrounded));
  EXPECT_TRUE(ends(move(terrain_of({kFloor, kStep}), shape(), from, motion, {.step_height = 0.9F}),
                   feet(4.7, 0, 0.5), kGrounded | kWall));
  EXPECT_TRUE(ends(move(terrain_of({kFloor, kCliff}), shape(), from, motion, kClimber),
                   feet(4.7, 0, 0.5), kGrounded | kWall));
}

TEST_P(Move, DoesNotClimbFromTheAir) {
  const auto terrain = terrain_of({kFloor, kCliff});
  EXPECT_TRUE(ends(move(terrain, shape(), feet(4, 1.2, 0.5), {2, 0, 0}, kClimber),
                   feet(4.7, 1.2, 0.5), kWall));
}

TEST_P(Move, DoesNotStepIntoACeilingAtAnyHeight) {
  const int room = static_cast<int>(std::ceil(2 * half_height()));
  for (const int level : {0, -1, -70, 30'000}) {
    const auto terrain = terrain_of({{{-40, level - 1, -40}, {40, level, 40}},
                                     {{5, level, -40}, {9, level + 1, 40}},
                                     {{-9, level + room, -9}, {5, level + room + 1, 9}}});
    EXPECT_TRUE(ends(move(terrain, shape(), feet(4, level, 0.5), {2, -0.1F, 0}, kClimber),
                     feet(4.7, level, 0.5), kGrounded | kWall));
  }
}

TEST_P(Move, ClimbsUnderALintelThatAFullStepWouldHit) {
  const auto terrain = terrain_of({kFloor, kStep, {{5, 3, -9}, {9, 9, 9}}});
  EXPECT_TRUE(ends(move(terrain, shape(), feet(4, 0, 0.5), {2, 0, 0}, {.step_height = 2.9F}),
                   feet(6, 1, 0.5), kGrounded));
}

TEST_P(Move, ClimbsWhilePressedAgainstAWall) {
  const auto terrain = terrain_of({kFloor, kStep, {{-9, 0, 1}, {9, 5, 2}}});
  EXPECT_TRUE(ends(move(terrain, shape(), feet(4, 0, 0.7), {2, -0.1F, 1}, kClimber),
                   feet(6, 1, 0.7), kGrounded | kWall));
}

TEST_P(Move, ClimbsAWholeStairInOneMoveAndComesDownBehindAKerb) {
  VoxelTerrainCollider terrain = terrain_of({kFloor, {{-20, 0, -9}, {-19, 1, 9}}});
  for (int x = 0; x < 8; ++x) terrain.fill_box({{x, 0, -9}, {30, x + 1, 9}}, 1);
  EXPECT_TRUE(ends(move(terrain, shape(), feet(-1, 0, 0), {11, -0.1F, 2}, kClimber), feet(10, 8, 2),
                   kGrounded));
  EXPECT_TRUE(ends(move(terrain, shape(), feet(-22, 0, 0), {5, -0.1F, 0}, kClimber),
                   feet(-17, 0, 0), kGrounded));
}

TEST_P(Move, SnapsDownOnlyWhenAskedAndOnlySoFar) {
  const auto terrain = terrain_of({kFloor, kCliff});
  const Point from = feet(8, 2, 0);
  EXPECT_TRUE(ends(move(terrain, shape(), from, {2, 0, 0}), feet(10, 2, 0), kNone));
  EXPECT_TRUE(ends(move(terrain, shape(), from, {2, 0, 0}, {.snap_distance = 1.9F}), feet(10, 2, 0),
                   kNone));
  EXPECT_TRUE(ends(move(terrain, shape(), from, {2, 0, 0}, {.snap_distance = 2}), feet(10, 0, 0),
                   kGrounded));
  EXPECT_TRUE(ends(move(terrain, shape(), from, {2, 0.1F, 0}, {.snap_distance = 50}),
                   feet(10, 2.1, 0), kNone));
}

TEST_P(Move, LeavesWhatBuriedItByTheShortestWay) {
  const auto terrain = terrain_of({{{-9, -9, -9}, {9, 0, 9}}});
  EXPECT_TRUE(ends(move(terrain, shape(), feet(0.5, -0.01, 0), {}), feet(0.5, 0, 0), kGrounded));
  EXPECT_TRUE(
      ends(move(terrain, shape(), feet(0.5, -1.9, 0), {1, 0, 0}), feet(1.5, 0, 0), kGrounded));
  EXPECT_TRUE(ends(move(terrain, shape(), feet(8.5, -4, 0), {}), feet(9.3, -4, 0), kNone));
}

TEST_P(Move, IsNeverHeldBackOnTheBorderOfTouchingAndOverlapping) {
  const auto terrain = terrain_of({kFloor});
  for (int nudge = -150; nudge <= 150; ++nudge) {
    const Point from = feet(0.5, -1e-5 + nudge * 1e-9, 0.5);
    ASSERT_TRUE(ends(move(terrain, shape(), from, {3, 0, 1}), feet(3.5, 0, 1.5), kGrounded))
        << nudge;
  }
}

TEST_P(Move, StaysPutAndSaysSoWhenBuriedDeep) {
  const auto terrain = terrain_of({{{-9, -9, -9}, {9, 0, 9}}});
  const Point from = feet(0.5, -2.1, 0.5);
  EXPECT_EQ(move(terrain, shape(), from, {1, 0, 0}), (MoveResult{from, kStuck}));
  EXPECT_TRUE(
      ends(move(terrain, shape(), from, {}, {.recovery_voxels = 3}), feet(0.5, 0, 0.5), kGrounded));
}

TEST_P(Move, GivesTheSameAnswerFarFromTheOrigin) {
  const Cell far = {100'000, 30'000, -100'000};
  const auto shifted = [&](const CellBox& box) { return CellBox{box.min + far, box.max + far}; };
  const Point offset = vector_cast<double>(far);
  const MoveResult here = move(terrain_of({kFloor, kCliff}), shape(), feet(0, 1, 0), {10, -3, 4});
  const MoveResult there = move(terrain_of({shifted(kFloor), shifted(kCliff)}), shape(),
                                feet(0, 1, 0) + offset, {10, -3, 4});
  EXPECT_EQ(there.flags, here.flags);
  EXPECT_TRUE(near(there.position - offset, here.position, 1e-9));
}

TEST_P(Move, WorksInWorldUnitsWithVoxelsOfATenth) {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 10}), {.world_size = 102.4});
  terrain.fill_box({{-99, -5, -99}, {99, 0, 99}}, 1);
  terrain.fill_box({{10, 0, -99}, {99, 3, 99}}, 1);
  terrain.fill_box({{20, 0, -99}, {99, 7, 99}}, 1);
  Point position = feet(0, 0, 0);
  for (int frame = 0; frame < 40; ++frame) {
    position =
        move(terrain, shape(), position, {0.07F, -0.003F, 0.01F}, {.step_height = 0.3F}).position;
  }
  EXPECT_TRUE(near(position, feet(1.7, 0.3, 0.4), 1e-4));
}

TEST(MoveAnyShape, FallsDownAShaftOfItsOwnWidth) {
  VoxelTerrainCollider terrain = terrain_of({{{-1, -1, -1}, {2, 6, 2}}});
  terrain.fill_box({{0, 0, 0}, {1, 6, 1}}, kAir);
  for (const Shape& shape : std::array<Shape, 2>{Box{{0.5F, 0.5F, 0.5F}}, Sphere{0.5F}}) {
    for (const float drift : {0.0F, 1e-7F}) {
      const MoveResult result = move(terrain, shape, {0.5, 7.5, 0.5}, {drift, -10, -drift});
      EXPECT_TRUE(near(result.position, {0.5, 0.5, 0.5}));
      EXPECT_EQ(result.flags, kGrounded);
    }
  }
}

TEST(MoveBox, SettlesAnExactCornerByXThenZThenY) {
  const Box box = {{0.5F, 0.5F, 0.5F}};
  const auto terrain = terrain_of({{{2, 0, 2}, {3, 1, 3}}});
  EXPECT_TRUE(near(move(terrain, box, {0.5, 0.5, 0.5}, {2, 0, 2}).position, {2.5, 0.5, 1.5}));
  EXPECT_TRUE(near(move(terrain, box, {0.5, 2.5, 2.5}, {2, -2, 0}).position, {2.5, 1.5, 2.5}));
  EXPECT_TRUE(near(move(terrain, box, {2.5, 2.5, 0.5}, {0, -2, 2}).position, {2.5, 1.5, 2.5}));
}

TEST(MoveBox, LeavesUpwardWhenAllWaysAreEqual) {
  const auto terrain = terrain_of({{{0, 0, 0}, {1, 1, 1}}});
  EXPECT_TRUE(near(move(terrain, Box{{0.25F, 0.25F, 0.25F}}, {0.5, 0.5, 0.5}, {}).position,
                   {0.5, 1.25, 0.5}));
}

TEST(MoveSphere, LeavesAnEdgeAlongItsNormal) {
  const auto terrain = terrain_of({{{-9, -9, -9}, {0, 0, 9}}});
  EXPECT_TRUE(near(move(terrain, Sphere{0.5F}, {0.15, 0.2, 0}, {}).position, {0.3, 0.4, 0}));
}

TEST(MoveSphere, IsNotPressedIntoTheFloorByALintelThatItCreepsAgainst) {
  const auto terrain = terrain_of({kFloor, {{0, 1, -9}, {9, 2, 9}}});
  const Sphere sphere = {0.52F};
  for (const float speed : {1e-5F, 1.7e-5F, 3e-5F}) {
    Point at = {-0.2001, 0.52, 0.5};  // It meets the lintel at x = -0.2.
    for (int count = 0; count < 60; ++count) {
      at = move(terrain, sphere, at, {speed, -0.01F, 0}).position;
      const double into_floor = 0.52 - at.y;
      const double into_lintel = 0.52 - std::hypot(at.x, 1 - at.y);
      ASSERT_LT(std::max(into_floor, into_lintel), 1.02e-5) << speed << " " << count;
    }
    EXPECT_TRUE(near(at, {-0.2, 0.52, 0.5}, 1e-4));
  }
}

TEST(MoveSphere, IsGroundedOnAnEdgeOnlyWithinMaxSlope) {
  const auto terrain = terrain_of({{{-9, -9, -9}, {0, 0, 9}}});
  const Point from = {0.3, 0.4, 0};  // 36.9 degrees round the edge.
  EXPECT_EQ(move(terrain, Sphere{0.5F}, from, {0, -1, 0}, {.max_slope = 0.65F}),
            (MoveResult{from, kGrounded, 1}));
  const MoveResult slid = move(terrain, Sphere{0.5F}, from, {0, -1, 0}, {.max_slope = 0.64F});
  EXPECT_TRUE(near(slid.position, {0.78, 0.04, 0}));
  EXPECT_FALSE(has(slid.flags, kGrounded));
}

}  // namespace
}  // namespace talus::test
