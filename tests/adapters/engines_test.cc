// What bodies do on the terrain, in each real engine.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "talus/bench/engines/rigid_world.h"
#include "talus/core/error.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

using bench::RigidBody;
using bench::RigidKind;

class Engine : public ::testing::TestWithParam<std::string> {
 protected:
  void start(const std::vector<RigidBody>& bodies) {
    world = GetParam() == "jolt" ? bench::make_jolt_world(2) : bench::make_bullet_world();
    world->attach(terrain);
    world->set_bodies(bodies);
  }

  void run(int steps, bool activate = true) {
    for (int step = 0; step < steps; ++step) world->step(activate);
  }

  VoxelTerrainCollider terrain{VoxelOctree()};
  std::unique_ptr<bench::RigidWorld> world;
};

INSTANTIATE_TEST_SUITE_P(In, Engine, ::testing::Values("jolt", "bullet"),
                         [](const auto& instance) { return instance.param; });

TEST_P(Engine, ABallAndABoxCrossAHundredVoxelsOfSeamsWithNoBump) {
  // Two of Jolt's windows meet at x = 512. Stripes of materials put a seam at every third voxel.
  terrain.fill_box({{440, -2, -30}, {600, 0, 30}}, 1);
  for (int x = 440; x < 600; x += 6) terrain.fill_box({{x, -2, -30}, {x + 3, 0, 30}}, 2);
  const RigidBody ball = {.position = {450, 0.5F, -12},
                          .velocity = {7, 0, 0.7F},
                          .spin = {1.4F, 0, -14},
                          .size = 0.5F,
                          .damping = 0,
                          .can_sleep = false};
  const RigidBody box = {.kind = RigidKind::kCrate,
                         .position = {450, 0.5F, -5},
                         .velocity = ball.velocity,
                         .size = 0.5F,
                         .friction = 0,
                         .damping = 0,
                         .can_sleep = false};
  start({ball, box});
  run(30);
  for (int step = 0; step < 900; ++step) {
    run(1);
    for (const std::size_t body : {0, 1}) {
      ASSERT_NEAR(world->position(body).y, 0.5, 0.005) << body << " at step " << step;
      ASSERT_NEAR(world->velocity(body).y, 0, 0.05) << body << " at step " << step;
      ASSERT_NEAR(world->velocity(body).x, 7, 0.05) << body << " at step " << step;
    }
  }
  EXPECT_GT(std::min(world->position(0).x, world->position(1).x), 555);
}

TEST_P(Engine, BodiesRestOnTerrainWhereItsOriginPutsIt) {
  // The engines' gravity is along y here, whichever axis the terrain calls up.
  for (const UpAxis up : {UpAxis::kY, UpAxis::kZ}) {
    world.reset();
    terrain = VoxelTerrainCollider(VoxelOctree(), {.up = up, .origin = {1000.25, 20.5, -300}});
    terrain.fill_box({{-9, -4, -9}, {9, 0, 9}}, 1);
    start({{.position = {1000, 22, -300}, .size = 0.5F},
           {.kind = RigidKind::kCrate, .position = {1004, 20.2F, -300}, .size = 0.5F}});
    run(400);
    for (const std::size_t body : {0, 1}) EXPECT_NEAR(world->position(body).y, 21, 0.03) << body;
    ASSERT_TRUE(world->is_asleep(0));
    world->on_edit(terrain.fill_box({{-9, -1, -9}, {9, 0, 9}}, kAir));
    run(120);
    EXPECT_NEAR(world->position(0).y, 20, 0.03);
  }
}

