#include "talus/core/tile/map.h"

#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using test::ramp;
using test::slab;

TEST(Angles, QuadrantsChangeAtTheirBorders) {
  const std::map<int, int> quadrants = {{0, 0},   {32, 0},  {33, 1},  {96, 1},  {97, 2},
                                        {160, 2}, {161, 3}, {223, 3}, {224, 0}, {255, 0}};
  for (const auto& [angle, quadrant] : quadrants) {
    EXPECT_EQ(get_quadrant(static_cast<ByteAngle>(angle)), quadrant) << angle;
  }
}

TEST(Angles, ATurnIs256) {
  EXPECT_EQ(byte_angle_to_rad(0), 0);
  EXPECT_FLOAT_EQ(byte_angle_to_rad(64), std::numbers::pi / 2);
  EXPECT_FLOAT_EQ(byte_angle_to_rad(192), 3 * std::numbers::pi / 2);
}

TEST(Tile, WidthsCountEachRowFromTheBottom) {
  EXPECT_EQ(Tile::full().width_array(), slab(16).height_array());
  EXPECT_EQ(slab(8).width_array(), (TileProfile{16, 16, 16, 16, 16, 16, 16, 16}));
  EXPECT_EQ(ramp().width_array(),
            (TileProfile{16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}));
}

TEST(Tile, HeightsRiseFromTheBottomAndReadBack) {
  const TileProfile heights = {0, 16, 3, 1};
  const Tile tile = Tile::from_heights(heights);
  EXPECT_EQ(tile.height_array(), heights);
  EXPECT_EQ(tile.rows[0], 0b0010);
  EXPECT_EQ(tile.rows[13], 0b0110);
  EXPECT_EQ(tile.rows[15], 0b1110);
}

TEST(Tile, RefusesHeightsOutOfRange) {
  EXPECT_THROW(slab(17), Error);
  EXPECT_THROW(slab(-1), Error);
}

TEST(Tile, DerivesItsAngleUnlessGivenOne) {
  EXPECT_EQ(Tile::full().angle, 0);
  EXPECT_EQ(slab(8).angle, 0);
  EXPECT_EQ(ramp().angle, 32);
  EXPECT_EQ(ramp({.angle = 7}).angle, 7);
}

TEST(Tile, DerivedAnglesFollowTheNormalsOfEveryInnerEdge) {
  test::Random random(1);
  for (int round = 0; round < 200; ++round) {
    TileRows rows;
    for (auto& row : rows) row = static_cast<std::uint16_t>(random.integer(0, 0xFFFF));
    const Tile tile = Tile::from_rows(rows);
    Cell2 inward;
    for (int y = 0; y < 16; ++y) {
      for (int x = 0; x < 16; ++x) {
        for (const Cell2 normal : {Cell2{1, 0}, Cell2{-1, 0}, Cell2{0, 1}, Cell2{0, -1}}) {
          const Cell2 next = {x + normal.x, y + normal.y};
          if (!CellBox2{{0, 0}, {16, 16}}.contains(next)) continue;
          if (!tile.has_pixel(x, y) || tile.has_pixel(next.x, next.y)) continue;
          inward = {inward.x - normal.x, inward.y - normal.y};
        }
      }
    }
    EXPECT_EQ(tile.angle,
              std::lround(std::atan2(inward.x, inward.y) * 128 / std::numbers::pi) & 255);
  }
}

TEST(Tile, FlipsMirrorPixelsAndAngleTogether) {
  const Tile tile = Tile::from_heights({1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8});
  for (int bits = 0; bits < 8; ++bits) {
    const auto flip = static_cast<Flip>(bits);
    const Tile image = tile.flipped(flip);
    EXPECT_EQ(image.angle, Tile::from_rows(image.rows).angle) << bits;
    for (int pixel = 0; pixel < 256; ++pixel) {
      Cell2 to = {pixel % 16, pixel / 16};
      if (has(flip, Flip::kDiagonal)) to = {to.y, to.x};
      if (has(flip, Flip::kHorizontal)) to.x = 15 - to.x;
      if (has(flip, Flip::kVertical)) to.y = 15 - to.y;
      ASSERT_EQ(image.has_pixel(to.x, to.y), tile.has_pixel(pixel % 16, pixel / 16)) << bits;
    }
  }
}

