// A body's sensors, and `resolve_collision`. The ground is at y = 32, so a body stands at y = 12.
#include <cmath>
#include <tuple>
#include <utility>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using test::flat_ground;
using test::ramp;
using test::slab;

TileMap filled(const CellBox2& box, const Tile& tile = Tile::full(), TileMap map = {}) {
  map.fill_box(box, tile);
  return map;
}

PhysicsState resolved(const TileMap& map, PhysicsState body) {
  resolve_collision(map, body);
  return body;
}

TileEvents events_of(const TileMap& map, PhysicsState body) {
  return resolve_collision(map, body).events;
}

constexpr TileOptions kTopOnly = {.solidity = Solidity::kTopOnly};

/// A map with the one pixel at an offset from the origin, turned counter-clockwise with a quadrant.
TileMap with_pixel(double right, double down, int quadrant) {
  for (int turn = 0; turn < quadrant; ++turn) std::tie(right, down) = std::pair(down, -right);
  const Cell2 pixel = {static_cast<int>(std::floor(right + 0.5)),
                       static_cast<int>(std::floor(down + 0.5))};
  TileRows rows = {};
  rows[pixel.y & 15] = static_cast<std::uint16_t>(1U << (pixel.x & 15));
  TileMap map;
  map.set({pixel.x >> 4, pixel.y >> 4}, Tile::from_rows(rows));
  return map;
}

TEST(BodySensors, TurnWithTheQuadrant) {
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    SCOPED_TRACE(quadrant);
    const PhysicsState body = {
        .x = 0.5F, .y = 0.5F, .angle = static_cast<ByteAngle>(64 * quadrant), .on_ground = true};
    for (const int sign : {-1, 1}) {
      EXPECT_EQ(find_floor(with_pixel(9 * sign, 23, quadrant), body).distance, 2.5F);
      EXPECT_FALSE(find_floor(with_pixel(8 * sign, 23, quadrant), body).found);
      EXPECT_EQ(find_ceiling(with_pixel(9 * sign, -24, quadrant), body).distance, 3.5F);
      const Side side = sign < 0 ? Side::kLeft : Side::kRight;
      for (const int down : {0, 8, -16}) {
        EXPECT_EQ(find_wall_push(with_pixel(12 * sign, down, quadrant), body, side).distance, 1.5F);
      }
      EXPECT_FALSE(find_wall_push(with_pixel(12 * sign, 9, quadrant), body, side).found);
    }
  }
}

TEST(BodySensors, TheLeftFootWinsATieInEveryQuadrant) {
  // For each quadrant, the cells under the left foot and the right, from a body at the origin.
  const Cell2 cells[4][2] = {
      {{-1, 1}, {0, 1}}, {{1, 0}, {1, -1}}, {{0, -2}, {-1, -2}}, {{-2, -1}, {-2, 0}}};
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    TileMap map;
    map.set(cells[quadrant][0], Tile::full({.angle = 5}));
    map.set(cells[quadrant][1], Tile::full({.angle = 10}));
    const PhysicsState body = {.angle = static_cast<ByteAngle>(64 * quadrant), .on_ground = true};
    EXPECT_EQ(find_floor(map, body), (SensorResult{true, -4, 5})) << quadrant;
  }
}

TEST(BodySensors, PassOverFloorsThatAreTooDeep) {
  const TileMap ground =
      filled({{-2, 2}, {2, 6}}, Tile::full(), filled({{-2, 1}, {2, 2}}, slab(1)));
  const auto found_at_depth = [](const TileMap& map, float depth, PhysicsState body) {
    body.y = 11 + depth;
    return find_floor(map, body).found;
  };
  EXPECT_TRUE(found_at_depth(ground, 14, {.on_ground = true}));
  EXPECT_FALSE(found_at_depth(ground, 14.5F, {.on_ground = true}));
  EXPECT_TRUE(found_at_depth(ground, 20, {.y_vel = 1}));
  EXPECT_FALSE(found_at_depth(ground, 21, {.y_vel = 1}));
  EXPECT_TRUE(found_at_depth(ground, 21, {.y_vel = 21}));
  EXPECT_FALSE(found_at_depth(ground, 30, {.y_vel = 99})) << "buried";

  const TileMap platform =
      filled({{-2, 2}, {2, 3}}, slab(16, kTopOnly), filled({{-2, 1}, {2, 2}}, slab(1, kTopOnly)));
  EXPECT_TRUE(found_at_depth(platform, 10, {.y_vel = 2}));
  EXPECT_FALSE(found_at_depth(platform, 10.5F, {.y_vel = 2}));
}