TEST_P(Engine, ABallRollsAcrossAStreamedWorldThatKeepsOnlyItsGround) {
  const auto fill = [](const CellBox& /*chunk*/, std::span<Material> voxels) {
    std::ranges::fill(voxels, 1);
  };
  terrain = VoxelTerrainCollider(
      {.fill = fill, .bounds = CellBox{{-2000, -3, -2000}, {2000, 0, 2000}}, .memory_budget = 0});
  start({{.position = {400, 0.5F, 8},
          .velocity = {20, 0, 0},
          .spin = {0, 0, -40},
          .size = 0.5F,
          .damping = 0}});
  for (int step = 0; step < 900; ++step) {
    run(1);
    ASSERT_NEAR(world->position(0).y, 0.5, 0.03) << "at step " << step;
  }
  EXPECT_GT(world->position(0).x, 680);
  EXPECT_GT(terrain.stream_stats().chunks_evicted, 8U);
}

TEST_P(Engine, AChunkThatIsNotLoadedHoldsBodiesJustTheSame) {
  // Steps of rock under water, which is not solid.
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    for (int i = 0; i < std::ssize(voxels); ++i) {
      const Cell cell = chunk.min + Cell{i % 32, i / 32 % 32, i / 1024};
      voxels[i] = cell.y < (cell.x & 4) / 4 ? 1 : 9;
    }
  };
  std::vector<RigidBody> bodies;
  for (int i = 0; i < 12; ++i) {
    bodies.push_back({.kind = static_cast<RigidKind>(i % bench::kRigidKinds),
                      .position = {static_cast<float>(i * 9 - 50), 2, 0.2F},
                      .velocity = {1, 0, 3}});
  }
  std::vector<Vec3> ends[2];
  for (const bool activate : {false, true}) {
    world.reset();
    terrain = VoxelTerrainCollider(
        {.fill = fill, .bounds = CellBox{{-900, -9, -900}, {900, 9, 900}}, .memory_budget = 0},
        {.depth = 12, .non_solid_materials = {9}}, {.world_size = 2048});
    start(bodies);
    run(60, activate);
    // The second edit evicts the first, which the terrain must then keep.
    world->on_edit(terrain.fill_box({{-120, -3, -60}, {-40, 2, 60}}, kAir));
    world->on_edit(terrain.set({800, 0, 800}, 2));
    run(90, activate);
    EXPECT_EQ(terrain.is_loaded({{-100, -1, 0}, {-99, 0, 1}}), activate);
    for (std::size_t i = 0; i < bodies.size(); ++i) ends[activate].push_back(world->position(i));
  }
  EXPECT_EQ(ends[0], ends[1]);
  for (const Vec3& end : ends[0]) EXPECT_NEAR(end.y, end.x < -20 ? -1.25 : 0.5, 0.4);
}

TEST_P(Engine, AFastBodyStopsAtGroundFarPastWhatIsLoaded) {
  const auto fill = [](const CellBox& /*chunk*/, std::span<Material> voxels) {
    std::ranges::fill(voxels, 1);
  };
  terrain = VoxelTerrainCollider({.fill = fill, .bounds = CellBox{{-99, -1, -99}, {99, 0, 99}}},
                                 {.depth = 10}, {.world_size = 64});
  start({{.position = {0, 21, 0}, .velocity = {0, -450, 0}, .continuous = true}});
  run(60);
  EXPECT_GT(world->position(0).y, 0.25);
}

TEST_P(Engine, AFillThatFailsInsideTheEngineIsThrownByTheNextActivation) {
  std::atomic<bool> broken = true;
  const auto fill = [&](const CellBox& /*chunk*/, std::span<Material> voxels) {
    if (broken) throw std::logic_error("the disk is on fire");
    std::ranges::fill(voxels, 1);
  };
  terrain = VoxelTerrainCollider({.fill = fill, .bounds = CellBox{{-99, -9, -99}, {99, 0, 99}}});
  start({{.position = {0, 0.3F, 0}}});
  run(1, false);
  broken = false;
  EXPECT_THROW(run(1), std::logic_error);
  run(30);
  EXPECT_NEAR(world->position(0).y, 0.3, 0.03);
}

