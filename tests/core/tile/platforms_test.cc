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
    list_.push_back({half, centre, centre, one_way, static_cast<Material>(10 + list_.size())});
    motions_.push_back(motion);
  }

  void run(int frames, bool drop = false) {
    for (; frames > 0; --frames) {
      for (std::size_t i = 0; i < list_.size(); ++i) {
        list_[i].from = std::exchange(list_[i].to, list_[i].to + motions_[i]);
      }
      platforms_.assign(list_);
      GetParam() ? move_the_box(drop) : step_the_body(drop);
    }
  }

  TileMap map_ = test::flat_ground();
  PhysicsState body_;
  std::vector<TilePlatform> list_;
  std::vector<Vec2> motions_;
  int platform_ = kNoPlatform;
  Material ground_ = kAir;
  Material wall_ = kAir;
  bool crushed_ = false;

 private:
  void step_the_body(bool drop) {
    const Buttons buttons = drop ? Buttons::kDown | Buttons::kJump : Buttons::kNone;
    const TileMoveResult result = step(map_, body_, buttons, {.platforms = &platforms_});
    crushed_ = crushed_ || has(result.events, TileEvents::kCrushed);
    std::tie(platform_, ground_, wall_) =
        std::tie(result.platform, result.ground_material, result.wall_material);
  }

  void move_the_box(bool drop) {
    const TileBoxMove move =
        move_box(map_, {{9, 20}, {body_.x, body_.y}, {0, body_.y_vel}, 0, drop},
                 {.step_height = 8, .platforms = &platforms_});
    body_ = {move.position.x, move.position.y, 0,
             has(move.flags, MoveFlags::kGrounded) ? 0.25F : body_.y_vel + 0.25F};
    crushed_ = crushed_ || has(move.flags, MoveFlags::kCrushed);
    std::tie(platform_, ground_, wall_) =
        std::tie(move.platform, move.ground_material, move.wall_material);
  }

  TilePlatforms platforms_;
};

INSTANTIATE_TEST_SUITE_P(BodyAndBox, Platforms, testing::Bool());

TEST_P(Platforms, AreLandedOnAndRiddenInAnyDirectionWithoutSlipping) {
  for (const bool one_way : {false, true}) {
    for (const Vec2 motion : {Vec2{0.3F, -0.1F}, Vec2{-2, 0.7F}, Vec2{40, -30}, Vec2{-25, 20}}) {
      list_.clear();
      motions_.clear();
      add({5, 5}, {900, -900}, {});
      add({16, 2}, {0, -2000}, {}, one_way);
      body_ = {.x = 3, .y = -2060};
      run(30);
      motions_[1] = motion;
      for (int frame = 0; frame < 60; ++frame) {
        run(1);
        ASSERT_EQ(body_.x, std::floor(list_[1].to.x + 0.5F) + 3);
        ASSERT_EQ(body_.y, std::floor(list_[1].to.y + 0.5F) - 22);
        ASSERT_EQ(platform_, 1);
        ASSERT_EQ(ground_, 11);
      }
    }
  }
  EXPECT_FALSE(crushed_);
}

TEST_P(Platforms, ALiftPicksUpWhatIsOverItAndSetsItDownAgain) {
  for (const float speed : {1.0F, 60.0F}) {
    list_.clear();
    motions_.clear();
    add({16, 2}, {0, 62}, {0, -speed}, true);
    body_ = {.y = 12, .on_ground = true};
    run(static_cast<int>(120 / speed));
    EXPECT_EQ(body_.y, -80);
    motions_[0].y = speed;
    run(static_cast<int>(120 / speed));
    EXPECT_EQ(body_.y, 12);
    EXPECT_EQ(platform_, kNoPlatform);
  }
  EXPECT_FALSE(crushed_);
}

TEST_P(Platforms, AOneWayOneIsDroppedThroughAndNeverPushesSidewaysOrCrushes) {
  add({16, 2}, {0, -50}, {0, -0.5F}, true);
  body_ = {.y = -72, .on_ground = true};
  run(3);
  EXPECT_EQ(platform_, 0);
  run(3, /*drop=*/true);
  run(60);
  add({4, 10}, {-50, 12}, {2, 0}, true);
  run(60);
  EXPECT_EQ(body_.x, 0);
  EXPECT_EQ(body_.y, 12);

  map_.fill_box({{-4, -3}, {4, -2}}, Tile::full());
  add({16, 2}, {0, 40}, {0, -1}, true);
  run(90);
  EXPECT_EQ(body_.y, 12);
  EXPECT_FALSE(crushed_);
}