TEST(BodySensors, PassOverCeilingsThatAreTooDeep) {
  const TileMap map = filled({{-2, -1}, {2, 0}}, slab(15), filled({{-2, 0}, {2, 1}}));
  EXPECT_EQ(find_ceiling(map, {.y = 16, .y_vel = -1}).distance, -20);
  EXPECT_FALSE(find_ceiling(map, {.y = 15, .y_vel = -1}).found);
  EXPECT_TRUE(find_ceiling(map, {.y = 15, .y_vel = -21}).found);
}

TEST(BodySensors, AWallSensorIsOffWhileMovingAway) {
  const TileMap map = filled({{2, -1}, {3, 2}});
  EXPECT_EQ(find_wall_push(map, {.x = 24}, Side::kRight).distance, -2);
  EXPECT_FALSE(find_wall_push(map, {.x = 24, .x_vel = -1}, Side::kRight).found);
  EXPECT_FALSE(
      find_wall_push(map, {.x = 24, .ground_speed = -1, .on_ground = true}, Side::kRight).found);
}

TEST(BodySensors, StillSeeAThinWallOrPlatformThatTheOutlineHasPassed) {
  const TileMap wall = filled({{0, -2}, {1, 2}}, Tile::from_heights({16}));
  EXPECT_EQ(resolved(wall, {.x = -3, .x_vel = 7}).x, -10);
  const TileMap platform = filled({{-2, 1}, {2, 2}}, slab(1));
  EXPECT_EQ(resolved(platform, {.y = 18, .y_vel = 7}).y, 11);
  EXPECT_EQ(resolved(platform, {.y = 45, .y_vel = -7}).y, 52);
}

TEST(LandingSpeed, DependsOnHowSteepTheFloorIs) {
  const auto speed = [](ByteAngle angle, float x_vel, float y_vel) {
    return calculate_landing_speed({.x_vel = x_vel, .y_vel = y_vel, .angle = angle});
  };
  EXPECT_EQ(speed(16, 1, 8), 1);
  EXPECT_EQ(speed(240, 1, 8), 1);
  EXPECT_EQ(speed(17, 1, 8), -4);
  EXPECT_EQ(speed(32, 1, 8), -4);
  EXPECT_EQ(speed(224, 1, 8), 4);
  EXPECT_EQ(speed(33, 1, 8), -8);
  EXPECT_EQ(speed(223, 1, 8), 8);
  EXPECT_EQ(speed(32, 5, 8), 5) << "the candidate is smaller";
  EXPECT_EQ(speed(40, 1, -8), 1) << "it is rising";
}

TEST(Resolve, FollowsAFloorWithin14Pixels) {
  const TileMap map = flat_ground();
  EXPECT_EQ(resolved(map, {.y = -2, .ground_speed = 2, .on_ground = true}),
            (PhysicsState{.y = 12, .x_vel = 2, .ground_speed = 2, .on_ground = true}));
  PhysicsState body = {.y = -2.5F, .angle = 9, .on_ground = true};
  EXPECT_EQ(resolve_collision(map, body), (TileMoveResult{TileEvents::kLeftGround, kAir}));
  EXPECT_EQ(body, (PhysicsState{.y = -2.5F}));
}