TEST_P(Engine, ABodyDeepInGroundThatIsNotLoadedComesBackUp) {
  const auto fill = [](const CellBox& /*chunk*/, std::span<Material> voxels) {
    std::ranges::fill(voxels, 1);
  };
  terrain = VoxelTerrainCollider({.fill = fill, .bounds = CellBox{{-99, -200, -99}, {99, 0, 99}}},
                                 {.depth = 10}, {.world_size = 51.2});
  start({{.position = {0.1F, -3, 0.1F}, .size = 0.1F, .can_sleep = false}});
  run(400, false);
  EXPECT_NEAR(world->position(0).y, 0.1, 0.03);
}

TEST_P(Engine, AThousandMixedBodiesSettleAndNoneFallsThrough) {
  // A walled yard, with uneven ground on a floor one voxel thick.
  test::Random random(8);
  terrain.fill_box({{-41, -1, -41}, {41, 14, 41}}, 1);
  terrain.fill_box({{-40, 0, -40}, {40, 14, 40}}, kAir);
  for (int mound = 0; mound < 200; ++mound) {
    terrain.fill_sphere({random.real(-40, 40), 0, random.real(-40, 40)}, random.real(1, 3), 2);
  }
  terrain.fill_box({{-50, -9, -50}, {50, -1, 50}}, kAir);
  std::vector<RigidBody> bodies;
  for (int i = 0; i < 1000; ++i) {
    bodies.push_back(
        {.kind = static_cast<RigidKind>(i % bench::kRigidKinds),
         .position = vector_cast<float>(Point{i % 32 * 2.4 - 37, 4, (i >> 5) * 2.4 - 37}),
         .spin = vector_cast<float>(test::random_point(random, 4)),
         .size = static_cast<float>(random.real(0.4, 0.7)),
         .damping = 0.6F});
  }
  start(bodies);
  run(420);
  int still = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Vec3 at = world->position(i);
    const Vec3 velocity = world->velocity(i);
    ASSERT_GT(at.y, 0.1) << i;
    const Vec3 cell = {std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    ASSERT_FALSE(terrain.octree().is_solid_at(vector_cast<std::int32_t>(cell))) << i;
    still += std::hypot(velocity.x, velocity.y, velocity.z) < 0.2 ? 1 : 0;
  }
  EXPECT_GT(still, 950);
}

TEST_P(Engine, ASleepingBodyFallsWhenItsSupportIsRemoved) {
  terrain.fill_box({{-20, -6, -20}, {20, 0, 20}}, 1);
  start({{.kind = RigidKind::kCrate, .position = {0.5F, 0.4F, 0.5F}},
         {.kind = RigidKind::kCrate, .position = {9.5F, 0.4F, 0.5F}}});
  run(200);
  ASSERT_TRUE(world->is_asleep(0) && world->is_asleep(1));
  world->on_edit(terrain.fill_box({{-1, -3, -1}, {2, 0, 2}}, kAir));
  EXPECT_TRUE(world->is_asleep(1));
  run(120);
  EXPECT_NEAR(world->position(0).y, -2.7, 0.03);
  EXPECT_NEAR(world->position(1).y, 0.3, 0.03);
}

TEST_P(Engine, ARegionThatIsNotActiveHoldsBodiesJustTheSame) {
  test::Random random(9);
  terrain = VoxelTerrainCollider(test::rough_octree(random, 18, 8, 30));
  terrain.fill_box({{-40, 0, -40}, {40, 40, 40}}, kAir);
  terrain.fill_box({{-40, -6, -40}, {40, -5, 40}}, 1);
  std::vector<RigidBody> bodies;
  for (int i = 0; i < 12; ++i) {
    bodies.push_back({.kind = static_cast<RigidKind>(i % bench::kRigidKinds),
                      .position = {static_cast<float>(i - 6), 1, 0.2F}});
  }
  std::vector<Vec3> ends[2];
  for (const bool activate : {false, true}) {
    start(bodies);
    run(90, activate);
    EXPECT_EQ(terrain.cache_stats().cached_regions > 0, activate);
    for (std::size_t i = 0; i < bodies.size(); ++i) ends[activate].push_back(world->position(i));
  }
  EXPECT_EQ(ends[0], ends[1]);
  for (const Vec3& end : ends[0]) EXPECT_GT(end.y, -5);
}

