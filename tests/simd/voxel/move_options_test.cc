// The optional inputs and results of moves and steps.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/landscape.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"

namespace talus::test {
namespace {

using enum MoveFlags;

constexpr std::array<Shape, 2> kPeople = {Box{{0.3F, 0.9F, 0.3F}}, Capsule{0.3F, 0.6F}};

MoveSurfaces surfaces_of(const VoxelTerrainCollider& terrain, const Shape& shape, const Path& path,
                         const MoveOptions& options = {}) {
  MoveSurfaces surfaces;
  EXPECT_EQ(move_shape(terrain, shape, path, options, surfaces),
            move(terrain, shape, path.from, path.motion, options));
  return surfaces;
}

TEST(MoveSurfaces, NameTheGroundAndTheWallThatMostOpposedTheMotion) {
  const auto terrain = terrain_of({kFloor, {{5, 0, -9}, {6, 4, 9}}, {{-9, 0, 3}, {9, 4, 4}}});
  for (const Shape& shape : kPeople) {
    const MoveSurfaces both = surfaces_of(terrain, shape, {{4.5, 0.9, 2.5}, {1, 0, 2}});
    EXPECT_EQ(both, (MoveSurfaces{{4, -1, 2}, {0, 1, 0}, {4, 0, 3}, {0, 0, -1}}));
    EXPECT_EQ(surfaces_of(terrain, shape, {{4.5, 0.9, 2.5}, {2, 0, 1}}).wall_normal,
              (Vec3{-1, 0, 0}));
    EXPECT_EQ(surfaces_of(terrain, shape, {{0.5, 2, 0.5}, {1, 0, 0}}), MoveSurfaces{});
  }
}

TEST(MoveSurfaces, TheNormalOfARampOfFineVoxelsIsTheRamps) {
  for (const double voxel : {0.1, 0.05}) {
    for (const auto& [degrees, heading] : {std::pair(20, 0), {30, 30}, {45, 0}, {45, 200}}) {
      const VoxelTerrainCollider terrain = ramp(voxel, degrees, heading);
      const Point normal =
          toward(heading) * -std::sin(radians(degrees)) + Point{0, std::cos(radians(degrees)), 0};
      for (int place = 0; place < 20; ++place) {
        const VoxelBody body =
            standing(terrain, kPeople.at(place % 2), place * 0.137, place * -0.071);
        const MoveSurfaces found =
            surfaces_of(terrain, body.shape, {body.position, {}}, {.step_height = 0.35F});
        EXPECT_TRUE(near(vector_cast<double>(found.ground_normal), normal, 0.1))
            << voxel << " " << degrees;
      }
    }
  }
}

TEST(MoveSurfaces, LevelGroundIsLevelBesideAWallAKerbAndADrop) {
  const VoxelTerrainCollider terrain = landscape(0.1, [](double x, double z) {
    return x > 0.3 ? 2 : x < -0.1 ? -2 : z > 0.5 ? 0.2 : 0;
  });
  for (const Shape& shape : kPeople) {
    EXPECT_EQ(
        surfaces_of(terrain, shape, {{0, 0.9, 0.05}, {}}, {.step_height = 0.35F}).ground_normal,
        (Vec3{0, 1, 0}));
  }
}

TEST(SideStep, SlipsRoundALedgeButNotADeeperOne) {
  const auto terrain = terrain_of({kFloor, {{3, 0, 0}, {9, 3, 9}}});
  for (const Shape& shape : kPeople) {
    const Point from = {0.5, 0.9, 0.2};
    const MoveResult slipped = move(terrain, shape, from, {5, 0, 0}, {.side_step = 0.5F});
    EXPECT_TRUE(near(slipped.position, {0.5 + std::sqrt(25 - 0.25), 0.9, -0.3}, 1e-4));
    EXPECT_TRUE(near(move(terrain, shape, from, {5, 0, 0}, {.side_step = 0.49F}).position,
                     {2.7, 0.9, 0.2}));
    // It is not pulled back round a corner that it is walking away from.
    EXPECT_TRUE(
        near(move(terrain, shape, {2.7, 0.9, 0.1}, {0.05F, 0, 0.1F}, {.side_step = 1}).position,
             {2.7, 0.9, 0.2}));
  }
}

TEST(Carry, MovesABodyAndLeavesItsVelocityAlone) {
  const auto terrain = terrain_of({kFloor, {{2, 0, -9}, {3, 3, 9}}});
  for (const Shape& shape : kPeople) {
    VoxelBody body = {shape, {0, 0.9, 0}, {-1, 0, 0}};
    step(terrain, body, {.dt = 0.5F, .carry = {1.5F, 0, 1}});
    EXPECT_TRUE(near(body.position, {1, 0.9, 1}));
    step(terrain, body, {.dt = 0.5F, .carry = {9, 0, 0}});
    EXPECT_TRUE(near(body.position, {1.7, 0.9, 1}));
    EXPECT_EQ(body.velocity, (Vec3{-1, 0, 0}));
    EXPECT_EQ(body.flags, kGrounded | kWall);
  }
}

TEST(Recovery, ReachesADistanceInWorldUnits) {
  const VoxelTerrainCollider terrain = landscape(0.05, [](double, double) { return 0; }, 2);
  for (const Shape& shape : kPeople) {
    for (const double depth : {0.15, 0.7}) {
      const Point from = {0.01, 0.9 - depth, 0.02};
      const auto reach = static_cast<float>(depth);
      EXPECT_EQ(move(terrain, shape, from, {}, {.recovery_distance = reach - 0.01F}).flags, kStuck);
      EXPECT_TRUE(
          near(move(terrain, shape, from, {}, {.recovery_distance = reach + 0.01F}).position,
               {0.01, 0.9, 0.02}));
    }
  }
}

TEST(MoveOptions, AreRefusedByNameWhenOutOfRange) {
  const auto terrain = terrain_of({kFloor});
  const auto refuses = [&](const StepOptions& options, const char* name) {
    VoxelBody body = {kPeople[0], {0, 1, 0}};
    EXPECT_THAT([&] { step(terrain, body, options); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr(name)));
  };
  for (const float bad : {-0.1F, NAN, INFINITY, 300.0F}) {
    refuses({.move = {.recovery_distance = bad}}, "recovery_distance");
    refuses({.move = {.max_climb = bad}}, "max_climb");
    refuses({.move = {.side_step = bad}}, "side_step");
  }
  refuses({.carry = {0, 0, NAN}}, "carry");
}

/// Bodies on rough terrain, each with options of its own.
struct Crowd {
  static constexpr std::size_t kCount = 700;