TEST(Resolve, StandsOnTheHigherFloorAndReportsItsMaterial) {
  const TileMap map =
      filled({{1, 1}, {2, 2}}, slab(8, {.angle = 10, .material = 7}), flat_ground());
  PhysicsState body = {.x = 14, .y = 12, .ground_speed = 4, .on_ground = true};
  EXPECT_EQ(resolve_collision(map, body), (TileMoveResult{TileEvents::kNone, 7}));
  EXPECT_EQ(body.y, 4);
  EXPECT_EQ(body.angle, 10);
  EXPECT_FLOAT_EQ(body.x_vel, 4 * std::cos(byte_angle_to_rad(10)));
  EXPECT_FLOAT_EQ(body.y_vel, -4 * std::sin(byte_angle_to_rad(10)));
}

TEST(Resolve, IgnoresAnAngleThatDoesNotFaceTheBody) {
  const PhysicsState body = {.y = 12, .on_ground = true};
  EXPECT_EQ(resolved(filled({{-2, 2}, {2, 3}}, Tile::full({.angle = 64})), body).angle, 0);
  EXPECT_EQ(resolved(filled({{-2, 2}, {2, 3}}, Tile::full({.angle = 63})), body).angle, 63);
}

TEST(Resolve, SnapsAgainWhenTheQuadrantChanges) {
  const TileMap map = filled({{2, -2}, {3, 2}}, Tile::full({.angle = 50}),
                             filled({{-2, 2}, {3, 3}}, Tile::full({.angle = 40})));
  const PhysicsState body = resolved(map, {.x = 7, .y = 10, .ground_speed = 5, .on_ground = true});
  EXPECT_EQ(body.y, 12);
  EXPECT_EQ(body.x, 12);
  EXPECT_EQ(body.angle, 40);
}

TEST(Resolve, LandsOnlyOnTouchingAFloorThatItIsNotLeaving) {
  const TileMap map = flat_ground();
  EXPECT_EQ(resolved(map, {.y = 14, .x_vel = 3, .y_vel = 2}),
            (PhysicsState{.y = 12, .x_vel = 3, .ground_speed = 3, .on_ground = true}));
  EXPECT_EQ(events_of(map, {.y = 12, .y_vel = 2}), TileEvents::kLanded);
  EXPECT_EQ(events_of(map, {.y = 11.9F, .y_vel = 4}), TileEvents::kNone);
  EXPECT_EQ(events_of(map, {.y = 14, .y_vel = -1}), TileEvents::kNone);
}

TEST(Resolve, LandsOnASlopeByItsNormal) {
  const TileMap map = filled({{1, 2}, {2, 3}}, ramp());
  const PhysicsState body = resolved(map, {.x = 14, .y = 22, .y_vel = 6});
  EXPECT_EQ(body.y, 20);
  EXPECT_EQ(body.angle, 32);
  EXPECT_EQ(body.ground_speed, -3);
  EXPECT_TRUE(resolved(map, {.x = 14, .y = 22, .x_vel = 6, .y_vel = -1}).on_ground);
  EXPECT_FALSE(resolved(map, {.x = 14, .y = 22, .x_vel = -6, .y_vel = 1}).on_ground);
}

TEST(Resolve, EachSolidityStopsItsOwnSensors) {
  struct Row {
    Solidity solidity;
    bool floor, wall, ceiling;
  };
  for (const Row row :
       {Row{Solidity::kNotSolid, false, false, false}, Row{Solidity::kTopOnly, true, false, false},
        Row{Solidity::kFull, true, true, true}, Row{Solidity::kLrbOnly, false, true, true}}) {
    SCOPED_TRACE(static_cast<int>(row.solidity));
    const TileMap map = filled({{0, 2}, {2, 3}}, Tile::full({.solidity = row.solidity}));
    EXPECT_EQ(resolved(map, {.x = 12, .y = 14, .y_vel = 5}).on_ground, row.floor);
    EXPECT_EQ(resolved(map, {.x = -8, .y = 40, .x_vel = 3}).x, row.wall ? -10 : -8);
    EXPECT_EQ(resolved(map, {.x = 12, .y = 65, .y_vel = -4}).y, row.ceiling ? 68 : 65);
  }
}

TEST(Resolve, ARisingBodyDoesNotSeeTopOnlyFloors) {
  const TileMap map = filled({{0, 2}, {2, 3}}, Tile::full(kTopOnly));
  EXPECT_FALSE(find_floor(map, {.x = 12, .y = 14, .y_vel = -5}).found);
  EXPECT_TRUE(find_floor(map, {.x = 12, .y = 14, .y_vel = -5, .on_ground = true}).found);
}