TEST_P(Engine, ContinuousCollisionStopsAFastBodyAtAOneVoxelWall) {
  terrain.fill_box({{20, -40, -40}, {21, 40, 40}}, 1);
  std::vector<RigidBody> bodies;
  for (const RigidKind kind : {RigidKind::kBall, RigidKind::kCrate}) {
    for (const bool continuous : {true, false}) {
      bodies.push_back({.kind = kind,
                        .position = {2, 0, 4.0F * static_cast<float>(bodies.size())},
                        .velocity = {300, 0, 0},
                        .continuous = continuous});
    }
  }
  start(bodies);
  run(20);
  EXPECT_LT(std::max(world->position(0).x, world->position(2).x), 20);
  EXPECT_GT(std::min(world->position(1).x, world->position(3).x), 21) << "the others tunnel";
}

TEST_P(Engine, ABodyThatAnEditBuriesComesBackUp) {
  terrain.fill_box({{-20, -6, -20}, {20, 0, 20}}, 1);
  start({{.position = {0.5F, 0.3F, 0.5F}, .can_sleep = false},
         {.kind = RigidKind::kCrate, .position = {3.5F, 0.3F, 0.5F}}});
  run(10);
  world->on_edit(terrain.fill_box({{-20, 0, -20}, {20, 2, 20}}, 1));
  run(200);
  EXPECT_NEAR(world->position(0).y, 2.3, 0.03);
  EXPECT_NEAR(world->position(1).y, 2.3, 0.03);
}

TEST_P(Engine, GroundAddedFarFromTheRestIsCollidedWith) {
  start({{.position = {3000.5F, 501, -2000.5F}}});
  world->on_edit(terrain.fill_box({{2990, 499, -2010}, {3010, 500, -1990}}, 1));
  run(90);
  EXPECT_NEAR(world->position(0).y, 500.3, 0.03);
}

TEST_P(Engine, SmallVoxelsAndHugeUniformGroundBothHoldACrate) {
  terrain = VoxelTerrainCollider(VoxelOctree({.depth = 12}), {.world_size = 409.6});
  terrain.fill_box({{-2048, -2048, -2048}, {2048, 0, 2048}}, 1);
  terrain.fill_box({{95, 0, 95}, {105, 3, 105}}, 2);
  start({{.kind = RigidKind::kCrate, .position = {10, 1, 10}},
         {.kind = RigidKind::kCrate, .position = {-100, 1, -150}}});
  run(120);
  EXPECT_NEAR(world->position(0).y, 0.6, 0.03);
  EXPECT_NEAR(world->position(1).y, 0.3, 0.03);
}

TEST_P(Engine, RefusesAWorldTooLargeForItsFloats) {
  start({});
  EXPECT_THROW(world->on_edit(terrain.set({0, 0, 9000}, 1)), Error);
  EXPECT_THROW(start({}), Error);
  terrain.set({0, 0, 9000}, kAir);
  EXPECT_NO_THROW(start({}));
}

TEST_P(Engine, ItsExampleDropsTheMiddleCratesIntoTheCrater) {
  std::FILE* const output = popen(("examples/" + GetParam()).c_str(), "r");
  ASSERT_NE(output, nullptr);
  std::vector<float> heights;
  for (char line[100]; std::fgets(line, sizeof line, output) != nullptr;) {
    float y = 0;
    if (std::sscanf(line, " crate at (%*f, %f", &y) == 1) heights.push_back(y);
  }
  EXPECT_EQ(pclose(output), 0);
  ASSERT_EQ(heights.size(), 10U);
  for (const int on_ground : {0, 1, 2, 3, 4, 5, 9}) EXPECT_EQ(heights[on_ground], 0.4F);
  for (const int in_crater : {6, 7, 8}) EXPECT_NEAR(heights[in_crater], -4.1, 0.6);
}

}  // namespace
}  // namespace talus
