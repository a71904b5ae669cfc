// What bodies do over many steps: what players feel, and what must never happen.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "talus/tests/support/every_form.h"
#include "talus/tests/support/voxel_oracle.h"

namespace talus::test {
namespace {

using enum MoveFlags;

constexpr Capsule kPlayer = {.radius = 0.3F, .half_height = 0.6F};
constexpr std::array<Shape, 2> kTallShapes = {Box{{0.3F, 0.9F, 0.3F}}, kPlayer};
constexpr StepOptions kWalking = {.move = {.step_height = 1.1F, .snap_distance = 1.1F}};

/// One step with the stick held: the host sets the level part of the velocity.
void walk(VoxelTerrainCollider& terrain, VoxelBody& body, float x, float z,
          const StepOptions& options = kWalking) {
  body.velocity = {x, body.velocity.y, z};
  steps(terrain, std::span(&body, 1), options);
}

VoxelTerrainCollider stairs() {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  for (int x = 0; x < 6; ++x) terrain.fill_box({{x, 0, -40}, {40, x + 1, 40}}, 1);
  return terrain;
}

TEST(Step, ClimbsAndDescendsStairsAtAnySpeedWithoutLeavingTheGround) {
  VoxelTerrainCollider terrain = stairs();
  for (const Shape& shape : kTallShapes) {
    for (const float speed : {0.3F, 4.2F, 11.0F, 40.0F}) {
      VoxelBody body = {shape, {-1, 0.9, 0}};
      const int frames = static_cast<int>(std::ceil(7 * 60 / speed));
      for (const float direction : {1.0F, -1.0F}) {
        for (int frame = 0; frame < frames + (direction < 0 ? frames / 8 : 0); ++frame) {
          const double before = body.position.x;
          walk(terrain, body, speed * direction, speed / 4 * direction);
          ASSERT_EQ(body.flags, kGrounded) << speed << " at " << body.position;
          ASSERT_GE((body.position.x - before) * direction, speed / 60 - 1e-5) << body.position;
        }
        EXPECT_NEAR(body.position.y, direction > 0 ? 6.9 : 0.9, 1e-4) << speed;
      }
    }
  }
}

TEST(Step, ARestingBodyDoesNotDriftEvenOnAnEdgeOrACorner) {
  for (const double voxel : {1.0, 0.1}) {
    VoxelTerrainCollider terrain(VoxelOctree(), {.voxel_size = voxel});
    terrain.fill_box({{99'900, -1, -100}, {100'000, 0, 0}}, 1);
    const double rim = 100'000 * voxel;
    std::vector<VoxelBody> bodies = {{kPlayer, {rim - 3.3, 2, -2.7}},
                                     {kPlayer, {rim + 0.2, 2, -2}},
                                     {Sphere{0.3F}, {rim + 0.1, 2, 0.15}},
                                     {kTallShapes[0], {rim + 0.29, 2, -2}}};
    for (int frame = 0; frame < 100; ++frame) steps(terrain, bodies, {});
    const std::vector<VoxelBody> rested = bodies;
    for (int frame = 0; frame < 10'000; ++frame) steps(terrain, bodies, {});
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      EXPECT_EQ(bodies[i].position, rested[i].position);
      EXPECT_EQ(bodies[i].velocity, Vec3{});
      EXPECT_EQ(bodies[i].flags, kGrounded);
    }
    EXPECT_NEAR(bodies[1].position.x, rim + 0.2, 1e-6);
  }
}

TEST(Step, AJumpRisesAsHighAsGravityAllowsAndLands) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  for (const Shape& shape : kTallShapes) {
    VoxelBody body = {shape, {0, 0.9, 0}, {0, 5, 0}};
    double highest = 0;
    int frames = 0;
    for (; frames < 100 && !has(body.flags, kGrounded); ++frames) {
      walk(terrain, body, 2, 0);
      highest = std::max(highest, body.position.y - 0.9);
    }
    EXPECT_NEAR(highest, 5 * 5 / (2 * 9.81) - 5.0 / 120, 1e-3);
    EXPECT_EQ(frames, 61);
    EXPECT_EQ(body.velocity, (Vec3{2, 0, 0}));
  }
}

TEST(Step, ACeilingEndsAJump) {
  VoxelTerrainCollider terrain = terrain_of({kFloor, {{-9, 2, -9}, {9, 3, 9}}});
  for (const Shape& shape : kTallShapes) {
    VoxelBody body = {shape, {0, 0.9, 0}, {0, 20, 0}};
    walk(terrain, body, 3, 0);
    EXPECT_EQ(body.flags, kCeiling);
    EXPECT_EQ(body.velocity, (Vec3{3, 0, 0}));
  }
}

TEST(Step, SlidesAlongAWallOfManyVoxelsWithNoCatch) {
  VoxelTerrainCollider terrain = terrain_of({kFloor, {{5, 0, -40}, {6, 4, 40}}});
  for (const Shape& shape : kTallShapes) {
    for (const float push : {3.0F, 1e-4F}) {
      VoxelBody body = {shape, {4.7, 0.9, -35}};
      for (int frame = 1; frame <= 1000; ++frame) {
        walk(terrain, body, push, 4);
        ASSERT_TRUE(near(body.position, {4.7, 0.9, -35 + frame * 4.0 / 60}, 1e-4));
        ASSERT_EQ(body.velocity.z, 4);
        ASSERT_TRUE(has(body.flags, kGrounded));
      }
    }
  }
}

TEST(Step, SinksThroughWaterToTheLakeBed) {
  constexpr Material kWater = 2;
  VoxelTerrainCollider terrain(VoxelOctree({.non_solid_materials = {kWater}}));
  terrain.fill_box(kFloor, 5);
  terrain.fill_box({{-40, 0, -40}, {40, 7, 40}}, kWater);
  VoxelBody body = {kPlayer, {0, 9, 0}};
  for (int frame = 0; frame < 120; ++frame) walk(terrain, body, 1, 0);
  EXPECT_TRUE(near(body.position, {2, 0.9, 0}));
  EXPECT_EQ(body.ground_material, 5);
}

TEST(Step, FallsWhenItsSupportIsRemovedAndRestsWhileStuck) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  VoxelBody body = {kPlayer, {0, 0.9, 0}};
  terrain.fill_sphere({0, 0, 0}, 3, kAir);
  walk(terrain, body, 0, 0);
  EXPECT_LT(body.velocity.y, 0);
  terrain.fill_sphere({0, 0, 0}, 9, 1);
  walk(terrain, body, 1, 0);
  EXPECT_EQ(body.flags, kStuck);
  EXPECT_EQ(body.velocity, Vec3{});
}

