// Sensors and rays, by example and against models that look at one pixel at a time.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using enum Direction;
using test::ramp;
using test::slab;

TileMap with_tile(const Cell2& cell, const Tile& tile) {
  TileMap map;
  map.set(cell, tile);
  return map;
}

SensorResult surface(float distance, ByteAngle angle = 0) { return {true, distance, angle}; }

TEST(Sensor, MeasuresABlockFromOutsideAndInsideInEveryDirection) {
  const TileMap map = with_tile({0, 0}, Tile::full());
  for (const float gap : {4.0F, 0.0F, -4.0F}) {
    EXPECT_EQ(cast_sensor(map, {{8, -gap}, kDown}), surface(gap));
    EXPECT_EQ(cast_sensor(map, {{8, 16 + gap}, kUp}), surface(gap));
    EXPECT_EQ(cast_sensor(map, {{-gap, 8}, kRight}), surface(gap));
    EXPECT_EQ(cast_sensor(map, {{16 + gap, 8}, kLeft}), surface(gap));
  }
}

TEST(Sensor, ExtendsIntoTheNextTileAndNoFurther) {
  const TileMap map = with_tile({0, 1}, slab(8, {.angle = 10}));
  EXPECT_EQ(cast_sensor(map, {{8, 4}}), surface(20, 10));
  EXPECT_EQ(cast_sensor(map, {{8, -0.5F}}), SensorResult{});
}

TEST(Sensor, RegressesToTheTileThatOwnsTheSurface) {
  TileMap map = with_tile({0, 1}, Tile::full({.angle = 7}));
  map.set({0, 0}, Tile::from_heights({4}, {.angle = 9}));
  EXPECT_EQ(cast_sensor(map, {{0, 20}}), surface(-8, 9));
  EXPECT_EQ(cast_sensor(map, {{1, 20}}), surface(-4, 7));
}

TEST(Sensor, IsBuriedWhenTheSolidFillsThePreviousTile) {
  TileMap map;
  map.fill_box({{0, 0}, {1, 4}}, Tile::full());
  EXPECT_EQ(cast_sensor(map, {{8, 36}}), (SensorResult{true, -20, 0, true}));
}

TEST(Sensor, ReadsARampByColumnAndByRow) {
  const TileMap map = with_tile({-1, -1}, ramp());
  for (float column = 0; column < 16; ++column) {
    EXPECT_EQ(cast_sensor(map, {{column - 15.5F, -20.25F}}), surface(19.25F - column, 32));
  }
  EXPECT_FALSE(cast_sensor(map, {{0.5F, -20.25F}}).found);
  EXPECT_EQ(cast_sensor(map, {{-22, -7.5F}, kRight}), surface(13, 32));
  EXPECT_EQ(cast_sensor(map, {{8, -7.5F}, kLeft}), surface(8, 32));
}

TEST(Sensor, SeesOnlyItsSoliditiesAndItsLayer) {
  TileMap map;
  map.set({0, 1}, Tile::full({.solidity = Solidity::kTopOnly}), Layers::kLayer1);
  EXPECT_FALSE(cast_sensor(map, {{8, 12}, kDown, Sees::kFull, 1}).found);
  EXPECT_FALSE(cast_sensor(map, {{8, 12}, kDown, Sees::kTopOnly, 0}).found);
  EXPECT_EQ(cast_sensor(map, {{8, 12}, kDown, Sees::kFull | Sees::kTopOnly, 1}), surface(4));
}

TEST(Sensor, WorksAtTheEdgeOfTheWorldAndBeyond) {
  const TileMap map = with_tile({4096, -4096}, slab(8));
  EXPECT_EQ(cast_sensor(map, {{65540, -65540.5F}}), surface(12.5F));
  EXPECT_FALSE(cast_sensor(map, {{1e9F, -1e9F}}).found);
  EXPECT_THROW(cast_sensor(map, {{std::nanf(""), 0}}), Error);
}

SensorResult walk_pixels(const TileMap& map, const Sensor& sensor) {
  const bool vertical = sensor.direction == kDown || sensor.direction == kUp;
  const int forward = sensor.direction == kDown || sensor.direction == kRight ? 1 : -1;
  const float position = vertical ? sensor.at.y : sensor.at.x;
  const int start = static_cast<int>(std::floor(position));
  const int across = static_cast<int>(std::floor(vertical ? sensor.at.x : sensor.at.y));
  const auto solid = [&](int along) {
    return test::tile_over(map, vertical ? Cell2{across, along} : Cell2{along, across}, sensor.sees,
                           sensor.layer);
  };
  const auto in_range = [&](int along) { return std::abs((along >> 4) - (start >> 4)) <= 1; };

  int pixel = start;
  bool buried = false;
  if (solid(pixel)) {
    while (in_range(pixel - forward) && solid(pixel - forward)) pixel -= forward;
    buried = !in_range(pixel - forward);
  } else {
    while (in_range(pixel) && !solid(pixel)) pixel += forward;
    if (!in_range(pixel)) return {};
  }
  const float distance =
      forward > 0 ? static_cast<float>(pixel) - position : position - static_cast<float>(pixel + 1);
  return {true, distance, solid(pixel)->angle, buried};
}

