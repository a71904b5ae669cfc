// Whole frames. The ground is at y = 32, so a body stands at y = 12, or rolls at y = 18.
#include <algorithm>
#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using enum Buttons;
using test::flat_ground;
using test::ramp;
using test::slab;

struct Journey {
  PhysicsState body;
  TileEvents events = TileEvents::kNone;
  std::set<int> quadrants;
  int airborne_frames = 0;
  float least_y = 1e9F;
};

Journey travel(const TileMap& map, const PhysicsState& start, Buttons buttons, int frames = 1,
               const PhysicsOptions& options = {}) {
  Journey journey = {start};
  for (int frame = 0; frame < frames; ++frame) {
    journey.events = journey.events | step(map, journey.body, buttons, options).events;
    if (journey.body.on_ground) journey.quadrants.insert(get_quadrant(journey.body.angle));
    journey.airborne_frames += journey.body.on_ground ? 0 : 1;
    journey.least_y = std::min(journey.least_y, journey.body.y);
  }
  return journey;
}

PhysicsState running(float speed, ByteAngle angle = 0) {
  return {.y = 12, .ground_speed = speed, .angle = angle, .on_ground = true};
}

PhysicsState rolling(float speed, ByteAngle angle = 0) {
  return {.y = 18, .ground_speed = speed, .angle = angle, .on_ground = true, .rolling = true};
}

TileMap ground_with(const CellBox2& box, const Tile& tile = Tile::full()) {
  TileMap map = flat_ground();
  map.fill_box(box, tile);
  return map;
}

float speed_after(const PhysicsState& body, Buttons buttons, int frames = 1) {
  return travel(flat_ground(), body, buttons, frames).body.ground_speed;
}

TEST(Running, AcceleratesToTopSpeedAndKeepsAnyMore) {
  EXPECT_EQ(speed_after(running(0), kRight, 10), 0.46875F);
  EXPECT_EQ(speed_after(running(0), kLeft, 200), -6);
  EXPECT_EQ(speed_after(running(9), kRight, 10), 9);
  EXPECT_EQ(speed_after(running(40), kRight), 16);
}

TEST(Running, SlowsByFrictionOrBraking) {
  EXPECT_EQ(speed_after(running(3), kNone), 3 - 0.046875F);
  EXPECT_EQ(speed_after(running(3), kLeft | kRight), 3 - 0.046875F);
  EXPECT_EQ(speed_after(running(-0.03F), kNone), 0);
  EXPECT_EQ(speed_after(running(3), kLeft), 2.5F);
}

TEST(Rolling, OnlySlows) {
  EXPECT_EQ(speed_after(rolling(3), kRight), 3 - 0.0234375F);
  EXPECT_EQ(speed_after(rolling(3), kLeft), 3 - 0.0234375F - 0.125F);
}

TEST(Rolling, StartsAndStopsAtHalfAPixelWithTheFeetInPlace) {
  EXPECT_FALSE(travel(flat_ground(), running(0.5F), kDown).body.rolling);
  const PhysicsState curled = travel(flat_ground(), running(0.6F), kDown).body;
  EXPECT_TRUE(curled.rolling);
  EXPECT_EQ(curled.y, 18);
  const Journey stood = travel(flat_ground(), curled, kNone, 3);
  EXPECT_FALSE(stood.body.rolling);
  EXPECT_EQ(stood.body.y, 12);
  EXPECT_EQ(stood.airborne_frames, 0);
}

TEST(Slopes, PullDownhillExceptOnABodyAtRest) {
  const float sine = std::sin(byte_angle_to_rad(16));
  EXPECT_FLOAT_EQ(speed_after(running(7, 16), kRight), 7 - 0.125F * sine);
  EXPECT_FLOAT_EQ(speed_after(rolling(4, 16), kNone), 4 - 0.078125F * sine - 0.0234375F);
  EXPECT_FLOAT_EQ(speed_after(rolling(-4, 16), kNone), -4 - 0.3125F * sine + 0.0234375F);
  EXPECT_EQ(speed_after(running(0, 32), kNone), 0);
}