std::vector<VoxelBody> free_bodies(OracleWorld& world, std::size_t count) {
  std::vector<VoxelBody> bodies;
  while (bodies.size() < count) {
    const VoxelBody body = {world.random_shape(), world.random_point(OracleWorld::kReach - 1)};
    if (world.clearance(body.shape, body.position) > -1e-6) bodies.push_back(body);
  }
  return bodies;
}

StepOptions random_options(OracleWorld& world) {
  const auto length = [&](double most) {
    return static_cast<float>(
        world.random().chance(0.3) ? 0 : world.random().real(0, most) * world.voxel_size());
  };
  return {.dt = 1,
          .gravity = {0, -length(0.3), 0},
          .move = {.step_height = length(3), .snap_distance = length(3)}};
}

TEST(Step, NobodyTunnelsOutOfAClosedRoomAtAnySpeed) {
  constexpr int kRoom = OracleWorld::kReach;
  for (int seed = 0; seed < 6; ++seed) {
    OracleWorld world(seed);
    for (int face = 0; face < 6; ++face) {
      // Walls one voxel thick, that meet only along their edges.
      CellBox wall = {{-kRoom, -kRoom, -kRoom}, {kRoom, kRoom, kRoom}};
      wall.min[face / 2] = face % 2 == 0 ? -kRoom - 1 : kRoom;
      wall.max[face / 2] = wall.min[face / 2] + 1;
      world.fill(wall, 1);
    }
    std::vector<VoxelBody> bodies = free_bodies(world, 45);
    for (int frame = 0; frame < 120; ++frame) {
      for (VoxelBody& body : bodies)
        body.velocity =
            world.random_motion(std::pow(10, world.random().real(-2, frame % 4 == 0 ? 8 : 1.2)));
      steps(world.terrain(), bodies, random_options(world));
      for (const VoxelBody& body : bodies) {
        ASSERT_TRUE(near(world.to_local(body.position), {}, kRoom)) << seed << ' ' << frame;
        ASSERT_FALSE(has(body.flags, kStuck | kInvalid)) << seed << ' ' << frame;
        ASSERT_GT(world.clearance(body.shape, body.position), -2e-5) << seed << ' ' << frame;
      }
    }
  }
}