TEST(TileMap, AnEditReturnsABoxAroundTheCellsThatItChanged) {
  TileMap map;
  EXPECT_EQ(map.fill_box({{-2, 0}, {3, 2}}, Tile::full()), (CellBox2{{-2, 0}, {3, 2}}));
  EXPECT_EQ(map.fill_box({{-2, 0}, {5, 1}}, Tile::full()), (CellBox2{{3, 0}, {5, 1}}));
  EXPECT_TRUE(map.set({0, 0}, Tile::full()).empty());
  EXPECT_EQ(map.clear_box({{0, 1}, {99'999, 9}}, Layers::kLayer1), (CellBox2{{0, 1}, {3, 2}}));
  EXPECT_TRUE(map.clear_box({{0, 1}, {99'999, 9}}, Layers::kLayer1).empty());
}

// A reach of 4,000 spreads the edits over too much ground for one array.
TEST(TileMap, HoldsWhatADictionaryWouldThroughRandomEdits) {
  for (const int reach : {20, 4000}) {
    test::Random random(reach);
    TileMap map;
    std::map<std::tuple<int, int, int>, Tile> expected;
    for (int edit = 0; edit < 400; ++edit) {
      const int spread = edit > 200 && edit % 4 == 0 ? reach : 20;
      const Cell2 at = {random.integer(-spread, spread), random.integer(-spread, spread) / 16};
      const CellBox2 box = {at, {at.x + random.integer(0, 9), at.y + random.integer(0, 9)}};
      const int layers = random.integer(1, 3);
      const Tile tile = slab(random.chance(0.4) ? 0 : random.integer(1, 16));
      map.fill_box(box, tile, static_cast<Layers>(layers));
      for (int i = 0; i < box.width() * box.height() * 2; ++i) {
        const std::tuple key = {at.x + i / 2 % box.width(), at.y + i / 2 / box.width(), i % 2};
        if ((layers >> (i % 2) & 1) == 0) continue;
        expected.erase(key);
        if (!tile.empty()) expected[key] = tile;
      }
    }

    CellBox2 bounds;
    for (const auto& [key, tile] : expected) {
      const auto [x, y, layer] = key;
      ASSERT_EQ(map.tile_at({x, y}, layer), tile);
      bounds = join(bounds, {{x, y}, {x + 1, y + 1}});
    }
    EXPECT_EQ(map.tile_bounds(), bounds);
    decltype(expected) visited;
    map.visit_tiles([&](const Cell2& cell, const Tile& tile, Layers layers) {
      if (has(layers, Layers::kLayer0)) visited[{cell.x, cell.y, 0}] = tile;
      if (has(layers, Layers::kLayer1)) visited[{cell.x, cell.y, 1}] = tile;
    });
    EXPECT_TRUE(visited == expected);
  }
}

TEST(TileMap, MemoryFollowsTheAreaInUse) {
  TileMap map;
  map.set({-4096, -4096}, ramp());
  map.set({4096, 4096}, slab(3));
  EXPECT_LT(map.memory_bytes(), 500'000);
  EXPECT_EQ(map.tile_at({-4096, -4096}), ramp());
  EXPECT_EQ(map.tile_at({4096, 4096}, 1), slab(3));
  EXPECT_EQ(map.tile_at({4097, 4096}), std::nullopt);
  EXPECT_EQ(map.tile_at({0, 0}), std::nullopt);
}

TEST(TileMap, ForgetsTilesThatNoCellUses) {
  TileMap map;
  map.fill_box({{0, 0}, {9, 9}}, ramp());
  map.set({0, 0}, slab(1));
  map.set({0, 0}, slab(2));
  const std::size_t bytes = map.memory_bytes();
  for (int pattern = 1; pattern < 5000; ++pattern) {
    map.set({0, 0}, Tile::from_rows({static_cast<std::uint16_t>(pattern)}));
  }
  EXPECT_EQ(map.distinct_tile_count(), 2);
  EXPECT_EQ(map.memory_bytes(), bytes);
  map.clear_box({{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}});
  EXPECT_EQ(map.distinct_tile_count(), 0);
  EXPECT_TRUE(map.tile_bounds().empty());
}

TEST(TileMap, CountsPixelsThatAreSolidOnEitherLayerOnce) {
  TileMap map;
  map.set({-1, 0}, slab(4), Layers::kLayer0);
  map.set({-1, 0}, slab(6, {.solidity = Solidity::kTopOnly}), Layers::kLayer1);
  map.set({5, 5}, Tile::full({.solidity = Solidity::kNotSolid}));
  EXPECT_EQ(map.solid_count(), 6 * 16);
  EXPECT_EQ(map.solid_bounds(), (CellBox2{{-16, 10}, {0, 16}}));
}

TEST(TileMap, ACopyIsIndependent) {
  TileMap map = test::flat_ground();
  map.add_switch_line({{0, 0}, {0, 9}});
  const TileMap copy = map;
  map.clear_box(kTileWorld);
  map.clear_switch_lines();
  EXPECT_EQ(copy.tile_at({0, 2}), Tile::full());
  EXPECT_EQ(copy.switch_lines().size(), 1);
}

TEST(TileMap, ARefusedEditChangesNothing) {
  TileMap map;
  EXPECT_THROW(map.fill_box({{4090, 0}, {4098, 1}}, ramp()), Error);
  EXPECT_THROW(map.set({INT32_MAX, 0}, ramp()), Error);
  EXPECT_THROW(map.set({0, 0}, ramp({.solidity = static_cast<Solidity>(9)})), Error);
  EXPECT_THROW(map.add_switch_line({{0, 0}, {5, 5}}), Error);
  EXPECT_THROW(map.add_switch_line({{1, 1}, {1, 1}}), Error);
  EXPECT_THROW(map.add_switch_line({{0, 0}, {0, 5}, 0, 2}), Error);
  EXPECT_THROW(map.tile_at({0, 0}, 2), Error);
  EXPECT_EQ(map.solid_count(), 0);
  EXPECT_TRUE(map.switch_lines().empty());
}

}  // namespace
}  // namespace talus