TEST(Slopes, DoNotPullOnACeiling) {
  const PhysicsState body = {.y = 84, .ground_speed = 7, .angle = 100, .on_ground = true};
  EXPECT_EQ(speed_after(body, kRight), 7);
}

TEST(Air, HasGravityAndControlUpToTopSpeed) {
  const TileMap air;
  EXPECT_EQ(travel(air, {}, kRight, 2).body,
            (PhysicsState{.x = 0.28125F, .y = 0.21875F, .x_vel = 0.1875F, .y_vel = 0.4375F}));
  EXPECT_EQ(travel(air, {}, kLeft, 100).body.x_vel, -6);
  EXPECT_EQ(travel(air, {.x_vel = 9}, kRight).body.x_vel, 9);
}

TEST(Air, DragsOnlyNearTheTopOfARise) {
  const TileMap air;
  EXPECT_EQ(travel(air, {.x_vel = 4, .y_vel = -3}, kNone).body.x_vel, 3.875F);
  EXPECT_EQ(travel(air, {.x_vel = 4, .y_vel = -4}, kNone).body.x_vel, 4);
  EXPECT_EQ(travel(air, {.x_vel = 4, .y_vel = 0}, kNone).body.x_vel, 4);
}

TEST(Jump, RisesAHundredPixelsWhenHeldThenStandsUpAndWaitsForRelease) {
  const Journey journey = travel(flat_ground(), running(0), kJump, 100);
  EXPECT_EQ(18 - journey.least_y, 99.84375F);  // 6.5 + 6.28125 + ... + 0.15625
  EXPECT_EQ(journey.airborne_frames, 60);
  EXPECT_EQ(journey.events, TileEvents::kLeftGround | TileEvents::kLanded);
  EXPECT_EQ(journey.body, (PhysicsState{.y = 12, .on_ground = true, .jump_held = true}));
}

TEST(Jump, RisesLessWhenReleased) {
  const PhysicsState launched = travel(flat_ground(), running(0), kJump).body;
  EXPECT_TRUE(launched.rolling && launched.jumping);
  EXPECT_EQ(18 - travel(flat_ground(), launched, kNone, 60).least_y, 45.09375F);  // 6.5 + 4 + ...
  EXPECT_EQ(travel(TileMap(), {.y_vel = -10}, kNone).body.y, -10) << "a spring is not a jump";
}

TEST(Jump, LeavesAlongTheNormal) {
  const PhysicsState on_wall = {
      .x = 140, .y = -99, .ground_speed = 5, .angle = 64, .on_ground = true};
  const PhysicsState body = travel(ground_with({{10, -20}, {11, 2}}), on_wall, kJump).body;
  EXPECT_EQ(body.x_vel, -6.5F);
  EXPECT_EQ(body.y_vel, -5 + 0.21875F);
  EXPECT_EQ(body.x, 146 - 6.5F);
}

TEST(Jump, NeedsSixPixelsOfHeadroom) {
  const auto jumps_under = [](int thickness) {
    const TileMap map = ground_with({{-4, -1}, {4, 0}}, slab(thickness).flipped(Flip::kVertical));
    return has(travel(map, running(0), kJump).events, TileEvents::kLeftGround);
  };
  EXPECT_TRUE(jumps_under(2));
  EXPECT_FALSE(jumps_under(3));
}

TEST(Jump, WithDownHeldDropsThroughATopOnlyPlatform) {
  for (const int thickness : {2, 16}) {
    const TileMap map =
        ground_with({{-4, -4}, {4, -3}}, slab(thickness, {.solidity = Solidity::kTopOnly}));
    const PhysicsState on_top = {.y = static_cast<float>(-68 - thickness), .on_ground = true};
    const Journey journey = travel(map, on_top, kDown | kJump, 60);
    EXPECT_GT(journey.least_y, on_top.y);
    EXPECT_EQ(journey.body.y, 12);
  }
  EXPECT_LT(travel(flat_ground(), running(0), kDown | kJump).body.y_vel, -6);
}

