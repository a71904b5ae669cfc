// Boxes, in every form, against an oracle that goes pixel by pixel.
#include <cmath>
#include <limits>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/parallel/tile/queries.h"
#include "talus/simd/tile/queries.h"
#include "talus/tests/simd/tile/box_oracle.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

using test::BoxOracle;
using test::PixelLevel;

TALUS_TEST_ON_EVERY_ISA(TileBoxBatches);

struct Boxes {
  Array2<float> half, from, motion;
  std::vector<std::uint8_t> layer, drop;

  /// Unless `exact`, their numbers are not quarters.
  Boxes(int count, test::Random& random, bool exact = true) {
    const auto number = [&](double low, double high) {
      const double grid = random.chance(0.5) ? 1 : 4;
      const double value = random.real(low, high);
      return static_cast<float>(exact ? std::round(value * grid) / grid : value);
    };
    for (int i = 0; i < count; ++i) {
      const double size = random.chance(0.1) ? 24 : 6;
      const double speed = random.chance(0.3) ? 90 : 6;
      half.push_back({number(0, size) + 0.5F, number(0, size) + 2});
      from.push_back({number(-170, 170), number(-140, 140)});
      motion.push_back(
          {i % 7 == 0 ? 0 : number(-speed, speed), i % 5 == 0 ? 0 : number(-speed / 2, speed)});
      layer.push_back(static_cast<std::uint8_t>(i % 2));
      drop.push_back(random.chance(0.1) ? 1 : 0);
    }
  }

  /// Puts every other one on a floor, if there is one below it.
  void settle(const TileMap& map) {
    for (std::size_t i = 0; i < from.size(); i += 2) {
      const TileBoxMove fall = move_box(map, {half[i], from[i], {0, 200}});
      if (has(fall.flags, MoveFlags::kGrounded)) from.set(i, fall.position);
    }
  }

  TileBox operator[](std::size_t i) const {
    return {half[i], from[i], motion[i], layer[i], drop[i] != 0};
  }
  TileBoxBatch batch() const { return {half, from, motion, layer, drop}; }
};

testing::Message describe(const TileBox& box) {
  return testing::Message() << "half " << box.half.x << " " << box.half.y << " from " << box.from.x
                            << " " << box.from.y << " by " << box.motion.x << " " << box.motion.y;
}

TEST_P(TileBoxBatches, MovesMatchTheOracle) {
  test::Random random(1);
  int climbs = 0;
  for (int round = 0; round < 24; ++round) {
    const PixelLevel level = PixelLevel::obstacles(random, 40 + 12 * round, true);
    const TileMap map = level.map();
    Boxes boxes(501, random);
    boxes.settle(map);
    const int step = round % 3 * 2;
    const int snap = round % 4 * 3;
    const TileMoveOptions options = {static_cast<float>(step), static_cast<float>(snap)};
    TileBoxMoves moves(501);
    simd::move_boxes(map, boxes.batch(), moves, options, batch_options());
    for (std::size_t i = 0; i < moves.size(); ++i) {
      ASSERT_EQ(moves[i], move_box(map, boxes[i], options)) << describe(boxes[i]);
      BoxOracle oracle(level, boxes[i]);
      if (oracle.buried()) continue;
      TileBoxMove expected = oracle.move(step, snap);
      expected.layer = boxes.layer[i];
      ASSERT_EQ(moves[i], expected)
          << round << " " << describe(boxes[i]) << ": " << moves[i].position.x << " "
          << moves[i].position.y << ", not " << expected.position.x << " " << expected.position.y;
      climbs += boxes[i].motion.y >= 0 && expected.position.y < boxes[i].from.y ? 1 : 0;
    }
  }
  EXPECT_GT(climbs, 50);
}

TEST_P(TileBoxBatches, CastsAndOverlapsMatchTheOracle) {
  test::Random random(2);
  for (int round = 0; round < 12; ++round) {
    const PixelLevel level = PixelLevel::obstacles(random, 40 + 20 * round, true);
    const TileMap map = level.map();
    const Boxes boxes(403, random);
    TileBoxHits hits(403);
    std::vector<OverlapStatus> overlaps(403);
    simd::cast_boxes(map, boxes.batch(), hits, batch_options());
    simd::overlap_boxes(map, boxes.batch(), overlaps, Sees::kFull, batch_options());
    for (std::size_t i = 0; i < hits.size(); ++i) {
      SCOPED_TRACE(describe(boxes[i]));
      BoxOracle oracle(level, boxes[i]);
      ASSERT_EQ(hits[i], cast_box(map, boxes[i]));
      ASSERT_EQ(box_overlaps(map, boxes[i]), oracle.buried());
      ASSERT_EQ(overlaps[i] == OverlapStatus::kOverlapping, oracle.buried());
      ASSERT_EQ(hits.status[i] == HitStatus::kInside, oracle.buried());
      if (oracle.buried()) continue;
      const auto impact = oracle.cast();
      ASSERT_EQ(hits.status[i] == HitStatus::kHit, impact.has_value());
      ASSERT_NEAR(hits.t[i], impact ? impact->first : 1, 1e-5);
      if (!impact) continue;
      ASSERT_EQ(hits.material[i], level.at(hits.pixel.x[i], hits.pixel.y[i]).material);
      const auto axis = impact->second ? &Vec2::x : &Vec2::y;
      ASSERT_LT(hits.normal[i].*axis * boxes.motion[i].*axis, 0);
    }
  }
}

