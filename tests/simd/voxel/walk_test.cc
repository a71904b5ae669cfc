// How characters walk, jump and fall at every voxel size: their footing, pace and energy.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "talus/tests/support/every_form.h"
#include "talus/tests/support/landscape.h"
#include "talus/tests/support/random.h"

namespace talus::test {
namespace {

using enum MoveFlags;

constexpr Box kBox = {{0.3F, 0.9F, 0.3F}};
constexpr Capsule kCapsule = {.radius = 0.3F, .half_height = 0.6F};
constexpr std::array<Shape, 2> kPeople = {kBox, kCapsule};
constexpr std::array<Shape, 5> kShapes = {kBox, kCapsule, Sphere{0.12F}, Sphere{0.9F},
                                          Capsule{0.1F, 1.2F}};
constexpr double kGravity = 9.81;

double level_distance(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.z - b.z); }

/// The parameter is the voxel size.
class Walk : public ::testing::TestWithParam<double> {
 protected:
  static double voxel() { return GetParam(); }

  static StepOptions walking() {
    return {.move = {.step_height = static_cast<float>(std::max(0.35, 1.1 * voxel())),
                     .snap_distance = static_cast<float>(std::max(0.35, 2.1 * voxel()))}};
  }

  /// Steps bodies that each hold the level velocity that they start with, and checks after each
  /// step that none has gone farther than it was asked to. Calls `look` with each body after each
  /// step.
  template <class Look>
  static void drive(VoxelTerrainCollider& terrain, std::vector<VoxelBody>& bodies, int frames,
                    const StepOptions& options, const Look& look) {
    const std::vector<VoxelBody> first = bodies;
    for (int frame = 0; frame < frames && !HasFailure(); ++frame) {
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        bodies[i].velocity = {first[i].velocity.x, bodies[i].velocity.y, first[i].velocity.z};
      }
      const std::vector<VoxelBody> before = bodies;
      steps(terrain, bodies, options);
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        const double asked = std::hypot(first[i].velocity.x, first[i].velocity.z) * options.dt;
        const double pace = level_distance(bodies[i].position, before[i].position) / asked;
        if (has(before[i].flags, kGrounded) && before[i].velocity.y <= 0) {
          EXPECT_LE(pace, 1.002) << Query{before[i].shape,
                                          {before[i].position, before[i].velocity}};
        }
        look(before[i], bodies[i], pace);
      }
    }
  }

  static void expect_footing_and_pace(VoxelTerrainCollider& terrain, std::vector<VoxelBody> bodies,
                                      const StepOptions& options) {
    drive(terrain, bodies, 60, options,
          [](const VoxelBody& before, const VoxelBody& body, double pace) {
            const Query query = {before.shape, {before.position, before.velocity}};
            EXPECT_EQ(body.flags, kGrounded) << query;
            EXPECT_GE(pace, 0.97) << query;
            EXPECT_EQ(body.velocity.y, 0) << query;
          });
  }

  /// Every shape, each way along `heading`, at a stroll, a walk and a run.
  static std::vector<VoxelBody> up_and_down(const VoxelTerrainCollider& terrain, double heading) {
    std::vector<VoxelBody> bodies;
    for (const Shape& shape : kShapes) {
      for (const double speed : {0.2, -0.2, 1.4, -1.4, 4.3, -4.3}) {
        bodies.push_back(standing(terrain, shape, 0.13, 0.07));
        bodies.back().velocity = vector_cast<float>(toward(heading) * speed);
      }
    }
    return bodies;
  }

  /// How high a person gets who keeps running at a cliff, which rises toward `heading`.
  static double rise_at_cliff(const Shape& shape, double degrees, double heading, double approach,
                              float jump, const StepOptions& options) {
    const Point up = toward(heading) * std::tan(radians(degrees));
    VoxelTerrainCollider terrain = landscape(
        voxel(), [=](double x, double z) { return std::clamp(x * up.x + z * up.z, 0.0, 6.0); });
    const Point start = toward(approach) * -2;
    std::vector bodies = {standing(terrain, shape, start.x, start.z)};
    bodies[0].velocity = vector_cast<float>(toward(approach) * 4 + Point{0, jump, 0});
    const double floor = bodies[0].position.y;
    double rise = 0;
    drive(terrain, bodies, 100, options, [&](const VoxelBody&, const VoxelBody& body, double) {
      rise = std::max(rise, body.position.y - floor);
    });
    return rise;
  }
};

class FineWalk : public Walk {};

std::string name_of(const ::testing::TestParamInfo<double>& size) {
  return std::to_string(std::lround(size.param * 100)) + "cm";
}

INSTANTIATE_TEST_SUITE_P(Voxels, Walk, ::testing::Values(1, 0.25, 0.1, 0.05), name_of);
INSTANTIATE_TEST_SUITE_P(Voxels, FineWalk, ::testing::Values(0.1, 0.05), name_of);