  std::vector<Query> before;  // With velocity for motion.
  std::vector<float> step_height;
  std::vector<float> snap_distance;
  Array3<float> gravity;
  Array3<float> carry;

  explicit Crowd(Random& random, const VoxelTerrainCollider& terrain) {
    const auto vector = [&](double reach) {
      return vector_cast<float>(random_point(random, reach));
    };
    for (std::size_t i = 0; i < kCount; ++i) {
      const auto size = static_cast<float>(random.real(0.2, i % 5 == 0 ? 3 : 1));
      const Shape shape = i % 2 == 0 ? Shape(Box{{size, 2 * size, size}}) : Capsule{size, size};
      const Point at = move_shape(terrain, shape, {random_point(random, 40), {0, -20, 0}}).position;
      before.push_back({shape, {at, vector(3) - Vec3{0, 2, 0}}});
      step_height.push_back(static_cast<float>(random.real(0, 3)));
      snap_distance.push_back(static_cast<float>(random.real(0, 20)));
      gravity.push_back(vector(1));
      carry.push_back(vector(0.5));
    }
  }
};

struct Stepped {
  QueryColumns columns;
  std::vector<MoveFlags> flags = std::vector<MoveFlags>(Crowd::kCount);
  std::vector<Material> ground = std::vector<Material>(Crowd::kCount);
  Array3<std::int32_t> ground_cell{Crowd::kCount};
  Array3<float> ground_normal{Crowd::kCount};
  Array3<std::int32_t> wall_cell{Crowd::kCount};
  Array3<float> wall_normal{Crowd::kCount};

  Stepped(VoxelTerrainRef terrain, const Crowd& crowd, const StepOptions& options,
          const BatchOptions& batch)
      : columns(crowd.before) {
    parallel::step(terrain,
                   {columns.shapes(),
                    columns.from,
                    columns.motion,
                    flags,
                    ground,
                    {ground_cell, ground_normal, wall_cell, wall_normal},
                    crowd.step_height,
                    crowd.snap_distance,
                    crowd.gravity,
                    crowd.carry},
                   options, batch);
  }

