// Queries on a streamed world give what they give on the same voxels held whole.
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/faces.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"

namespace talus::test {
namespace {

constexpr CellBox kContent = {{-96, -96, -96}, {96, 96, 96}};
constexpr std::size_t kAmple = std::size_t{1} << 30;
constexpr std::size_t kBudgets[] = {0, 300'000, kAmple};
constexpr MoveOptions kWalking = {.step_height = 1.1F, .snap_distance = 1.1F};

const VoxelTerrainCollider& whole() {
  static const VoxelTerrainCollider terrain = [] {
    Random random(6);
    VoxelOctree octree = rough_octree(random, kMaxOctreeDepth, 70, 4000);
    // Surfaces that lie on the borders of chunks, and rock that spans several.
    octree.fill_box({{-90, -40, -90}, {32, -32, 64}}, 3);
    octree.fill_box({{20, 20, 20}, {90, 90, 90}}, 4);
    return VoxelTerrainCollider(std::move(octree));
  }();
  return terrain;
}

VoxelTerrainCollider streamed(std::size_t budget, std::optional<CellBox> bounds = {}) {
  static const StreamOptions source = stream_of(whole().octree(), kContent, 0);
  return VoxelTerrainCollider({.fill = source.fill, .bounds = bounds, .memory_budget = budget},
                              {.non_solid_materials = {kRoughWater}});
}

/// Many start on or next to a border between chunks, and some are too large for lanes.
std::vector<Query> random_queries(std::uint64_t seed, int count) {
  Random random(seed);
  std::vector<Query> queries(count);
  for (Query& query : queries) {
    const auto size = [&] {
      return static_cast<float>(random.real(0.2, random.chance(0.03) ? 12 : 1));
    };
    const Shape shapes[] = {Box{{size(), size(), size()}}, Sphere{size()}, Capsule{size(), size()}};
    query.shape = shapes[random.integer(0, 2)];
    query.path = {random_point(random, 80),
                  vector_cast<float>(random_point(random, random.chance(0.2) ? 70 : 3))};
    for (int axis = 0; axis < 3; ++axis) {
      if (random.chance(0.3))
        query.path.from[axis] = 32 * random.integer(-2, 2) + 0.5 * random.integer(-2, 2);
    }
  }
  return queries;
}

struct Moves : QueryColumns {
  std::vector<MoveFlags> flags;
  std::vector<Material> ground;

  explicit Moves(std::span<const Query> queries)
      : QueryColumns(queries), flags(queries.size()), ground(queries.size()) {}
  MoveBatch batch() { return {shapes(), from, motion, flags, ground}; }
  VoxelBodyBatch bodies() { return {shapes(), from, motion, flags, ground}; }
  MoveResult operator[](std::size_t i) const { return {from[i], flags[i], ground[i]}; }
};

std::vector<Contact> contacts_of(const Contacts& found, std::size_t item) {
  std::vector<Contact> contacts;
  for (std::size_t i = 0; i < found.count[item]; ++i) contacts.push_back(found.at(item, i));
  return contacts;
}

TALUS_TEST_ON_EVERY_ISA(StreamedBatches);

TEST_P(StreamedBatches, GiveTheWholeWorldsAnswersUnderAnyBudget) {
  const std::vector<Query> queries = random_queries(1, 300);
  const QueryColumns columns(queries);
  for (const std::size_t budget : kBudgets) {
    // Each starts cold. With bounds, the root has another level, and the outside is never a gap.
    const auto cold = [&] {
      return streamed(budget, budget == 0 ? std::optional(kContent) : std::nullopt);
    };
    VoxelTerrainCollider terrain = cold();
    Hits rays(queries.size());
    parallel::cast_rays(terrain, columns.paths(), rays, batch_options());
    terrain = cold();
    Hits casts(queries.size());
    parallel::cast_shapes(terrain, columns.shapes(), columns.paths(), casts, batch_options());
    terrain = cold();
    Moves moved(queries);
    simd::move_shapes(terrain, moved.batch(), kWalking, batch_options());

    for (std::size_t i = 0; i < queries.size(); ++i) {
      const auto& [shape, path] = queries[i];
      ASSERT_NE(rays.status[i], HitStatus::kNotLoaded) << queries[i];
      ASSERT_NE(casts.status[i], HitStatus::kNotLoaded) << queries[i];
      ASSERT_EQ(rays[i], cast_ray(whole(), path)) << queries[i];
      ASSERT_EQ(casts[i], cast_shape(whole(), shape, path)) << queries[i];
      ASSERT_EQ(moved[i], move_shape(whole(), shape, path, kWalking)) << queries[i];
    }
    EXPECT_EQ(terrain.stream_stats().chunks_evicted > 0, budget != kAmple);
  }
}

TEST_P(StreamedBatches, OnConstTerrainAnswerRightOrSayNotLoadedAlikeInEveryForm) {
  VoxelTerrainCollider changeable = streamed(kAmple);
  Random random(2);
  for_each_cell({{-4, -4, -4}, {4, 4, 4}}, [&](const Cell& chunk) {
    if (random.chance(0.7))
      changeable.preload({chunk * kChunkSize, chunk * kChunkSize + Cell{1, 1, 1}});
  });
  const VoxelTerrainCollider& terrain = changeable;
  const std::uint64_t loaded = terrain.stream_stats().chunks_loaded;

  const std::vector<Query> queries = random_queries(3, 4000);
  const QueryColumns columns(queries);
  Hits rays(queries.size());
  Hits casts(queries.size());
  Moves moved(queries);
  simd::cast_rays(terrain, columns.paths(), rays, batch_options());
  simd::cast_shapes(terrain, columns.shapes(), columns.paths(), casts, batch_options());
  simd::move_shapes(terrain, moved.batch(), kWalking, batch_options());

  int stopped = 0;
  const auto expect = [&](bool not_loaded, const auto& got, const auto& ask) {
    stopped += not_loaded ? 1 : 0;
    if (not_loaded) {
      EXPECT_THROW(ask(terrain), Error);
    } else {
      EXPECT_EQ(got, ask(whole()));
      EXPECT_EQ(got, ask(terrain));
    }
  };
  for (std::size_t i = 0; i < queries.size() && !HasFailure(); ++i) {
    const Query& query = queries[i];
    SCOPED_TRACE(query);
    expect(rays.status[i] == HitStatus::kNotLoaded, rays[i],
           [&](const auto& of) { return cast_ray(of, query.path); });
    expect(casts.status[i] == HitStatus::kNotLoaded, casts[i],
           [&](const auto& of) { return cast_shape(of, query.shape, query.path); });
    expect(moved.flags[i] == MoveFlags::kNotLoaded, moved[i],
           [&](const auto& of) { return move_shape(of, query.shape, query.path, kWalking); });
    EXPECT_TRUE(moved.flags[i] != MoveFlags::kNotLoaded || moved.from[i] == query.path.from);
  }
  EXPECT_GT(stopped, 3000);
  EXPECT_LT(stopped, 9000);
  EXPECT_EQ(terrain.stream_stats().chunks_loaded, loaded);
}

TEST_P(StreamedBatches, StepAsOnTheWholeWorld) {
  std::vector<Query> queries = random_queries(4, 100);
  for (Query& query : queries) query.path.motion = query.path.motion * 0.5F;
  VoxelTerrainCollider oracle(whole().octree());
  VoxelTerrainCollider terrain = streamed(300'000);
  Moves wanted(queries);
  Moves got(queries);
  for (int frame = 0; frame < 40; ++frame) {
    simd::step(oracle, wanted.bodies(), {.dt = 0.05F, .move = kWalking});
    parallel::step(terrain, got.bodies(), {.dt = 0.05F, .move = kWalking}, batch_options());
  }
  for (std::size_t i = 0; i < queries.size(); ++i) {
    EXPECT_EQ(got[i], wanted[i]) << queries[i];
    EXPECT_EQ(got.motion[i], wanted.motion[i]) << queries[i];
  }
  EXPECT_GT(terrain.stream_stats().chunks_evicted, 0U);
}

TEST(StreamedQueries, OneAtATimeLoadWhatTheyNeed) {
  VoxelTerrainCollider terrain = streamed(0);
  for (const auto& [shape, path] : random_queries(5, 150)) {
    ASSERT_EQ(cast_ray(terrain, path), cast_ray(whole(), path));
    ASSERT_EQ(cast_shape(terrain, shape, path), cast_shape(whole(), shape, path));
    ASSERT_EQ(move_shape(terrain, shape, path), move_shape(whole(), shape, path));
    ASSERT_EQ(shape_overlaps(terrain, shape, path.from), shape_overlaps(whole(), shape, path.from));
  }
}

TEST(StreamedQueries, ContactsDoNotDependOnTheBudget) {
  const std::vector<Query> queries = random_queries(7, 200);
  const QueryColumns columns(queries);
  for (const std::size_t budget : kBudgets) {
    VoxelTerrainCollider terrain = streamed(budget);
    Contacts found(queries.size(), 256);
    parallel::find_contacts(std::as_const(terrain), columns.shapes(), columns.from, found);
    EXPECT_EQ(found.status, std::vector(queries.size(), ListStatus::kNotLoaded));
    parallel::find_contacts(terrain, columns.shapes(), columns.from, found);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const auto& [shape, path] = queries[i];
      if (found.status[i] == ListStatus::kFull) continue;
      ASSERT_EQ(contacts_of(found, i), find_contacts(whole(), shape, path.from)) << queries[i];
      ASSERT_EQ(found.count[i] > 0, shape_overlaps(whole(), shape, path.from)) << queries[i];
    }
  }
}

TEST(StreamedQueries, LargeShapesThatAreSunkDeepHaveTheWholeWorldsContacts) {
  // The whole world has a block as a few large regions, and the streamed one as many small ones.
  Random random(8);
  VoxelTerrainCollider blocks{VoxelOctree()};
  blocks.fill_box({{-64, -64, -64}, {64, 0, 0}}, 1);
  blocks.fill_box({{0, 0, -64}, {64, 64, 64}}, 2);
  for (int i = 0; i < 60; ++i) {
    const Cell low = vector_cast<std::int32_t>(random_point(random, 70));
    blocks.fill_box({low, low + Cell{9, 5, 14}}, static_cast<Material>(i % 2));
  }
  VoxelTerrainCollider terrain(stream_of(blocks.octree(), kContent, kAmple));
  for (VoxelTerrainCollider* world : {&blocks, &terrain})
    world->update_triangle_bvh({{-96, -96, -96}, {96, 96, 96}});
  for (int i = 0; i < 20'000; ++i) {
    // Half of them have whole numbers, which put their sides on seams.
    const auto number = [&](double low, double high) {
      return i % 2 == 0 ? random.real(low, high) : std::round(random.real(low, high));
    };
    const auto size = [&] { return static_cast<float>(number(1, 24)); };
    const Shape shapes[] = {Box{{size(), size(), size()}}, Sphere{size()}, Capsule{size(), size()}};
    const Point at = {number(-70, 70), number(-70, 70), number(-70, 70)};
    ASSERT_EQ(find_contacts(terrain, shapes[i % 3], at), find_contacts(blocks, shapes[i % 3], at))
        << i;
  }
}

TEST(StreamedQueries, AShapeDeepInRockFindsItsWayOutThroughOtherChunks) {
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    if (chunk.min.y < 256) std::ranges::fill(voxels, 1);
  };
  VoxelTerrainCollider terrain({.fill = fill, .memory_budget = 0});
  const std::vector<Contact> contacts = find_contacts(terrain, Sphere{0.5F}, {5, 6, 7});
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_EQ(contacts[0].depth, 250.5F);
  EXPECT_EQ(contacts[0].normal, (Vec3{0, 1, 0}));
}

TEST(StreamedQueries, ActiveTrianglesStayWhileOtherChunksComeAndGo) {
  const Aabb box = {{-40, -40, -40}, {-20, -20, 0}};
  const auto triangles = [&](auto& terrain) {
    std::vector<TerrainPartId> ids;
    terrain.visit_triangles(box, [&](TerrainPartId id, const Triangle&) { ids.push_back(id); });
    return ids;
  };
  VoxelTerrainCollider terrain = streamed(0);
  EXPECT_THROW(triangles(std::as_const(terrain)), Error);
  EXPECT_EQ(triangles(terrain), triangles(whole()));

  VoxelTerrainCollider oracle(whole().octree());
  EXPECT_TRUE(oracle.activate_around({&box, 1}, 2));
  EXPECT_TRUE(parallel::activate_around(terrain, {&box, 1}, 2));
  for (const Query& query : random_queries(8, 50)) cast_ray(terrain, query.path);
  EXPECT_GT(terrain.stream_stats().chunks_evicted, 0U);
  EXPECT_EQ(terrain.cache_stats().active_triangles, oracle.cache_stats().active_triangles);
  EXPECT_EQ(triangles(std::as_const(terrain)), triangles(whole()));
  EXPECT_FALSE(terrain.activate_around({&box, 1}, 2));

  // Once they are no longer active, they go with their chunks.
  const Aabb far = {{5000, 0, 0}, {5001, 1, 1}};
  terrain.update_triangle_bvh(far);
  terrain.preload({{9000, 0, 0}, {9001, 1, 1}});
  EXPECT_EQ(terrain.cache_stats().cached_regions, 0U);
}

TEST(StreamedQueries, ReachAcrossTheLargestWorld) {
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    if (chunk.min.x == 131'040) std::ranges::fill(voxels, 7);
  };
  for (const Shape& shape : {Shape(Box{{0.5F, 0.5F, 0.5F}}), Shape(Sphere{0.5F})}) {
    VoxelTerrainCollider terrain({.fill = fill});
    const Path path = {{-131'000, 8, 8}, {300'000, 0, 0}};
    EXPECT_EQ(cast_shape(terrain, shape, path).value_or(Hit{}).cell.x, 131'040);
  }
  VoxelTerrainCollider terrain({.fill = fill});
  const Hit hit = cast_ray(terrain, {{-131'000, -900, 70}, {300'000, 2000, -500}}).value_or(Hit{});
  EXPECT_EQ(hit.point.x, 131'040);
  EXPECT_EQ(hit.material, 7);
}

TEST(StreamedQueries, AnItemThatNeedsTooMuchIsLeftAndTheRestAreAnswered) {
  VoxelTerrainCollider terrain = streamed(kAmple);
  const Path path = {{0, 50'000, 0}, {0, -1, 0}};
  const Query huge = {Box{{5000, 5000, 5000}}, path};
  const QueryColumns columns({{{Sphere{1}, path}, huge, {Sphere{1}, {{50, 50, 50}, {}}}}});
  Hits hits(3);
  simd::cast_shapes(terrain, columns.shapes(), columns.paths(), hits);
  EXPECT_EQ(hits.status,
            (std::vector{HitStatus::kMiss, HitStatus::kNotLoaded, HitStatus::kInside}));
  EXPECT_THROW(cast_shape(terrain, huge.shape, path), Error);
  EXPECT_THROW(terrain.preload(terrain.octree().world_cells()), Error);
  EXPECT_LT(terrain.stream_stats().chunks_loaded, 100U);
}

}  // namespace
}  // namespace talus::test
