// What every batch promises: any threads, any order, any host, and bad items among good ones.

#include "talus/parallel/voxel/queries.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <new>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "talus/core/error.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/voxel_oracle.h"

namespace {
std::atomic<std::size_t> allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace talus::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr MoveOptions kOptions = {.step_height = 1.1F, .snap_distance = 1.1F};

std::vector<Query> random_queries(OracleWorld& world, std::size_t count) {
  std::vector<Query> queries(count);
  for (Query& query : queries)
    query = {world.random_shape(), {world.random_point(), world.random_motion(3)}};
  return queries;
}

/// Every batch's answer to one query.
struct Answer {
  MaybeHit ray;
  MaybeHit cast;
  MoveResult move;
  MoveResult step;
  Vec3 velocity;

  friend bool operator==(const Answer&, const Answer&) = default;
};

std::vector<Answer> answer(VoxelTerrainCollider& terrain, std::span<const Query> queries,
                           const BatchOptions& batch) {
  const std::size_t count = queries.size();
  QueryColumns moved(queries);
  QueryColumns stepped(queries);
  Hits ray_hits(count);
  Hits cast_hits(count);
  VoxelBodies move_results(count, {});
  VoxelBodies step_results(count, {});
  parallel::cast_rays(terrain, moved.paths(), ray_hits, batch);
  parallel::cast_shapes(terrain, moved.shapes(), moved.paths(), cast_hits, batch);
  parallel::move_shapes(
      terrain,
      {moved.shapes(), moved.from, moved.motion, move_results.flags, move_results.ground_material},
      kOptions, batch);
  parallel::step(terrain,
                 {stepped.shapes(), stepped.from, stepped.motion, step_results.flags,
                  step_results.ground_material},
                 {.dt = 0.25F, .move = kOptions}, batch);
  std::vector<Answer> answers(count);
  for (std::size_t i = 0; i < count; ++i) {
    answers[i] = {ray_hits[i],
                  cast_hits[i],
                  {moved.from[i], move_results.flags[i], move_results.ground_material[i]},
                  {stepped.from[i], step_results.flags[i], step_results.ground_material[i]},
                  stepped.motion[i]};
  }
  return answers;
}

std::vector<Answer> answer_one_by_one(VoxelTerrainCollider& terrain,
                                      std::span<const Query> queries) {
  std::vector<Answer> answers;
  for (const auto& [shape, path] : queries) {
    VoxelBody body = {shape, path.from, path.motion};
    step(terrain, body, {.dt = 0.25F, .move = kOptions});
    answers.push_back({cast_ray(terrain, path),
                       cast_shape(terrain, shape, path),
                       move_shape(terrain, shape, path, kOptions),
                       {body.position, body.flags, body.ground_material},
                       body.velocity});
  }
  return answers;
}

TALUS_TEST_ON_EVERY_ISA(Batches);

TEST_P(Batches, GiveTheOneItemAnswersOnAnyThreadsInAnyOrder) {
  OracleWorld world(1);
  std::vector<Query> queries = random_queries(world, 2500);
  std::vector<Answer> expected = answer_one_by_one(world.terrain(), queries);
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
  for (const int threads : {1, 2, 5}) {
    tbb::task_arena(threads).execute(
        [&] { EXPECT_TRUE(answer(world.terrain(), queries, batch_options()) == expected); });
    std::ranges::rotate(queries, queries.begin() + 3);
    std::ranges::rotate(expected, expected.begin() + 3);
  }
}

TEST_P(Batches, MayBeOfAnyLength) {
  OracleWorld world(2);
  for (std::size_t count = 0; count < 35; ++count) {
    const std::vector<Query> queries = random_queries(world, count);
    EXPECT_TRUE(answer(world.terrain(), queries, batch_options()) ==
                answer_one_by_one(world.terrain(), queries));
  }
}

TEST_P(Batches, IgnoreTheHostsFloatModeAndLeaveItAlone) {
  OracleWorld world(0);
  std::vector<Query> queries = random_queries(world, 300);
  queries.push_back({Sphere{0.5F}, {{30.5, 1e-310, 0}, {1e-40F, -1e-40F, 0}}});
  queries.push_back({Sphere{0.5F}, {{0.5, -6, 9.5}, {0, -1e-40F, 0}}});
  const std::vector<Answer> expected = answer_one_by_one(world.terrain(), queries);
  std::fenv_t before;
  std::fegetenv(&before);
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  const unsigned flushing = _mm_getcsr() | 0x8040;
  _mm_setcsr(flushing);
#endif
  const std::vector<Answer> batched = answer(world.terrain(), queries, batch_options());
  const std::vector<Answer> single = answer_one_by_one(world.terrain(), queries);
#if defined(__x86_64__)
  EXPECT_EQ(_mm_getcsr() & ~0x3FU, flushing & ~0x3FU);
#endif
  std::fesetenv(&before);
  EXPECT_TRUE(batched == expected);
  EXPECT_TRUE(single == expected);
}

TEST_P(Batches, MarkBadItemsAndAnswerTheRest) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  const Query good = {Sphere{0.5F}, {{0, 1, 0}, {0, -2, 0}}};
  const std::vector<Query> bad_paths = {{good.shape, {{NAN, 1, 0}, {}}},
                                        {good.shape, {{0, 1, -INFINITY}, {}}},
                                        {good.shape, {{0, 1e300, 0}, {}}},
                                        {good.shape, {{0, 1, 0}, {0, NAN, 0}}},
                                        {good.shape, {{0, 1, 0}, {0, 0, 3e38F}}}};
  std::vector<Query> bad = bad_paths;
  for (const Shape& shape :
       std::vector<Shape>{Sphere{-1}, Sphere{NAN}, Sphere{1e6}, Capsule{1, -1},
                          Capsule{1, INFINITY}, Box{{1, NAN, 1}}, Box{{1, 1, -1}}}) {
    bad.push_back({shape, good.path});
  }
  std::vector<Query> queries;
  for (const Query& query : bad) {
    queries.insert(queries.end(), {good, query});
    EXPECT_THROW(cast_shape(terrain, query.shape, query.path), Error);
    EXPECT_THROW(move_shape(terrain, query.shape, query.path), Error);
  }
  for (const Query& query : bad_paths) EXPECT_THROW(cast_ray(terrain, query.path), Error);