TEST(Sensor, MatchesAWalkOverPixels) {
  test::Random random(2);
  for (int level = 0; level < 20; ++level) {
    TileMap map = test::random_level(random);
    if (level % 2 == 1) map.set({3000, 3000}, ramp());  // Now it is stored in chunks.
    for (int cast = 0; cast < 2000; ++cast) {
      const Sensor sensor = {test::random_point(random), static_cast<Direction>(cast % 4),
                             static_cast<Sees>(random.integer(0, 15)), random.chance(0.5)};
      ASSERT_EQ(cast_sensor(map, sensor), walk_pixels(map, sensor)) << level << " " << cast;
    }
  }
}

TEST(TileRay, GivesDistanceAndTile) {
  const TileMap map = with_tile({2, 2}, Tile::full({.angle = 3, .material = 9}));
  EXPECT_EQ(cast_ray(map, {{-8, 40}, {100, 0}}), (TileHit{40, false, {2, 2}, 3, 9}));
  EXPECT_FLOAT_EQ(cast_ray(map, {{10, -8}, {3e20F, 4e20F}}).value().distance, 50);
  EXPECT_EQ(cast_ray(map, {{40, 60000}, {0, -1e30F}}).value().distance, 60000 - 48);
}

TEST(TileRay, EndsAtItsLength) {
  const TileMap map = with_tile({2, 2}, Tile::full());
  EXPECT_FALSE(cast_ray(map, {{0, 40}, {31.9F, 0}}));
  EXPECT_TRUE(cast_ray(map, {{0, 40}, {32, 0}}));
  EXPECT_FALSE(cast_ray(map, {{0, 40}, {0, 0}}));
  EXPECT_TRUE(cast_ray(map, {{40, 40}, {0, 0}}).value().inside);
}

TEST(TileRay, LeavesASurfaceThatItStartsOn) {
  const TileMap map = test::flat_ground();
  EXPECT_FALSE(cast_ray(map, {{5, 32}, {3, -50}}));
  EXPECT_EQ(cast_ray(map, {{5, 32}, {3, 50}}).value().distance, 0);
}

TEST(TileRay, CannotSlipBetweenPixelsThatShareACorner) {
  TileMap map = with_tile({0, -1}, Tile::full());
  map.set({-1, 0}, Tile::full());
  EXPECT_TRUE(cast_ray(map, {{-20, -20}, {40, 40}}));
  EXPECT_TRUE(cast_ray(map, {{20, 20}, {-40, -40}}));
}

TEST(TileRay, RefusesWhatIsNotFinite) {
  EXPECT_THROW(cast_ray(TileMap(), {{0, 0}, {std::numeric_limits<float>::infinity(), 0}}), Error);
}

/// The distance at which a ray first meets any of `pixels`, each grown by `margin`.
double first_meeting(const std::vector<Cell2>& pixels, const TileRay& ray, double margin) {
  double first = std::numeric_limits<double>::infinity();
  for (const Cell2& pixel : pixels) {
    double enter = 0;
    double leave = 1;
    for (const auto& [low, from, motion] : {std::tuple(pixel.x, ray.from.x, ray.motion.x),
                                            std::tuple(pixel.y, ray.from.y, ray.motion.y)}) {
      const double one = (low - margin - from) / motion;
      const double other = (low + 1 + margin - from) / motion;
      enter = std::max(enter, std::min(one, other));
      leave = std::min(leave, std::max(one, other));
    }
    if (enter <= leave) first = std::min(first, enter);
  }
  return first * std::hypot(ray.motion.x, ray.motion.y);
}

TEST(TileRay, MatchesATestOfEveryPixel) {
  test::Random random(3);
  int hits = 0;
  for (int level = 0; level < 6; ++level) {
    const TileMap map = test::random_level(random);
    std::vector<Cell2> pixels;
    const CellBox2 box = map.solid_bounds();
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x) {
        if (test::tile_over(map, {x, y}, Sees::kFull)) pixels.push_back({x, y});
      }
    }
    for (int cast = 0; cast < 250; ++cast) {
      TileRay ray = {test::random_point(random), test::random_point(random)};
      if (cast % 10 == 0) ray.motion.y = 0;
      const std::optional<TileHit> hit = cast_ray(map, ray);
      const double distance = hit ? hit->distance : std::numeric_limits<double>::infinity();
      ASSERT_GE(distance, first_meeting(pixels, ray, 1e-3) - 1e-3) << level << " " << cast;
      ASSERT_LE(distance, first_meeting(pixels, ray, -1e-3) + 1e-3) << level << " " << cast;
      if (!hit) continue;
      ++hits;
      EXPECT_EQ(hit->material, map.tile_at(hit->cell).value().material);
    }
  }
  EXPECT_GT(hits, 300);
}

}  // namespace
}  // namespace talus