TEST(Slip, DropsASlowBodyOffAWallAndLocksItsControlsFor30FramesOnTheGround) {
  const TileMap map = ground_with({{2, -20}, {3, 2}});
  PhysicsState body = {.x = 12, .y = -99, .ground_speed = 2, .angle = 64, .on_ground = true};
  EXPECT_EQ(step(map, body, kNone).events, TileEvents::kLeftGround);
  EXPECT_EQ(body.ground_speed, 0);
  while (!body.on_ground) step(map, body, kNone);
  EXPECT_EQ(travel(map, body, kLeft, 30).body.ground_speed, 0);
  EXPECT_EQ(travel(map, body, kLeft, 31).body.ground_speed, -0.046875F);
}

TEST(Slip, ABodySlidesDownASteepSlopeWithoutBouncingOnIt) {
  const TileMap map = test::round_room(128);
  PhysicsState body = {.x = 98, .y = 50, .y_vel = 1};
  int departures = 0;
  for (int frame = 0; frame < 200; ++frame) {
    departures += has(step(map, body, kNone).events, TileEvents::kLeftGround) ? 1 : 0;
  }
  EXPECT_LE(departures, 2);
  EXPECT_LT(body.x, 70);
}

TEST(Obstacles, AWallAHighStepAndALowOverhangStopARunner) {
  for (const CellBox2 box :
       {CellBox2{{10, -2}, {12, 2}}, CellBox2{{10, 1}, {30, 2}}, CellBox2{{10, -2}, {19, 0}}}) {
    const Journey journey = travel(ground_with(box), running(6), kRight, 90);
    EXPECT_EQ(journey.body, (PhysicsState{.x = 150, .y = 12, .on_ground = true}));
    EXPECT_EQ(journey.airborne_frames, 0);
  }
}

TEST(Obstacles, ALowStepIsWalked) {
  const Journey journey = travel(ground_with({{10, 1}, {30, 2}}, slab(8)), running(6), kRight, 40);
  EXPECT_EQ(journey.body.x, 240);
  EXPECT_EQ(journey.body.y, 4);
}

TEST(Obstacles, ABodyRestsBesideAThinWall) {
  const TileMap map = ground_with({{0, -1}, {1, 2}}, slab(4).flipped(Flip::kDiagonal));
  const PhysicsState body = {.x = 2, .y = 12, .on_ground = true};
  EXPECT_EQ(travel(map, body, kNone, 5).body, body);
}

TEST(Surfaces, PlainBlocksAreWallsAndCeilingsToRunOn) {
  const TileMap map = ground_with({{0, -30}, {1, 2}});
  const Journey under =
      travel(map, {.y = 84, .ground_speed = 6, .angle = 128, .on_ground = true}, kRight, 20);
  EXPECT_EQ(under.body.x, -120);
  EXPECT_EQ(under.quadrants, std::set{2});
  const Journey up =
      travel(map, {.x = -20, .ground_speed = 10, .angle = 64, .on_ground = true}, kNone, 10);
  EXPECT_EQ(up.body.x, -20);
  EXPECT_EQ(up.quadrants, std::set{1});
  EXPECT_EQ(under.airborne_frames + up.airborne_frames, 0);
}

TEST(Surfaces, ARampStaysSmoothAcrossTileBorders) {
  TileMap map;
  for (int x = 0; x < 12; ++x) map.set({x, -x}, ramp({.solidity = Solidity::kTopOnly}));
  PhysicsState body = {.x = 15, .y = -29, .ground_speed = 6, .angle = 32, .on_ground = true};
  for (int frame = 0; frame < 20; ++frame) {
    step(map, body, kRight);
    ASSERT_EQ(body.angle, 32);
    ASSERT_EQ(body.y, -14 - std::floor(body.x));
  }
}

TEST(Surfaces, RoundRoomsAreLappedBothWaysRunningAndRolling) {
  // The last three have slivers of tiles, whose angles are far from the wall's own.
  for (const int radius : {48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 87, 102, 121}) {
    const TileMap map = test::round_room(radius);
    for (int speed = -16; speed <= 16; ++speed) {
      if (std::abs(speed) < 10) continue;
      for (PhysicsState body : {running(0), rolling(0)}) {
        body.y += static_cast<float>(radius - 33);
        body.ground_speed = static_cast<float>(speed);
        const Journey lap = travel(map, body, speed > 0 ? kRight : kLeft, radius * 3 / 4);
        EXPECT_EQ(lap.quadrants.size(), 4) << radius << " " << speed << " " << body.rolling;
        EXPECT_EQ(lap.airborne_frames, 0) << radius << " " << speed << " " << body.rolling;
      }
    }
  }
}