TEST(Resolve, WallsPushOutAndStopTheBody) {
  const TileMap map = filled({{2, -1}, {3, 2}}, Tile::full(), flat_ground());
  const auto running = [](float x, float speed) {
    return PhysicsState{.x = x, .y = 12, .x_vel = speed, .ground_speed = speed, .on_ground = true};
  };
  EXPECT_EQ(resolved(map, running(24, 3)), running(22, 0));
  EXPECT_EQ(resolved(map, running(56, -3)), running(58, 0));
  EXPECT_EQ(resolved(map, running(24, 0)), running(22, 0));
  EXPECT_EQ(resolved(map, running(38, 16)), running(22, 0)) << "its centre was in the wall";
  EXPECT_EQ(resolved(map, running(22.5F, -3)), running(22.5F, -3));
  EXPECT_EQ(events_of(map, running(24, 3)), TileEvents::kWall);
  EXPECT_EQ(events_of(map, running(22, 3)), TileEvents::kNone);
  EXPECT_EQ(
      resolved(map, {.x = 26, .y = 18, .ground_speed = 3, .on_ground = true, .rolling = true}).x,
      24);
}

TEST(Resolve, FallsOnBesideAWall) {
  EXPECT_EQ(resolved(filled({{2, -9}, {4, 11}}), {.x = 27, .y = 14, .x_vel = 5, .y_vel = 12}),
            (PhysicsState{.x = 22, .y = 14, .y_vel = 12}));
}

TEST(Resolve, ACeilingStopsARiseButDoesNotPushABodyIntoItsFloor) {
  const TileMap roof = filled({{-4, -1}, {4, 0}});
  EXPECT_EQ(resolved(roof, {.y = 17, .x_vel = 1, .y_vel = -4}),
            (PhysicsState{.y = 20, .x_vel = 1}));
  EXPECT_EQ(resolved(roof, {.y = 17, .y_vel = 2}).y_vel, 2);

  const TileMap tunnel =
      filled({{-4, -1}, {4, 0}}, slab(10).flipped(Flip::kVertical), flat_ground());
  PhysicsState body = {.y = 12, .on_ground = true};
  EXPECT_EQ(resolve_collision(tunnel, body).events, TileEvents::kCeiling);
  EXPECT_EQ(body.y, 12);
}

TEST(Resolve, ReportsBodiesThatAreStuckOrHaveLeftTheMap) {
  const TileMap map = filled({{-9, 0}, {9, 9}});
  EXPECT_EQ(events_of(map, {.y = 70}), TileEvents::kStuck);
  EXPECT_EQ(events_of(map, {.y = 177}), TileEvents::kLeftMap);
  EXPECT_EQ(events_of(map, {.x = -177}), TileEvents::kLeftMap);
  EXPECT_EQ(events_of(map, {.x = 177}), TileEvents::kLeftMap);
  EXPECT_EQ(events_of(map, {.y = -5000}), TileEvents::kNone) << "it will come down";
}

TEST(Resolve, TakesItsRadiiFromTheOptions) {
  PhysicsState body = {.y = 20, .on_ground = true};
  resolve_collision(flat_ground(), body, {.run = {.radii = {4, 10}}});
  EXPECT_EQ(body.y, 22);
  EXPECT_THROW(resolve_collision(flat_ground(), body, {.run = {.radii = {16, 10}}}), Error);
}

TEST(Resolve, WorksOverAnyCallable) {
  const auto endless_floor = [](int /*x*/, int y) {
    return y == 2 ? std::optional(Tile::full({.material = 200})) : std::nullopt;
  };
  PhysicsState body = {.x = 9000, .y = 15, .y_vel = 3};
  EXPECT_EQ(resolve_collision(endless_floor, body), (TileMoveResult{TileEvents::kLanded, 200}));
  EXPECT_EQ(body.y, 12);
}

}  // namespace
}  // namespace talus