TEST_P(TileBoxBatches, NoBoxEndsInSolidOrIsMovedAtRestWhateverItsNumbers) {
  test::Random random(3);
  for (const Cell2 shift : {Cell2{0, 0}, Cell2{4000, -4000}}) {
    TileMap map;
    PixelLevel::obstacles(random, 200, true)
        .map()
        .visit_tiles([&](const Cell2& cell, const Tile& tile, Layers layers) {
          map.set(cell + shift, tile, layers);
        });
    Boxes boxes(300, random, /*exact=*/false);
    TileBoxMoves moves(300);
    for (std::size_t i = 0; i < 300; ++i) {
      moves.position.set(i, boxes.from[i] + vector_cast<float>(shift * kTileSize));
    }
    for (int frame = 0; frame < 20; ++frame) {
      const Boxes steering(300, random, /*exact=*/false);
      simd::move_boxes(map, {boxes.half, moves.position, steering.motion}, moves, {3.5F, 2.5F},
                       batch_options());
      for (std::size_t i = 0; i < 300; ++i) {
        const TileBox at_rest = {boxes.half[i], moves.position[i]};
        ASSERT_EQ(box_overlaps(map, at_rest), has(moves.flags[i], MoveFlags::kStuck))
            << describe(at_rest);
        const TileBoxMove again = move_box(map, at_rest);
        ASSERT_LE(std::abs(again.position.y - at_rest.from.y), 0.02F);
        ASSERT_EQ(has(again.flags, MoveFlags::kGrounded),
                  has(moves.flags[i], MoveFlags::kGrounded));
      }
    }
  }
}

TEST(TileBoxes, ABuriedBoxLeavesByTheShortestWayThatThereIs) {
  test::Random random(4);
  const PixelLevel level = PixelLevel::obstacles(random, 500, false);
  const TileMap map = level.map();
  const Boxes boxes(300, random);
  int stuck = 0;
  for (std::size_t i = 0; i < 300; ++i) {
    const TileBox box = {boxes.half[i], boxes.from[i]};
    float shortest = 99;
    for (float y = -5; y <= 5; y += 0.25F) {
      for (float x = -5; x <= 5; x += 0.25F) {
        if (std::hypot(x, y) > std::min(shortest, 5.0F)) continue;
        if (!BoxOracle(level, {box.half, box.from + Vec2{x, y}}).buried())
          shortest = std::hypot(x, y);
      }
    }
    const TileBoxMove move = move_box(map, box, {.recovery_pixels = 5});
    const Vec2 way = move.position - box.from;
    ASSERT_EQ(has(move.flags, MoveFlags::kStuck), shortest == 99) << describe(box);
    ASSERT_NEAR(std::hypot(way.x, way.y), shortest == 99 ? 0 : shortest, 1e-4) << describe(box);
    stuck += shortest == 99 ? 1 : 0;
  }
  EXPECT_GT(stuck, 10);
}

TEST_P(TileBoxBatches, BadBoxesAreMarkedAndLeftWhereTheyWere) {
  test::Random random(5);
  const TileMap map = test::random_level(random);
  Boxes boxes(40, random);
  boxes.half.x[0] = 0.4F;
  boxes.half.y[1] = 513;
  boxes.half.y[2] = std::nanf("");
  boxes.from.x[3] = std::numeric_limits<float>::infinity();
  boxes.motion.y[4] = std::nanf("");
  boxes.layer[5] = 2;
  TileBoxMoves moves(40);
  TileBoxHits hits(40);
  std::vector<OverlapStatus> overlaps(40);
  simd::move_boxes(map, boxes.batch(), moves, {}, batch_options());
  simd::cast_boxes(map, boxes.batch(), hits, batch_options());
  simd::overlap_boxes(map, boxes.batch(), overlaps, Sees::kFull, batch_options());
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(moves[i], (TileBoxMove{boxes.from[i], boxes.layer[i], MoveFlags::kInvalid}));
    EXPECT_EQ(hits.status[i], HitStatus::kInvalid);
    EXPECT_EQ(overlaps[i], OverlapStatus::kInvalid);
    EXPECT_THROW(move_box(map, boxes[i]), Error);
  }
  for (int i = 6; i < 40; ++i) EXPECT_EQ(moves[i], move_box(map, boxes[i]));
  EXPECT_THROW(simd::move_boxes(map, boxes.batch(), moves, {-1}, batch_options()), Error);
  boxes.drop.pop_back();
  EXPECT_THROW(simd::cast_boxes(map, boxes.batch(), hits, batch_options()), Error);
}