TEST(Tunnelling, NoFallPassesAThinPlatform) {
  for (const Solidity solidity : {Solidity::kFull, Solidity::kTopOnly}) {
    TileMap map;
    map.fill_box({{-2, 10}, {2, 11}}, slab(1, {.solidity = solidity}));
    for (const float speed : {8.0F, 16.0F, 40.0F, 999.0F, 60000.0F}) {
      for (float y = 0; y > -40; y -= 0.75F) {
        ASSERT_EQ(travel(map, {.y = y, .y_vel = speed}, kNone, 30).body.y, 155)
            << speed << " " << y;
      }
    }
  }
}

TEST(Tunnelling, NoBodyPassesAThinWallWhateverItsWidth) {
  TileMap map;
  map.fill_box({{0, -20}, {1, 20}}, Tile::from_heights({16}));
  for (const float width : {1.0F, 7.0F, 15.0F}) {
    const PhysicsOptions options = {.run = {.radii = {width, 20}}};
    for (const float speed : {8.0F, 16.0F, 300.0F}) {
      for (float x = 20; x < 40; x += 0.25F) {
        ASSERT_EQ(travel(map, {.x = -x, .x_vel = speed}, kNone, 9, options).body.x, -width - 1);
        ASSERT_EQ(travel(map, {.x = x, .x_vel = -speed}, kNone, 9, options).body.x, width + 2);
      }
    }
  }
}

TEST(Tunnelling, AWrongAngleDoesNotLetABodySinkThroughAPlatform) {
  TileMap map;
  map.fill_box({{-99, 2}, {99, 3}}, slab(2, {.angle = 30, .solidity = Solidity::kTopOnly}));
  EXPECT_EQ(travel(map, {.y = 20, .x_vel = -12}, kNone, 30).body.y, 26);
}

TEST(Tunnelling, ALedgeUnderARoofDoesNotLiftABodyThroughIt) {
  for (const int thickness : {1, 8, 16}) {
    TileMap map;
    map.fill_box({{-9, -1}, {9, 0}}, slab(thickness));
    map.set({0, 0}, slab(14));
    EXPECT_GE(travel(map, {.x = -8, .y = 1.5F}, kNone, 20).least_y, 0) << thickness;
  }
}

TEST(Tunnelling, ABlockDoesNotPushABodyThroughAThinWall) {
  TileMap map = ground_with({{-1, -9}, {0, 2}});
  map.fill_box({{0, -9}, {1, 2}}, Tile::from_heights({0, 0, 0, 0, 16}));
  const Journey journey = travel(map, {.x = 2, .y = 12, .x_vel = -1}, kLeft, 20);
  EXPECT_LT(journey.body.x, 4);
  EXPECT_FALSE(has(journey.events, TileEvents::kStuck));
}

TEST(Tunnelling, StandingUpDoesNotCarryABodyThroughAThinRoof) {
  const TileMap map = ground_with({{-9, 0}, {9, 1}}, slab(1));
  EXPECT_EQ(travel(map, rolling(0), kNone, 5).body, rolling(0));
}

TEST(Tunnelling, NoCentreEntersFullSolidOnRandomLevels) {
  test::Random random(4);
  for (int level = 0; level < 40; ++level) {
    const TileMap map = test::random_level(random);
    const auto in_solid = [&](const PhysicsState& body) {
      const Cell2 pixel = {static_cast<int>(std::floor(body.x)),
                           static_cast<int>(std::floor(body.y))};
      return test::tile_over(map, pixel, Sees::kFull, body.layer).has_value();
    };
    for (int index = 0; index < 100; ++index) {
      PhysicsState body = test::random_body(random);
      bool was_in_solid = in_solid(body);
      Buttons buttons = kNone;
      for (int frame = 0; frame < 150; ++frame) {
        if (random.chance(0.2)) buttons = static_cast<Buttons>(random.integer(0, 15));
        const TileEvents events = step(map, body, buttons).events;
        ASSERT_TRUE(was_in_solid || !in_solid(body)) << level << " " << index << " " << frame;
        was_in_solid = in_solid(body);
        // In the air, one that started with its trunk in solid may also be wedged.
        const bool stuck = has(events, TileEvents::kStuck);
        ASSERT_TRUE(stuck == was_in_solid || (stuck && !body.on_ground));
      }
    }
  }
}