TEST(Step, UnderRandomEditsNobodyEndsInSolidUnlessReportedStuck) {
  int stuck = 0;
  int freed = 0;
  int grounded = 0;
  for (int seed = 0; seed < 12; ++seed) {
    OracleWorld world(seed);
    std::vector<VoxelBody> bodies = free_bodies(world, 37);
    for (int frame = 0; frame < 100; ++frame) {
      world.edit();
      for (VoxelBody& body : bodies) {
        if (!near(world.to_local(body.position), {}, 12))
          body = {body.shape, world.random_point(8)};
        const Vec3 push = world.random_motion(0.4);
        body.velocity = {push.x, body.velocity.y, push.z};
      }
      const std::vector<VoxelBody> before = bodies;
      steps(world.terrain(), bodies, random_options(world));
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        const VoxelBody& body = bodies[i];
        const bool was_buried = world.clearance(body.shape, before[i].position) < -5e-6;
        const double clearance = world.clearance(body.shape, body.position);
        if (body.flags == kStuck) {
          ++stuck;
          ASSERT_TRUE(was_buried && body.position == before[i].position) << seed << ' ' << frame;
          continue;
        }
        freed += was_buried ? 1 : 0;
        grounded += has(body.flags, kGrounded) ? 1 : 0;
        ASSERT_GT(clearance, -2e-5) << seed << ' ' << frame << ' ' << i;
        ASSERT_TRUE(!has(body.flags, kGrounded) || clearance < 2e-4) << seed << ' ' << frame;
        ASSERT_EQ(has(body.flags, kGrounded), body.ground_material != kAir);
      }
    }
  }
  EXPECT_GT(std::min({stuck, freed, grounded}), 100);
}

TEST(Step, BodiesManyVoxelsWideNeverEndInSolid) {
  int touching = 0;
  for (int seed = 0; seed < 6; ++seed) {
    OracleWorld world(seed);
    std::vector<VoxelBody> bodies;
    while (bodies.size() < 12) {
      VoxelBody body = {world.random_shape(), world.random_point(25)};
      body.shape.half_extents = body.shape.half_extents * 9;
      body.shape.radius *= 9;
      if (world.clearance(body.shape, body.position) > 0) bodies.push_back(body);
    }
    for (int frame = 0; frame < 60; ++frame) {
      for (VoxelBody& body : bodies) {
        body.velocity =
            world.random_motion(2) + vector_cast<float>(world.to_world({}) - body.position) * 0.06F;
      }
      steps(world.terrain(), bodies, random_options(world));
      for (const VoxelBody& body : bodies) {
        const double clearance = world.clearance(body.shape, body.position);
        ASSERT_GT(clearance, -2e-5) << seed << ' ' << frame;
        ASSERT_TRUE(!has(body.flags, kGrounded) || clearance < 2e-4) << seed << ' ' << frame;
        touching += body.flags != kNone ? 1 : 0;
      }
    }
  }
  EXPECT_GT(touching, 1000);
}

TEST(Recovery, NoSampledWayOutIsShorter) {
  int recovered = 0;
  for (int seed = 0; seed < 4; ++seed) {
    OracleWorld world(seed);
    for (int trial = 0; trial < 450; ++trial) {
      Query query = {world.random_shape(), {world.random_point(trial < 300 ? 8 : 15), {}}};
      if (trial >= 300) query.shape.radius *= 7;
      if (world.clearance(query.shape, query.path.from) > -1e-3) continue;
      const MoveResult result = move(world.terrain(), query.shape, query.path.from, {});
      const Point way = (result.position - query.path.from) * (1 / world.voxel_size());
      const double length = result.flags == kStuck ? 2 : std::hypot(way.x, way.y, way.z);
      recovered += result.flags == kStuck ? 0 : 1;
      ASSERT_LE(length, 2 + 1e-4);
      for (int sample = 0; sample < 40; ++sample) {
        const Point direction = {world.random().real(-1, 1), world.random().real(-1, 1),
                                 world.random().real(-1, 1)};
        const double scale = 0.98 * length / std::hypot(direction.x, direction.y, direction.z);
        ASSERT_LT(world.clearance(query.shape,
                                  query.path.from + direction * (scale * world.voxel_size())),
                  0)
            << seed << ' ' << query << " left by " << way;
      }
    }
  }
  EXPECT_GT(recovered, 150);
}

}  // namespace
}  // namespace talus::test