TEST_P(Walk, KeepsItsFootingAndPaceOnRamps) {
  for (const double degrees : {20, 45}) {
    for (const double heading : {0, 30}) {
      VoxelTerrainCollider terrain = ramp(voxel(), degrees, heading);
      expect_footing_and_pace(terrain, up_and_down(terrain, heading), walking());
    }
  }
}

TEST_P(Walk, KeepsItsFootingAndPaceOnRandomHills) {
  for (int seed = 0; seed < 3; ++seed) {
    Random random(seed);
    // Three waves, with a grade of 0.3 each at most.
    std::array<Point, 3> waves;
    for (Point& wave : waves)
      wave = toward(random.real(0, 360)) * random.real(0.4, 2) + Point{0, random.real(0, 6), 0};
    VoxelTerrainCollider terrain = landscape(
        voxel(),
        [&](double x, double z) {
          double height = 0;
          for (const Point& wave : waves)
            height += std::sin(wave.x * x + wave.z * z + wave.y) * 0.3 / std::hypot(wave.x, wave.z);
          return height;
        },
        7);
    std::vector<VoxelBody> bodies;
    for (int i = 0; i < 40; ++i) {
      const auto radius = static_cast<float>(random.real(0.05, 1));
      const Shape any =
          Capsule{radius, static_cast<float>(random.chance(0.3) ? 0 : random.real(0, 1))};
      bodies.push_back(standing(terrain, i % 4 == 0 ? kShapes.at(i % 5) : any, random.real(-1, 1),
                                random.real(-1, 1)));
      bodies.back().velocity =
          vector_cast<float>(toward(random.real(0, 360)) * random.real(0.1, 4.5));
    }
    expect_footing_and_pace(terrain, bodies, walking());
  }
}

TEST_P(Walk, GainsNoEnergyFromWhatItMeetsInTheAir) {
  VoxelTerrainCollider terrain = landscape(voxel(), [](double x, double z) {
    return 2 * std::sin(1.3 * x) * std::cos(1.1 * z) + std::abs(x);
  });
  const auto energy = [](const VoxelBody& body) {
    const Point v = vector_cast<double>(body.velocity);
    return (v.x * v.x + v.y * v.y + v.z * v.z) / 2 + kGravity * body.position.y;
  };
  Random random(5);
  std::vector<VoxelBody> bodies;
  for (int i = 0; i < 100; ++i) {
    bodies.push_back(standing(terrain, kShapes.at(i % 5), random.real(-3, 3), random.real(-3, 3)));
    bodies.back().velocity = vector_cast<float>(toward(random.real(0, 360)) * random.real(0, 6) +
                                                Point{0, random.real(1, 6), 0});
  }
  int contacts = 0;
  for (int frame = 0; frame < 60; ++frame) {
    const std::vector<VoxelBody> before = bodies;
    steps(terrain, bodies, {});
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      // Walking uphill is work that the walker does.
      if (has(before[i].flags | bodies[i].flags, kGrounded)) continue;
      contacts += bodies[i].flags != kNone ? 1 : 0;
      ASSERT_LE(energy(bodies[i]), energy(before[i]) + 1e-4)
          << Query{before[i].shape, {before[i].position, before[i].velocity}};
    }
  }
  EXPECT_GT(contacts, 20);
}

TEST_P(Walk, AJumpAtACliffIsNoHigherThanAnyOther) {
  for (const Shape& shape : kPeople) {
    for (const double degrees : {63, 72, 79}) {
      for (const double heading : {0, 25}) {
        // It may come down on a rim, and then walk to the top of that voxel.
        EXPECT_LT(rise_at_cliff(shape, degrees, heading, heading, 4, {}),
                  4 * 4 / (2 * kGravity) + 0.3)
            << degrees;
      }
    }
  }
}

TEST_P(FineWalk, KeepsItsFootingAndPaceOnStairs) {
  VoxelTerrainCollider terrain =
      landscape(voxel(), [](double x, double) { return std::floor(x / 0.3) * 0.2; });
  StepOptions options = walking();
  expect_footing_and_pace(terrain, up_and_down(terrain, 0), options);
  options.move.max_climb = static_cast<float>(radians(50));
  std::vector<VoxelBody> bodies = up_and_down(terrain, 20);
  expect_footing_and_pace(terrain, bodies, options);
}

TEST_P(FineWalk, StaysGroundedAtTheFootOfACliffThatItCannotClimb) {
  VoxelTerrainCollider terrain =
      landscape(voxel(), [](double x, double z) { return std::max(0.15 * x + 0.1 * z, 4 * x); });
  std::vector<VoxelBody> bodies;
  for (const double heading : {0, 10, 20, 30, 40, 50}) {
    bodies.push_back(standing(terrain, Sphere{0.9F}, -2.5, -3));
    bodies.back().velocity = vector_cast<float>(toward(heading) * 3);
  }
  drive(terrain, bodies, 100, {.move = {.snap_distance = 0.1F}},
        [](const VoxelBody& before, const VoxelBody& body, double) {
          EXPECT_TRUE(has(body.flags, kGrounded)) << before.position;
          EXPECT_LT(body.position.y, 1.2);
        });
}