TEST(Stuck, ABuriedBodyStaysPutAndKeepsItsStance) {
  const TileMap map = ground_with({{-9, -9}, {9, 2}});
  for (const bool on_ground : {false, true}) {
    const Journey journey = travel(map, {.y = -50, .on_ground = on_ground}, kRight, 50);
    EXPECT_EQ(journey.events, TileEvents::kStuck);
    EXPECT_EQ(journey.airborne_frames, on_ground ? 0 : 50);
    EXPECT_EQ(journey.body.x, 0);
    EXPECT_EQ(journey.body.y, -50);
  }
}

TEST(Stuck, ABodyWedgedOnASteepFloorComesToRestAndCanStillJump) {
  for (const ByteAngle angle : {40, 58, 200, 212}) {
    for (const int half_gap : {1, 2, 3}) {
      TileMap map = ground_with({{-9, -20}, {9, 2}});
      map.clear_box({{-half_gap, -20}, {half_gap, 2}});
      map.fill_box({{-half_gap, 2}, {half_gap, 3}}, Tile::full({.angle = angle}));
      const PhysicsState settled = travel(map, {}, kNone, 200).body;
      const Journey later = travel(map, settled, kNone, 100);
      EXPECT_EQ(later.airborne_frames, 0) << +angle << " " << half_gap;
      EXPECT_FALSE(has(later.events, TileEvents::kLanded | TileEvents::kLeftGround));
      EXPECT_LT(travel(map, later.body, kJump, 30).least_y, -50);
    }
  }
}

TEST(SwitchLines, GiveABodyTheLayerOfTheSideThatItEnters) {
  TileMap map = flat_ground();
  map.fill_box({{10, -2}, {11, 2}}, Tile::full(), Layers::kLayer0);
  map.add_switch_line({{50, 40}, {50, -40}});
  const PhysicsState beyond = travel(map, running(6), kRight, 40).body;
  EXPECT_EQ(beyond.x, 240);
  EXPECT_EQ(beyond.layer, 1);
  EXPECT_EQ(travel(map, beyond, kLeft, 200).body.layer, 0);
  EXPECT_EQ(travel(map, {.y = -99, .x_vel = 20}, kNone, 5).body.layer, 0) << "it passes above";
}

TEST(SwitchLines, MayBeHorizontalOrForGroundedBodiesOnly) {
  TileMap map = flat_ground();
  map.add_switch_line({{-9, -60}, {9, -60}});
  map.add_switch_line({.from = {50, 40}, .to = {50, -40}, .grounded_only = true});
  EXPECT_EQ(travel(map, {.y = -70, .y_vel = 4}, kNone, 5).body.layer, 1);
  EXPECT_EQ(travel(map, {.x_vel = 20}, kNone, 5).body.layer, 0);
  EXPECT_EQ(travel(map, running(6), kRight, 20).body.layer, 1);
}

TEST(SwitchLines, TheLastOneCrossedDecides) {
  TileMap map;
  map.add_switch_line({{4, -9}, {4, 9}, 0, 1});
  map.add_switch_line({{2, -9}, {2, 9}, 0, 0});
  PhysicsState body = {.x = 6};
  cross_switch_lines(map, body, {0, 0});
  EXPECT_EQ(body.layer, 1);
}

TEST(Step, UsesItsOptionsAndRefusesBadInput) {
  EXPECT_EQ(travel(TileMap(), {}, kNone, 2, {.air = {.gravity = 1}}).body.y_vel, 2);
  EXPECT_THROW(travel(TileMap(), {}, kNone, 1, {.air = {.gravity = std::nanf("")}}), Error);
  EXPECT_THROW(travel(TileMap(), {.y_vel = std::nanf("")}, kNone), Error);
  EXPECT_THROW(travel(TileMap(), {.layer = 2}, kNone), Error);
}

}  // namespace
}  // namespace talus
