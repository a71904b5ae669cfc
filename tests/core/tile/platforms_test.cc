// Moving platforms, under both kinds of body. The ground is at y = 32.
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"
#include "talus/tests/support/tile_pixels.h"

namespace talus {
namespace {

/// A body with sensors, or a box of its size under the same gravity, among platforms.
class Platforms : public testing::TestWithParam<bool> {
 protected:
  void add(const Vec2& half, const Vec2& centre, const Vec2& motion, bool one_way = false) {
    list.push_back({half, centre, centre, one_way, static_cast<Material>(10 + list.size())});
    motions.push_back(motion);
  }

  void run(int frames, bool drop = false) {
    for (; frames > 0; --frames) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        list[i].from = std::exchange(list[i].to, list[i].to + motions[i]);
      }
      platforms_.assign(list);
      GetParam() ? move_the_box(drop) : step_the_body(drop);
    }
  }

  TileMap map = test::flat_ground();
  PhysicsState body;
  std::vector<TilePlatform> list;
  std::vector<Vec2> motions;
  int platform = kNoPlatform;
  Material ground = kAir;
  Material wall = kAir;
  bool crushed = false;

 private:
  void step_the_body(bool drop) {
    const Buttons buttons = drop ? Buttons::kDown | Buttons::kJump : Buttons::kNone;
    const TileMoveResult result = step(map, body, buttons, {.platforms = &platforms_});
    crushed = crushed || has(result.events, TileEvents::kCrushed);
    std::tie(platform, ground, wall) =
        std::tie(result.platform, result.ground_material, result.wall_material);
  }

  void move_the_box(bool drop) {
    const TileBoxMove move = move_box(map, {{9, 20}, {body.x, body.y}, {0, body.y_vel}, 0, drop},
                                      {.step_height = 8, .platforms = &platforms_});
    body = {move.position.x, move.position.y, 0,
            has(move.flags, MoveFlags::kGrounded) ? 0.25F : body.y_vel + 0.25F};
    crushed = crushed || has(move.flags, MoveFlags::kCrushed);
    std::tie(platform, ground, wall) =
        std::tie(move.platform, move.ground_material, move.wall_material);
  }

  TilePlatforms platforms_;
};

INSTANTIATE_TEST_SUITE_P(BodyAndBox, Platforms, testing::Bool());

TEST_P(Platforms, AreLandedOnAndRiddenInAnyDirectionWithoutSlipping) {
  for (const bool one_way : {false, true}) {
    for (const Vec2 motion : {Vec2{0.3F, -0.1F}, Vec2{-2, 0.7F}, Vec2{40, -30}, Vec2{-25, 20}}) {
      list.clear();
      motions.clear();
      add({5, 5}, {900, -900}, {});
      add({16, 2}, {0, -2000}, {}, one_way);
      body = {.x = 3, .y = -2060};
      run(30);
      motions[1] = motion;
      for (int frame = 0; frame < 60; ++frame) {
        run(1);
        ASSERT_EQ(body.x, std::floor(list[1].to.x + 0.5F) + 3);
        ASSERT_EQ(body.y, std::floor(list[1].to.y + 0.5F) - 22);
        ASSERT_EQ(platform, 1);
        ASSERT_EQ(ground, 11);
      }
    }
  }
  EXPECT_FALSE(crushed);
}

TEST_P(Platforms, ALiftPicksUpWhatIsOverItAndSetsItDownAgain) {
  for (const float speed : {1.0F, 60.0F}) {
    list.clear();
    motions.clear();
    add({16, 2}, {0, 62}, {0, -speed}, true);
    body = {.y = 12, .on_ground = true};
    run(static_cast<int>(120 / speed));
    EXPECT_EQ(body.y, -80);
    motions[0].y = speed;
    run(static_cast<int>(120 / speed));
    EXPECT_EQ(body.y, 12);
    EXPECT_EQ(platform, kNoPlatform);
  }
  EXPECT_FALSE(crushed);
}

TEST_P(Platforms, AOneWayOneIsDroppedThroughAndNeverPushesSidewaysOrCrushes) {
  add({16, 2}, {0, -50}, {0, -0.5F}, true);
  body = {.y = -72, .on_ground = true};
  run(3);
  EXPECT_EQ(platform, 0);
  run(3, /*drop=*/true);
  run(60);
  add({4, 10}, {-50, 12}, {2, 0}, true);
  run(60);
  EXPECT_EQ(body.x, 0);
  EXPECT_EQ(body.y, 12);

  map.fill_box({{-4, -3}, {4, -2}}, Tile::full());
  add({16, 2}, {0, 40}, {0, -1}, true);
  run(90);
  EXPECT_EQ(body.y, 12);
  EXPECT_FALSE(crushed);
}