TEST_P(TileBoxBatches, ThreadsAndPlatformsGiveWhatSingleCallsDo) {
  test::Random random(6);
  TileMap map = test::random_level(random);
  std::vector<TilePlatform> list;
  for (int i = 0; i < 12; ++i) {
    const Vec2 from = test::random_point(random);
    list.push_back({{20, 4}, from, from + test::random_point(random) * 0.03F, i % 2 == 0, 7});
  }
  const TilePlatforms platforms(list);
  constexpr int kCount = 2500;
  Boxes boxes(kCount, random);
  TileBodies bodies(kCount);
  bodies.wall_material.resize(kCount);
  bodies.platform.resize(kCount);
  for (int i = 0; i < kCount; ++i) bodies.set(i, test::random_body(random));
  const TileBodies before = bodies;
  TileBoxMoves moves(kCount);
  const TileMoveOptions options = {2, 2, 16, &platforms};
  tbb::task_arena(2).execute([&] {
    parallel::move_boxes(map, boxes.batch(), moves, options, batch_options());
    parallel::step(map, bodies, {.platforms = &platforms}, batch_options());
  });
  int riders = 0;
  for (int i = 0; i < kCount; ++i) {
    ASSERT_EQ(moves[i], move_box(map, boxes[i], options)) << describe(boxes[i]);
    PhysicsState body = before[i];
    const TileMoveResult result = step(map, body, Buttons::kNone, {.platforms = &platforms});
    ASSERT_EQ(bodies[i], body);
    ASSERT_EQ(std::tuple(bodies.events[i], bodies.wall_material[i], bodies.platform[i]),
              std::tuple(result.events, result.wall_material, result.platform));
    riders += moves.platform[i] != kNoPlatform || result.platform != kNoPlatform ? 1 : 0;
  }
  EXPECT_GT(riders, 5);
}

TEST(TileBoxes, ALookupGivesWhatAMapDoes) {
  test::Random random(7);
  TileMap map = test::random_level(random);
  map.clear_switch_lines();
  Boxes boxes(600, random, /*exact=*/false);
  boxes.half.set(0, {512, 512});
  boxes.from.set(0, {0, -700});
  boxes.settle(map);
  for (std::size_t i = 0; i < 600; ++i) {
    const auto lookup = [&](int x, int y) { return map.tile_at({x, y}, boxes.layer[i]); };
    ASSERT_EQ(move_box(lookup, boxes[i], {4, 4}), move_box(map, boxes[i], {4, 4}));
    ASSERT_EQ(cast_box(lookup, boxes[i]), cast_box(map, boxes[i]));
  }
}

TEST(TileBoxes, TheLargestAndTheSmallestMeetOnePixelAtAnySpeed) {
  TileMap map;
  map.set({0, 0}, Tile::from_rows({1}));
  EXPECT_EQ(move_box(map, {{512, 512}, {511.5F, -9000}, {0, 1e6F}}).position, (Vec2{511.5F, -512}));
  EXPECT_EQ(move_box(map, {{0.5F, 0.5F}, {-60'000, 0.5F}, {1e6F, 0}}).position,
            (Vec2{-0.5F, 0.5F}));
  const std::optional<TileBoxHit> hit =
      cast_box(map, {{0.5F, 0.5F}, {-4000.5F, -3000}, {8000, 6000}});
  EXPECT_EQ(hit, (TileBoxHit{0.5F, false, {-1, 0}, {0, 0}, 1}));
}

TEST(TileBoxes, AStepMayBeHigherThanTheBoxButNeedsRoomAllTheWayUp) {
  PixelLevel level;
  level.fill({{-50, 0}, {50, 9}});
  level.fill({{10, -8}, {50, 0}});
  const TileBox box = {{1, 1}, {0, -1}, {20, 0}};
  EXPECT_EQ(move_box(level.map(), box, {8}).position, (Vec2{20, -9}));
  EXPECT_EQ(move_box(level.map(), box, {7}).position, (Vec2{9, -1}));
  level.fill({{8, -5}, {9, -4}});
  EXPECT_EQ(move_box(level.map(), box, {8}).position, (Vec2{9, -1}));
}

TEST(TileBoxes, TakeTheLayerOfASwitchLine) {
  TileMap map = test::flat_ground();
  map.add_switch_line({{10, 0}, {10, 40}, 0, 1, true});
  EXPECT_EQ(move_box(map, {{4, 4}, {0, 28}, {20, 0}}).layer, 1);
  EXPECT_EQ(move_box(map, {{4, 4}, {0, 20}, {20, 0}}).layer, 0);
}

}  // namespace
}  // namespace talus