  /// Without its shape.
  std::pair<VoxelBody, MoveSurfaces> operator[](std::size_t i) const {
    return {{{}, columns.from[i], columns.motion[i], flags[i], ground[i]},
            {ground_cell[i], ground_normal[i], wall_cell[i], wall_normal[i]}};
  }
};

TALUS_TEST_ON_EVERY_ISA(StepColumns);

constexpr StepOptions kEveryOption = {
    .dt = 0.5F, .move = {.recovery_distance = 1, .max_climb = 0.7F, .side_step = 1.5F}};

TEST_P(StepColumns, GiveEachBodyTheOneItemAnswerForItsOwnOptions) {
  Random random(3);
  const VoxelTerrainCollider terrain(rough_octree(random, kMaxOctreeDepth, 45, 1500));
  const Crowd crowd(random, terrain);
  for (StepOptions options : {kEveryOption, StepOptions{.dt = 0.5F}}) {
    const Stepped stepped(terrain, crowd, options, batch_options());
    int walls = 0;
    for (std::size_t i = 0; i < Crowd::kCount; ++i) {
      options.move.step_height = crowd.step_height[i];
      options.move.snap_distance = crowd.snap_distance[i];
      options.gravity = crowd.gravity[i];
      options.carry = crowd.carry[i];
      const auto& [shape, path] = crowd.before[i];
      VoxelBody body = {shape, path.from, path.motion};
      MoveSurfaces met;
      step(terrain, body, options, met);
      body.shape = {};
      ASSERT_TRUE(stepped[i] == std::pair(body, met)) << crowd.before[i];
      ASSERT_TRUE(!has(body.flags, kGrounded) || terrain.octree().is_solid_at(met.ground_cell));
      ASSERT_TRUE(!has(body.flags, kWall) || terrain.octree().is_solid_at(met.wall_cell));
      ASSERT_EQ(has(body.flags, kWall), met.wall_normal != Vec3{});
      ASSERT_TRUE(body.flags == kStuck || !cast_shape(terrain, shape, {body.position, {}}));
      walls += has(body.flags, kWall) ? 1 : 0;
    }
    EXPECT_GT(walls, 30);
  }
}

TEST_P(StepColumns, MarkABodyWithABadValueInvalid) {
  Random random(4);
  const auto terrain = terrain_of({kFloor});
  Crowd crowd(random, terrain);
  crowd.step_height[1] = -1;
  crowd.step_height[2] = INFINITY;
  crowd.snap_distance[3] = NAN;
  crowd.gravity.y[4] = INFINITY;
  crowd.carry.x[5] = NAN;
  const Stepped stepped(terrain, crowd, {}, batch_options());
  for (std::size_t i = 0; i < 20; ++i) {
    const bool bad = i >= 1 && i <= 5;
    EXPECT_EQ(stepped.flags[i] == kInvalid, bad) << i;
    EXPECT_EQ(stepped.columns.motion[i] == crowd.before[i].path.motion, bad) << i;
  }
  crowd.carry.z.pop_back();
  EXPECT_THROW(Stepped(terrain, crowd, {}, batch_options()), Error);
}

TEST_P(StepColumns, OnAStreamedWorldLoadWhatTheyNeedUnlessItIsConst) {
  Random random(5);
  const VoxelTerrainCollider whole(rough_octree(random, kMaxOctreeDepth, 45, 1500));
  VoxelTerrainCollider streamed(stream_of(whole.octree(), {{-64, -64, -64}, {64, 64, 64}}, 1 << 30),
                                {.non_solid_materials = {kRoughWater}});
  streamed.preload({{-64, -64, -64}, {0, 64, 64}});
  const Crowd crowd(random, whole);
  const Stepped wanted(whole, crowd, kEveryOption, batch_options());
  const Stepped plain(std::as_const(streamed), crowd, kEveryOption, {Isa::kScalar});
  const Stepped reading(std::as_const(streamed), crowd, kEveryOption, batch_options());
  const Stepped loading(streamed, crowd, kEveryOption, batch_options());
  EXPECT_EQ(reading.flags, plain.flags);
  EXPECT_GT(std::ranges::count(reading.flags, kNotLoaded), 200);
  EXPECT_LT(std::ranges::count(reading.flags, kNotLoaded), 500);
  for (std::size_t i = 0; i < Crowd::kCount; ++i) {
    ASSERT_TRUE(loading[i] == wanted[i]) << crowd.before[i];
    ASSERT_TRUE(reading.flags[i] == kNotLoaded || reading[i] == wanted[i]) << crowd.before[i];
  }
}

}  // namespace
}  // namespace talus::test