TEST_P(Platforms, ASolidOnePushesUpASlopeAndThenCrushesAgainstAThinWall) {
  map.set({2, 1}, test::ramp());
  map.fill_box({{3, 1}, {20, 2}}, Tile::full());
  map.fill_box({{8, -9}, {9, 1}}, Tile::from_heights({16}));
  add({8, 30}, {-40, -10}, {3, 0});
  body = {.y = 12, .on_ground = true};
  run(40);
  EXPECT_NEAR(body.x, 80 + 8 + 9, 1);
  EXPECT_EQ(body.y, -4);
  EXPECT_EQ(wall, 10);
  EXPECT_FALSE(crushed);
  run(9);
  EXPECT_TRUE(crushed);
  EXPECT_EQ(body.x, 119);
}

TEST_P(Platforms, ASolidOneCrushesAgainstTheFloorTheRoofOrAnotherAtAnySpeed) {
  map.fill_box({{-4, -7}, {4, -6}}, test::slab(1));
  for (const float speed : {-200.0F, -1.0F, 1.0F, 200.0F}) {
    list.clear();
    motions.clear();
    add({16, 2}, {0, speed < 0 ? 40.0F : -30.0F}, {0, speed});
    body = {.y = 12, .on_ground = true};
    crushed = false;
    for (int frame = 0; frame < 120 && !crushed; ++frame) run(1);
    EXPECT_TRUE(crushed) << speed;
    EXPECT_NEAR(body.y, speed < 0 ? -76 : 12, 4) << speed;
  }
  list.clear();
  motions.clear();
  add({4, 30}, {-30, 0}, {1, 0});
  add({4, 30}, {30, 0}, {});
  body = {.y = 12, .on_ground = true};
  crushed = false;
  run(32);
  EXPECT_FALSE(crushed);
  run(4);
  EXPECT_TRUE(crushed);
}

TEST_P(Platforms, ThoseThatMoveTogetherAreOneVehicle) {
  add({30, 2}, {0, -500}, {});
  add({1, 30}, {-11, -530}, {});
  add({1, 30}, {11, -530}, {});
  body = {.y = -522, .on_ground = true};
  motions.assign(3, {50, -70});
  run(10);
  EXPECT_EQ((Vec2{body.x, body.y}), (Vec2{500, -1222}));
  EXPECT_FALSE(crushed);
}

TEST_P(Platforms, AWallScrapesARiderOff) {
  map.fill_box({{4, -9}, {5, -4}}, Tile::from_heights({16}));
  add({16, 2}, {0, -50}, {30, 0});
  body = {.y = -72, .on_ground = true};
  run(60);
  EXPECT_NEAR(body.x, 55, 1);
  EXPECT_EQ(body.y, 12);
  EXPECT_FALSE(crushed);
}

TEST_P(Platforms, NeverMoveAnythingThroughTheThinWallsOfARoom) {
  test::Random random(1);
  test::PixelLevel level;
  level.fill({{-71, -71}, {71, 71}});
  level.fill({{-70, -70}, {70, 70}}, {});
  map = level.map();
  for (int round = 0; round < 300; ++round) {
    list.clear();
    motions.clear();
    body = {};
    for (int i = 0; i < 6; ++i) {
      const Vec2 from = test::random_point(random);
      add({static_cast<float>(random.real(0.5, 40)), static_cast<float>(random.real(0.5, 40))},
          from,
          (test::random_point(random) * 0.3F - from) * static_cast<float>(random.real(0.01, 0.3)),
          i % 3 == 0);
    }
    for (int frame = 0; frame < 60; ++frame) {
      run(1);
      ASSERT_LT(std::max(std::abs(body.x), std::abs(body.y)), 70) << round << " " << frame;
    }
  }
}

TEST(PlatformLists, KeepToTheirLayersAndRefuseBadValues) {
  std::vector<TilePlatform> list = {{.half = {9, 1}, .from = {0, 0}, .layers = Layers::kLayer1}};
  TilePlatforms platforms(list);
  const auto platform_under = [&](std::uint8_t layer) {
    return move_box(TileMap(), {{1, 1}, {0, -9}, {0, 20}, layer}, {.platforms = &platforms})
        .platform;
  };
  EXPECT_EQ(platform_under(0), kNoPlatform);
  EXPECT_EQ(platform_under(1), 0);
  for (const TilePlatform& bad :
       {TilePlatform{{0, 1}, {}}, TilePlatform{{1, 1}, {std::nanf(""), 0}},
        TilePlatform{{1, 1}, {}, {0, 2000}}}) {
    EXPECT_THROW(platforms.assign({&bad, 1}), Error);
  }
  EXPECT_EQ(platform_under(1), 0);
}

}  // namespace
}  // namespace talus