TEST_P(FineWalk, MaxClimbStopsItOnACliffFromAnyDirection) {
  StepOptions options = walking();
  for (const Shape& shape : kPeople) {
    options.move.max_climb = MoveOptions().max_climb;
    EXPECT_GT(rise_at_cliff(shape, 70, 0, 0, 0, options), 5.9);
    options.move.max_climb = static_cast<float>(radians(50));
    const double most = options.move.step_height + 0.6 * std::tan(radians(50)) + 2 * voxel();
    for (const auto& [heading, approach] : {std::pair(0, 0), {0, 65}, {45, 45}, {30, 0}}) {
      for (const double degrees : {62, 70}) {
        EXPECT_LT(rise_at_cliff(shape, degrees, heading, approach, 0, options), most)
            << degrees << " " << heading << " " << approach;
      }
    }
  }
}

TEST_P(FineWalk, MaxClimbLetsItUpAGentlerRamp) {
  StepOptions options = walking();
  options.move.max_climb = static_cast<float>(radians(50));
  for (const double heading : {0, 30, 45}) {
    VoxelTerrainCollider terrain = ramp(voxel(), 45, heading);
    expect_footing_and_pace(terrain, up_and_down(terrain, heading), options);
  }
}

TEST_P(FineWalk, SideStepKeepsItsPaceAlongAWallOffTheGrid) {
  StepOptions options = walking();
  options.move.side_step = static_cast<float>(1.5 * voxel());
  for (const double heading : {10, 30, 45, 80, 200}) {
    const Point along = toward(heading);
    const Point into = toward(heading + 90);
    VoxelTerrainCollider terrain = landscape(
        voxel(), [=](double x, double z) { return x * into.x + z * into.z > 0.55 ? 3 : 0; });
    for (const Shape& shape : kPeople) {
      for (const double turn : {20, 35, 145, 160}) {
        std::vector bodies = {standing(terrain, shape, 0, 0)};
        bodies[0].velocity = vector_cast<float>(toward(heading + turn) * 1.4);
        drive(terrain, bodies, 180, options, [](const VoxelBody&, const VoxelBody& body, double) {
          EXPECT_TRUE(has(body.flags, kGrounded));
        });
        const double gone = bodies[0].position.x * along.x + bodies[0].position.z * along.z;
        EXPECT_GT(gone / (3 * 1.4 * std::cos(radians(turn))), 0.7)
            << heading << " " << turn << " " << shape.radius;
      }
    }
  }
}

TEST(RoundMove, FallsWhilePressedBetweenTwoPillars) {
  const auto terrain = terrain_of({{{1, -50, 0}, {2, 50, 1}}, {{0, -50, -2}, {1, 50, -1}}});
  const MoveResult result =
      move(terrain, Capsule{1.2F, 2.4F}, {2.2, 0, -1.183216}, {-0.75F, -0.05F, 0.75F});
  EXPECT_TRUE(near(result.position, {2.2, -0.05, -1.183216}, 1e-4));
}

TEST(RoundMove, StandsOnTheRimOfAStepButNotOfACliff) {
  const auto terrain = terrain_of({kFloor, {{0, 0, -9}, {9, 2, 9}}});
  const Point rim = {-0.48, 2.14, 0.5};  // 74 degrees round the edge.
  for (const MoveOptions& options : {MoveOptions{.step_height = 2}, {.snap_distance = 2}}) {
    EXPECT_EQ(move(terrain, Sphere{0.5F}, rim, {0, -1, 0}, options),
              (MoveResult{rim, kGrounded, 1}));
  }
  EXPECT_LT(move(terrain, Sphere{0.5F}, rim, {0, -1, 0}, {.step_height = 1.9F}).position.y, 1.3);
}

TEST(RoundMove, ClimbsAndSnapsFartherThanFloatsAreExactFor) {
  const auto terrain = terrain_of({kFloor, {{0, 0, -9}, {9, 900, 9}}});
  const MoveOptions options = {.step_height = 1000, .snap_distance = 1000};
  EXPECT_TRUE(near(move(terrain, kCapsule, {-1, 0.9, 0.5}, {2, 0, 0}, options).position,
                   {1, 900.9, 0.5}, 1e-6));
  EXPECT_TRUE(near(move(terrain, kCapsule, {1, 900.9, 0.5}, {-2, 0, 0}, options).position,
                   {-1, 0.9, 0.5}, 1e-6));
}

}  // namespace
}  // namespace talus::test