TEST_P(Platforms, ASolidOnePushesUpASlopeAndThenCrushesAgainstAThinWall) {
  map_.set({2, 1}, test::ramp());
  map_.fill_box({{3, 1}, {20, 2}}, Tile::full());
  map_.fill_box({{8, -9}, {9, 1}}, Tile::from_heights({16}));
  add({8, 30}, {-40, -10}, {3, 0});
  body_ = {.y = 12, .on_ground = true};
  run(40);
  EXPECT_NEAR(body_.x, 80 + 8 + 9, 1);
  EXPECT_EQ(body_.y, -4);
  EXPECT_EQ(wall_, 10);
  EXPECT_FALSE(crushed_);
  run(9);
  EXPECT_TRUE(crushed_);
  EXPECT_EQ(body_.x, 119);
}

TEST_P(Platforms, ASolidOneCrushesAgainstTheFloorTheRoofOrAnotherAtAnySpeed) {
  map_.fill_box({{-4, -7}, {4, -6}}, test::slab(1));
  for (const float speed : {-200.0F, -1.0F, 1.0F, 200.0F}) {
    list_.clear();
    motions_.clear();
    add({16, 2}, {0, speed < 0 ? 40.0F : -30.0F}, {0, speed});
    body_ = {.y = 12, .on_ground = true};
    crushed_ = false;
    for (int frame = 0; frame < 120 && !crushed_; ++frame) run(1);
    EXPECT_TRUE(crushed_) << speed;
    EXPECT_NEAR(body_.y, speed < 0 ? -76 : 12, 4) << speed;
  }
  list_.clear();
  motions_.clear();
  add({4, 30}, {-30, 0}, {1, 0});
  add({4, 30}, {30, 0}, {});
  body_ = {.y = 12, .on_ground = true};
  crushed_ = false;
  run(32);
  EXPECT_FALSE(crushed_);
  run(4);
  EXPECT_TRUE(crushed_);
}

TEST_P(Platforms, ThoseThatMoveTogetherAreOneVehicle) {
  add({30, 2}, {0, -500}, {});
  add({1, 30}, {-11, -530}, {});
  add({1, 30}, {11, -530}, {});
  body_ = {.y = -522, .on_ground = true};
  motions_.assign(3, {50, -70});
  run(10);
  EXPECT_EQ((Vec2{body_.x, body_.y}), (Vec2{500, -1222}));
  EXPECT_FALSE(crushed_);
}

TEST_P(Platforms, AWallScrapesARiderOff) {
  map_.fill_box({{4, -9}, {5, -4}}, Tile::from_heights({16}));
  add({16, 2}, {0, -50}, {30, 0});
  body_ = {.y = -72, .on_ground = true};
  run(60);
  EXPECT_NEAR(body_.x, 55, 1);
  EXPECT_EQ(body_.y, 12);
  EXPECT_FALSE(crushed_);
}

TEST_P(Platforms, NeverMoveAnythingThroughTheThinWallsOfARoom) {
  test::Random random(1);
  test::PixelLevel level;
  level.fill({{-71, -71}, {71, 71}});
  level.fill({{-70, -70}, {70, 70}}, {});
  map_ = level.map();
  for (int round = 0; round < 300; ++round) {
    list_.clear();
    motions_.clear();
    body_ = {};
    for (int i = 0; i < 6; ++i) {
      const Vec2 from = test::random_point(random);
      add({static_cast<float>(random.real(0.5, 40)), static_cast<float>(random.real(0.5, 40))},
          from,
          (test::random_point(random) * 0.3F - from) * static_cast<float>(random.real(0.01, 0.3)),
          i % 3 == 0);
    }
    for (int frame = 0; frame < 60; ++frame) {
      run(1);
      ASSERT_LT(std::max(std::abs(body_.x), std::abs(body_.y)), 70) << round << " " << frame;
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
