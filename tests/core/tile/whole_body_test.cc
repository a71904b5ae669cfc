// What lies between a body's sensors, checked against the pixels themselves.
#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"
#include "talus/tests/support/tile_pixels.h"

namespace talus {
namespace {

using enum Buttons;
using test::PixelLevel;

constexpr int kGround = 112;

int pixel_of(float position) { return static_cast<int>(std::floor(position)); }

PixelLevel ground() {
  PixelLevel level;
  level.fill({{-160, kGround}, {160, 128}});
  return level;
}

PhysicsState after(int frames, const TileMap& map, PhysicsState body, Buttons buttons = kNone,
                   const PhysicsOptions& options = {}) {
  for (; frames > 0; --frames) step(map, body, buttons, options);
  return body;
}

TEST(WholeBody, LandsOnTheHighestPixelUnderItsFeet) {
  test::Random random(1);
  for (int round = 0; round < 200; ++round) {
    PixelLevel level = ground();
    for (int post = 0; post < 3; ++post) {
      const Cell2 at = {random.integer(-25, 25), 30 * post + random.integer(0, 15)};
      level.fill(
          {at, at + Cell2{random.integer(1, 8), random.integer(1, 12)}},
          {post == 1 ? Solidity::kTopOnly : Solidity::kFull, static_cast<Material>(post + 2)});
    }
    const TileMap map = level.map();
    for (int drop = 0; drop < 10; ++drop) {
      // On a whole pixel, the margin that walls keep clear is under the feet or beyond them.
      const int x = random.integer(-30, 30);
      PhysicsState body = {
          .x = static_cast<float>(x), .y = -60, .y_vel = static_cast<float>(random.real(0, 40))};
      const auto top_of = [&](int left, int right) -> std::pair<int, Material> {
        for (int y = -40;; ++y) {
          for (int column = left; column <= right; ++column) {
            if (level.at(column, y).solidity) return {y, level.at(column, y).material};
          }
        }
      };
      const auto [top, material] = top_of(x - 9, x + 9);
      if (top_of(x - 10, x - 10).first < top) continue;
      TileMoveResult result;
      while (!body.on_ground) result = step(map, body, kNone);
      ASSERT_EQ(body.y + 20, top) << round << " " << x;
      ASSERT_EQ(body.x, x) << round;
      ASSERT_EQ(result.ground_material, material);
      ASSERT_EQ(after(5, map, body).y + 20, top) << round << " " << x;
    }
  }
}

TEST(WholeBody, AHostsMoveOfUpTo16PixelsEndsOnAPostOrUnderOne) {
  PixelLevel level;
  level.fill({{3, 0}, {4, 2}});
  const TileMap map = level.map();
  for (float depth = 0; depth < 16; ++depth) {
    PhysicsState falling = {.y = depth - 20, .y_vel = 16};
    PhysicsState rising = {.y = 22 - depth, .y_vel = -16};
    EXPECT_EQ(resolve_collision(map, falling).events, TileEvents::kLanded);
    EXPECT_EQ(resolve_collision(map, rising).events, TileEvents::kCeiling);
    EXPECT_EQ(falling, (PhysicsState{.y = -20, .on_ground = true})) << depth;
    EXPECT_EQ(rising, (PhysicsState{.y = 22})) << depth;
  }
}

TEST(WholeBody, ALedgeAtAnyHeightOfItsTrunkStopsItAndOneAtItsShinsIsAStep) {
  for (const int height : {8, 20, 28, 50}) {
    const PhysicsOptions options = {.run = {.radii = {9, static_cast<float>(height)}}};
    for (int row = kGround - 2 * height + 4; row < kGround; ++row) {
      PixelLevel level = ground();
      level.fill({{37, row}, {160, row + 1}}, {Solidity::kFull, 5});
      const TileMap map = level.map();
      const PhysicsState start = {.y = static_cast<float>(kGround - height), .on_ground = true};
      PhysicsState body = after(60, map, start, kRight, options);
      const bool is_step = row > kGround - std::min(12, height);
      EXPECT_EQ(body.y + height, is_step ? row : kGround) << height << " " << row;
      EXPECT_EQ(body.x == 27, !is_step) << height << " " << row;
      EXPECT_EQ(step(map, body, kRight, options).wall_material, is_step ? kAir : 5);
    }
  }
}

TEST(WholeBody, AmongSmallObstaclesNoneEntersItsTrunkAndItNeverHangs) {
  test::Random random(2);
  for (int round = 0; round < 12; ++round) {
    const PixelLevel level = PixelLevel::obstacles(random, 20 + 10 * round, false);
    const TileMap map = level.map();
    for (int index = 0; index < 60; ++index) {
      PhysicsState body = {.x = static_cast<float>(random.real(-150, 150)), .y = -160};
      Buttons buttons = kNone;
      int still_frames = 0;
      for (int frame = 0; frame < 300; ++frame) {
        if (random.chance(0.05)) buttons = static_cast<Buttons>(random.integer(0, 15));
        const PhysicsState before = body;
        const TileEvents events = step(map, body, buttons).events;
        still_frames = !body.on_ground && body.y == before.y ? still_frames + 1 : 0;
        ASSERT_LT(still_frames, 4) << round << " " << index << " " << frame;
        ASSERT_FALSE(has(events, TileEvents::kStuck)) << round << " " << index << " " << frame;
        // A body that turns on to a wall may turn back into something.
        if (body.control_lock > 0 || get_quadrant(body.angle) != 0) break;
        const float height = body.rolling ? 14 : 20;
        ASSERT_FALSE(level.any_full({{pixel_of(body.x - 7), pixel_of(body.y - height + 8)},
                                     {-pixel_of(-body.x - 7), pixel_of(body.y + height - 11)}}))
            << round << " " << index << " " << frame;
      }
    }
  }
}

TEST(WholeBody, AJumpFromTheVeryEdgeOfALedgeComesDownOnIt) {
  for (const Solidity solidity : {Solidity::kFull, Solidity::kTopOnly}) {
    TileMap map;
    map.fill_box({{0, 10}, {4, 11}}, Tile::full({.solidity = solidity}));
    for (const float x : {-9.0F, -8.0F, 72.0F, 72.9F}) {
      EXPECT_EQ(after(120, map, {.x = x, .y = 140, .on_ground = true}, kJump),
                (PhysicsState{.x = x, .y = 140, .on_ground = true, .jump_held = true}));
    }
  }
}

TEST(WholeBody, StaysCurledUnderALowRoofAndCrawlsOut) {
  PixelLevel level = ground();
  level.fill({{-20, kGround - 32}, {20, kGround - 30}});
  const PhysicsState curled = {.y = kGround - 14, .on_ground = true, .rolling = true};
  EXPECT_EQ(after(10, level.map(), curled), curled);
  const PhysicsState out = after(90, level.map(), curled, kRight);
  EXPECT_FALSE(out.rolling);
  EXPECT_GT(out.x, 30);
}

TileMap one_way_slope(int thickness) {
  PixelLevel level = ground();
  for (int x = -100; x < 120; ++x) {
    const int top = kGround - 101 - x;
    level.fill({{x, top}, {x + 1, std::min(top + thickness, kGround)}}, {Solidity::kTopOnly, 2});
  }
  return level.map();
}

TEST(OneWaySlope, CatchesARisingBodyFromAboveAndCarriesAWalker) {
  for (const int thickness : {2, 16, 200}) {
    SCOPED_TRACE(thickness);
    const TileMap map = one_way_slope(thickness);
    const PhysicsState start = {.x = -150, .y = kGround - 20, .ground_speed = 6, .on_ground = true};
    for (const Buttons buttons : {kRight, kRight | kJump}) {
      const PhysicsState body = after(40, map, start, buttons);
      EXPECT_TRUE(body.on_ground);
      EXPECT_NEAR(body.angle, 32, 3);
      EXPECT_EQ(body.y + 20, kGround - 101 - pixel_of(body.x + 9));
    }
    const PhysicsState on_it = {.y = kGround - 130, .angle = 32, .on_ground = true};
    EXPECT_GT(after(25, map, on_it, kDown | kJump).y, on_it.y + 60);
  }
}

TEST(OneWaySlope, IsSeenUnlessTheBodyIsMovingAwayFromIt) {
  TileMap map;
  map.set({1, 2}, test::ramp({.solidity = Solidity::kTopOnly}));
  EXPECT_TRUE(find_floor(map, {.x = 14, .y = 22, .x_vel = 6, .y_vel = -1}).found);
  EXPECT_FALSE(find_floor(map, {.x = 14, .y = 22, .x_vel = 1, .y_vel = -2}).found);
}

TEST(DerivedAngles, RoundRoomsOffTheGridAreLappedHoweverThinTheirWalls) {
  test::Random random(3);
  for (int room = 0; room < 24; ++room) {
    const int radius = random.integer(48, 104);
    const Cell2 centre = {random.integer(0, 15), random.integer(0, 15)};
    PixelLevel level;
    for (int y = -128; y < 128; ++y) {
      for (int x = -128; x < 128; ++x) {
        const double depth = std::hypot(x + 0.5 - centre.x, y + 0.5 - centre.y) - radius;
        if (depth >= 0 && depth < (room % 2 == 0 ? 99 : 6)) level.fill({{x, y}, {x + 1, y + 1}});
      }
    }
    const TileMap map = level.map();
    for (const float speed : {-16.0F, -13.0F, -10.0F, 11.0F, 14.0F, 16.0F}) {
      for (const bool rolling : {false, true}) {
        PhysicsState body = {.x = static_cast<float>(centre.x),
                             .y = static_cast<float>(centre.y + radius - (rolling ? 15 : 21)),
                             .ground_speed = speed,
                             .on_ground = true,
                             .rolling = rolling};
        std::set<int> quadrants;
        for (int frame = 0; frame < radius * 3 / 4; ++frame) {
          ASSERT_FALSE(has(step(map, body, speed > 0 ? kRight : kLeft).events,
                           TileEvents::kLeftGround | TileEvents::kWall))
              << room << " " << speed << " " << frame;
          quadrants.insert(get_quadrant(body.angle));
        }
        EXPECT_EQ(quadrants.size(), 4);
      }
    }
  }
}

TEST(DerivedAngles, TheTopOfASmallBlockIsLevelToBodiesAndRaysButNotToSensors) {
  PixelLevel level;
  level.fill({{8, 8}, {16, 16}});
  const TileMap map = level.map();
  EXPECT_EQ(after(40, map, {.x = 10, .y = -30}),
            (PhysicsState{.x = 10, .y = -12, .on_ground = true}));
  EXPECT_EQ(cast_ray(map, {{10, 0}, {1, 20}}).value().normal, (Vec2{0, -1}));
  EXPECT_EQ(cast_ray(map, {{0, 10}, {20, 1}}).value().normal, (Vec2{-1, 0}));
  EXPECT_EQ(cast_sensor(map, {{10, 0}}).tile_angle, 32);
}

TEST(Normals, FollowASlopeAndAreFlatOnItsOtherSides) {
  TileMap map;
  map.set({0, 0}, test::ramp());
  map.set({4, 0}, Tile::from_heights({8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10, 11, 11, 11, 11}));
  const auto normal = [&](const Vec2& from, const Vec2& motion) {
    return cast_ray(map, {from, motion}).value().normal;
  };
  EXPECT_NEAR(surface_normal(32).x, -std::sqrt(0.5F), 1e-7);
  EXPECT_EQ(normal({8.5F, -9}, {0, 30}), surface_normal(32));
  EXPECT_EQ(normal({-9, 8.5F}, {30, 0}), surface_normal(32));
  EXPECT_EQ(normal({30, 8}, {-30, 1}), (Vec2{1, 0}));
  EXPECT_EQ(normal({8, 30}, {1, -30}), (Vec2{0, 1}));
  EXPECT_EQ(normal({50, 12.5F}, {30, 0}), (Vec2{-1, 0}));
  EXPECT_EQ(normal({15, 15}, {1, 0}), Vec2{}) << "it starts inside";
  EXPECT_EQ(cast_box(map, {{2, 2}, {6, -9}, {0, 30}}).value().normal, surface_normal(32));
}

TEST(Launch, IsNotCutShortAsAJumpIs) {
  const TileMap map = test::flat_ground();
  PhysicsState body = after(3, map, {.y = 12, .on_ground = true}, kJump);
  launch(body, {0, -10});
  EXPECT_EQ(after(1, map, body).y, body.y - 10);
  EXPECT_FALSE(after(200, map, body).rolling);
  body = {.y = 12, .ground_speed = -3, .on_ground = true};
  launch(body, {9, 0});
  EXPECT_EQ(after(1, map, body).ground_speed, 9);
  EXPECT_THROW(launch(body, {std::nanf(""), 0}), Error);
  EXPECT_EQ(body.x_vel, 9);
}

TEST(SwitchLines, AmongThousandsEachStillCounts) {
  test::Random random(4);
  TileMap map;
  std::vector<SwitchLine> lines;
  for (int i = 0; i < 3000; ++i) {
    const Vec2 from = test::random_point(random) * 20.0F;
    const auto length = static_cast<float>(i % 100 == 0 ? 1e6 : random.real(1, 900));
    lines.push_back(
        {from, from + (i % 2 == 0 ? Vec2{0, length} : Vec2{-length, 0}), i % 3 == 0, i % 5 < 2});
    map.add_switch_line(lines.back());
  }
  int switched = 0;
  for (int i = 0; i < 3000; ++i) {
    const Vec2 from = test::random_point(random) * 19.37F;
    const Vec2 to = from + test::random_point(random) * (i % 50 == 0  ? 30
                                                         : i % 2 == 0 ? 0.7F
                                                                      : 0.05F);
    double latest = 0;
    int expected = 0;
    for (const SwitchLine& line : lines) {
      const auto along = line.from.x == line.to.x ? &Vec2::x : &Vec2::y;
      const auto across = line.from.x == line.to.x ? &Vec2::y : &Vec2::x;
      if ((from.*along < line.from.*along) == (to.*along < line.from.*along)) continue;
      const double when = (1.0 * line.from.*along - from.*along) / (to.*along - from.*along);
      const double where = from.*across + when * (to.*across - from.*across);
      if ((where - line.from.*across) * (where - line.to.*across) > 0 || when < latest) continue;
      latest = when;
      expected = to.*along < line.from.*along ? line.before : line.after;
    }
    PhysicsState body = {to.x, to.y};
    cross_switch_lines(map, body, from);
    ASSERT_EQ(body.layer, expected) << i;
    switched += expected;
  }
  EXPECT_GT(switched, 100);
}

TEST(MixedCells, EveryPixelKeepsItsSolidityAndMaterial) {
  test::Random random(5);
  const PixelLevel level = PixelLevel::obstacles(random, 900, true);
  TileMap map;
  level.map().visit_tiles([&](const auto&... visit) { map.set(visit...); });
  for (int i = 0; i < 20'000; ++i) {
    const Cell2 start = {random.integer(-160, 159), random.integer(-128, 127)};
    const auto filter = static_cast<Sees>(random.integer(1, 15));
    const auto seen = [&](int y) {
      return level.at(start.x, y).solidity && has(filter, sees(*level.at(start.x, y).solidity));
    };
    int y = start.y;
    while (y < start.y + 16 && !seen(y)) ++y;
    const Vec2 from = vector_cast<float>(start);
    const std::optional<TileHit> hit = cast_ray(map, {from, {0, 15.5F}, filter});
    ASSERT_EQ(hit.has_value(), y < start.y + 16);
    if (!hit) continue;
    ASSERT_EQ(hit->distance, y - start.y);
    ASSERT_EQ(hit->material, level.at(start.x, y).material);
    if (y > start.y) {
      ASSERT_EQ(cast_sensor(map, {from, Direction::kDown, filter}),
                (SensorResult{true, hit->distance, hit->tile_angle}));
    }
  }
  map.clear_box(kTileWorld);
  EXPECT_EQ(map.distinct_tile_count(), 0);
}

}  // namespace
}  // namespace talus
