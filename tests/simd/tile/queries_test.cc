// Every form of every query gives the same bits: over a lookup, over a map, in lanes, on threads.
// tests/core/tile checks the one-item forms against independent models.
#include "talus/simd/tile/queries.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/parallel/tile/queries.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/tile_levels.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace talus {
namespace {

TALUS_TEST_ON_EVERY_ISA(TileBatch);

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

bool same_bits(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

bool same_bits(const PhysicsState& a, const PhysicsState& b) {
  return std::memcmp(&a, &b, offsetof(PhysicsState, control_lock) + 1) == 0;
}

/// Every other one is stored in chunks.
TileMap level_number(int level, test::Random& random) {
  TileMap map = test::random_level(random);
  if (level % 2 == 1) map.set({-600, -600}, Tile::full());
  return map;
}

/// Columns for both sensors and rays.
struct Probes {
  std::vector<float> x, y, motion_x, motion_y;
  std::vector<Direction> direction;
  std::vector<std::uint8_t> layer;
  Sees sees = Sees::kFull | Sees::kTopOnly;

  Probes(std::size_t count, test::Random& random) {
    for (std::size_t i = 0; i < count; ++i) {
      const Vec2 at = test::random_point(random);
      const Vec2 motion = test::random_point(random);
      x.push_back(at.x);
      y.push_back(at.y);
      motion_x.push_back(i % 7 == 0 ? 0 : motion.x);
      motion_y.push_back(i % 11 == 0 ? 0 : motion.y);
      direction.push_back(static_cast<Direction>(random.integer(0, 3)));
      layer.push_back(static_cast<std::uint8_t>(random.integer(0, 1)));
    }
  }

  SensorBatch sensors() const { return {{x, y}, direction, sees, layer}; }
  TileRayBatch rays() const { return {{x, y}, {motion_x, motion_y}, sees, layer}; }
  Sensor sensor(std::size_t i) const { return {{x[i], y[i]}, direction[i], sees, layer[i]}; }
  TileRay ray(std::size_t i) const {
    return {{x[i], y[i]}, {motion_x[i], motion_y[i]}, sees, layer[i]};
  }
};

TileBodies random_bodies(std::size_t count, test::Random& random) {
  TileBodies bodies(count);
  for (std::size_t i = 0; i < count; ++i) {
    bodies.set(i, test::random_body(random));
    bodies.buttons[i] = static_cast<Buttons>(random.integer(0, 15));
  }
  return bodies;
}

TEST_P(TileBatch, SensorsAndRaysMatchSingleCastsAtAnyLength) {
  test::Random random(5);
  for (const int count : {0, 1, 3, 8, 17, 64, 65, 3001, 4002, 70'001}) {
    const TileMap map = level_number(count, random);
    const Probes probes(count, random);
    SensorResults results(count);
    TileHits hits(count);
    simd::cast_sensors(map, probes.sensors(), results, batch_options());
    simd::cast_rays(map, probes.rays(), hits, batch_options());
    for (int i = 0; i < count; ++i) {
      const SensorResult result = cast_sensor(map, probes.sensor(i));
      ASSERT_EQ(results[i], result) << count << " " << i;
      ASSERT_TRUE(same_bits(results.distance[i], result.distance));
      ASSERT_EQ(hits[i], cast_ray(map, probes.ray(i))) << count << " " << i;
      ASSERT_EQ(hits[i].has_value(), ray_is_blocked(map, probes.ray(i)));
      if (hits[i]) continue;
      ASSERT_NEAR(hits.distance[i], std::hypot(probes.motion_x[i], probes.motion_y[i]), 1e-3);
    }
  }
}

TEST_P(TileBatch, BodiesMatchSingleOnesFrameAfterFrame) {
  test::Random random(6);
  const PhysicsOptions small = {.run = {.radii = {5, 12.5F}}, .roll = {.radii = {3, 8}}};
  for (int level = 0; level < 12; ++level) {
    const TileMap map = level_number(level, random);
    const PhysicsOptions options = level % 3 == 2 ? small : PhysicsOptions{};
    TileBodies bodies = random_bodies(1 + level * 37, random);
    for (int frame = 0; frame < 50; ++frame) {
      const bool only_resolve = frame % 10 == 0 && level % 4 < 2;
      for (Buttons& buttons : bodies.buttons) {
        if (random.chance(0.2)) buttons = static_cast<Buttons>(random.integer(0, 15));
      }
      const TileBodies before = bodies;
      (only_resolve ? simd::resolve_collisions : simd::step)(map, bodies, options, batch_options());
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        PhysicsState body = before[i];
        const TileMoveResult result = only_resolve ? resolve_collision(map, body, options)
                                                   : step(map, body, before.buttons[i], options);
        ASSERT_PRED2([](auto a, auto b) { return same_bits(a, b); }, bodies[i], body);
        ASSERT_EQ((TileMoveResult{bodies.events[i], bodies.ground_material[i]}), result);
      }
    }
  }
}

TEST_P(TileBatch, BadSensorsAndRaysAreMarkedAndTheRestAnswered) {
  test::Random random(7);
  const TileMap map = test::random_level(random);
  Probes probes(40, random);
  probes.x[0] = kNan;
  probes.y[1] = -kInfinity;
  probes.x[2] = 2e9F;
  probes.layer[3] = 2;
  probes.direction[4] = static_cast<Direction>(200);
  probes.motion_y[4] = kNan;
  SensorResults results(40);
  TileHits hits(40);
  simd::cast_sensors(map, probes.sensors(), results, batch_options());
  simd::cast_rays(map, probes.rays(), hits, batch_options());
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(results.status[i], SensorStatus::kInvalid);
    EXPECT_EQ(hits.status[i], HitStatus::kInvalid);
    EXPECT_EQ(results.distance[i] + hits.distance[i], 0);
  }
  for (int i = 5; i < 40; ++i) {
    EXPECT_EQ(results[i], cast_sensor(map, probes.sensor(i)));
    EXPECT_EQ(hits[i], cast_ray(map, probes.ray(i)));
  }
}

TEST_P(TileBatch, BadBodiesAreMarkedAndLeftAsTheyWere) {
  test::Random random(8);
  const TileMap map = test::random_level(random);
  for (const auto run : {simd::step, simd::resolve_collisions}) {
    TileBodies bodies = random_bodies(40, random);
    TileBodies sound = bodies;
    bodies.position.x[0] = kNan;
    bodies.velocity.y[1] = kInfinity;
    bodies.ground_speed[2] = 1e6F;
    bodies.layer[3] = 255;
    const TileBodies before = bodies;
    run(map, bodies, {}, batch_options());
    run(map, sound, {}, batch_options());
    for (int i = 0; i < 40; ++i) {
      EXPECT_TRUE(same_bits(bodies[i], i < 4 ? before[i] : sound[i])) << i;
      EXPECT_EQ(bodies.events[i], i < 4 ? TileEvents::kInvalid : sound.events[i]) << i;
    }
  }
}

TEST_P(TileBatch, OptionalColumnsMayBeEmptyButNoneMayBeShort) {
  const TileMap map = test::flat_ground();
  const std::vector<float> zeros(9);
  const std::vector<float> far(9, 50);
  std::vector<HitStatus> status(9);
  simd::cast_rays(map, {zeros, zeros, zeros, far}, {status}, batch_options());
  EXPECT_EQ(status, std::vector(9, HitStatus::kHit));

  TileBodies bodies(9);
  TileBodyBatch view = bodies;
  view.buttons = {};
  view.ground_material = {};
  simd::step(map, view, {}, batch_options());
  EXPECT_EQ(bodies.velocity.y, std::vector(9, 0.21875F));
  view.angle = view.angle.first(8);
  EXPECT_THROW(simd::step(map, view, {}, batch_options()), Error);
  EXPECT_THROW(simd::step(map, bodies, {.jump = {.speed = -1}}, batch_options()), Error);
}

TEST_P(TileBatch, ThreadsChangeNothing) {
  test::Random random(9);
  const TileMap map = test::random_level(random);
  const Probes probes(20'001, random);
  SensorResults results(20'001);
  TileHits hits(20'001);
  const TileBodies start = random_bodies(5003, random);
  TileBodies bodies = start;
  simd::cast_sensors(map, probes.sensors(), results, batch_options());
  simd::cast_rays(map, probes.rays(), hits, batch_options());
  simd::resolve_collisions(map, bodies, {}, batch_options());
  simd::step(map, bodies, {}, batch_options());

  for (const int threads : {1, 2}) {
    SensorResults shared_results(20'001);
    TileHits shared_hits(20'001);
    TileBodies shared_bodies = start;
    tbb::task_arena(threads).execute([&] {
      parallel::cast_sensors(map, probes.sensors(), shared_results, batch_options());
      parallel::cast_rays(map, probes.rays(), shared_hits, batch_options());
      parallel::resolve_collisions(map, shared_bodies, {}, batch_options());
      parallel::step(map, shared_bodies, {}, batch_options());
    });
    EXPECT_TRUE(shared_results.distance == results.distance);
    EXPECT_TRUE(shared_hits.distance == hits.distance);
    for (std::size_t i = 0; i < bodies.size(); ++i) ASSERT_EQ(shared_bodies[i], bodies[i]) << i;
  }
}

#if defined(__x86_64__)
TEST_P(TileBatch, TheHostsFlushToZeroModeChangesNothing) {
  constexpr float kDenormal = 1e-40F;
  TileBodies bodies(1);
  bodies.velocity.x[0] = kDenormal;
  PhysicsState body = bodies[0];
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | 0x8040);
  simd::step(TileMap(), bodies, {}, batch_options());
  step(TileMap(), body, Buttons::kNone);
  _mm_setcsr(mode);
  EXPECT_EQ(bodies.position.x[0], kDenormal);
  EXPECT_EQ(body.x, kDenormal);
}
#endif

TEST(TileLookup, GivesTheSameBitsAsAMap) {
  test::Random random(10);
  TileMap map = test::random_level(random);
  map.clear_switch_lines();
  const Probes probes(1000, random);
  for (int i = 0; i < 1000; ++i) {
    const auto lookup = [&](int x, int y) { return map.tile_at({x, y}, probes.layer[i]); };
    ASSERT_EQ(cast_sensor(lookup, probes.sensor(i)), cast_sensor(map, probes.sensor(i)));
    ASSERT_EQ(cast_ray(lookup, probes.ray(i)), cast_ray(map, probes.ray(i)));
    PhysicsState on_map = test::random_body(random);
    on_map.layer = probes.layer[i];
    PhysicsState on_lookup = on_map;
    for (int frame = 0; frame < 10; ++frame) {
      const auto buttons = static_cast<Buttons>(random.integer(0, 15));
      ASSERT_EQ(step(lookup, on_lookup, buttons).ground_material,
                step(map, on_map, buttons).ground_material);
      ASSERT_TRUE(same_bits(on_lookup, on_map));
    }
  }
}

}  // namespace
}  // namespace talus