  QueryColumns columns(queries);
  Hits ray_hits(queries.size());
  Hits cast_hits(queries.size());
  std::vector<MoveFlags> flags(queries.size());
  parallel::cast_rays(terrain, columns.paths(), ray_hits, batch_options());
  parallel::cast_shapes(terrain, columns.shapes(), columns.paths(), cast_hits, batch_options());
  parallel::step(terrain, {columns.shapes(), columns.from, columns.motion, flags}, {.dt = 1},
                 batch_options());
  const auto text = [](const auto& value) {
    return ::testing::PrintToString(value);
  };  // NaN equals NaN.
  for (std::size_t i = 0; i < queries.size(); i += 2) {
    EXPECT_TRUE(hits_at(ray_hits[i], 0.5, {0, 1, 0}));
    EXPECT_TRUE(hits_at(cast_hits[i], 0.25, {0, 1, 0}));
    EXPECT_EQ(flags[i], MoveFlags::kGrounded);
    EXPECT_EQ(ray_hits.status[i + 1] == HitStatus::kInvalid, i / 2 < bad_paths.size());
    EXPECT_EQ(cast_hits.status[i + 1], HitStatus::kInvalid);
    EXPECT_EQ(flags[i + 1], MoveFlags::kInvalid);
    EXPECT_EQ(text(columns.from[i + 1]), text(queries[i + 1].path.from));
    EXPECT_EQ(text(columns.motion[i + 1]), text(queries[i + 1].path.motion));
  }
}

TEST_P(Batches, FillOnlyTheColumnsGivenAndBlankTheMisses) {
  const auto terrain = terrain_of({kFloor});
  const QueryColumns columns(
      std::vector<Query>{{{}, {{0, 1, 0}, {0, -2, 0}}}, {{}, {{7, 1, 7}, {1, 2, 1}}}});
  std::vector<HitStatus> status(2);
  simd::cast_rays(terrain, columns.paths(), {.status = status}, batch_options());
  EXPECT_THAT(status, ::testing::ElementsAre(HitStatus::kHit, HitStatus::kMiss));

  Hits hits(2);
  hits.point.set(1, {9, 9, 9});
  hits.material[1] = 9;
  simd::cast_shapes(terrain, {Sphere{0.5F}}, columns.paths(), hits, batch_options());
  EXPECT_EQ(hits.t[1], 1);
  EXPECT_EQ(hits.point[1], Point{});
  EXPECT_EQ(hits.material[1], kAir);
}

TEST_P(Batches, AWarmStepAllocatesNothing) {
  OracleWorld world(0);
  QueryColumns bodies(random_queries(world, 2000));
  std::vector<MoveFlags> flags(2000);
  const auto run = [&] {
    parallel::step(world.terrain(), {bodies.shapes(), bodies.from, bodies.motion, flags}, {},
                   batch_options());
  };
  run();
  const std::size_t before = allocations;
  for (int frame = 0; frame < 5; ++frame) run();
  EXPECT_EQ(allocations, before);
  EXPECT_GT(before, 0);
}

TEST(BatchErrors, NameTheColumnOrOption) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  VoxelBodies bodies(3, Sphere{1});
  Hits hits(2);
  const auto error = [](const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); };
  EXPECT_THAT([&] { parallel::cast_rays(terrain, {bodies.position, bodies.velocity}, hits); },
              error("'status' has 2 values"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.dt = -1}); }, error("dt"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.gravity = {0, NAN, 0}}); }, error("gravity"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.move = {.step_height = NAN}}); },
              error("step_height"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.move = {.snap_distance = -1}}); },
              error("snap_distance"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.move = {.max_slope = 45}}); },
              error("radians"));
  EXPECT_THAT([&] { parallel::step(terrain, bodies, {.move = {.recovery_voxels = 17}}); },
              error("recovery_voxels"));
  bodies.velocity.z.pop_back();
  EXPECT_THAT([&] { parallel::step(terrain, bodies); }, error("velocity"));
}

TEST(Queries, MayRunOnManyThreadsAtOnce) {
  OracleWorld world(3);
  const std::vector<Query> queries = random_queries(world, 1000);
  const std::vector<MaybeHit> expected = casts(world.terrain(), queries);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_TRUE(casts(world.terrain(), queries) == expected); });
}

}  // namespace
}  // namespace talus::test
