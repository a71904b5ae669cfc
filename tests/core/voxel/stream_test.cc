// A streamed world's memory, its edits, and its dealings with the host.
#include <atomic>
#include <map>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

constexpr CellBox kContent = {{-64, -64, -64}, {64, 64, 64}};
constexpr CellBox kElsewhere = {{9000, 0, 0}, {9001, 1, 1}};

using Chunks = std::map<std::tuple<int, int, int>, std::vector<Material>>;

auto name_of(const CellBox& chunk) { return std::tuple(chunk.min.x, chunk.min.y, chunk.min.z); }

Chunks edited_chunks(const VoxelTerrainCollider& terrain) {
  Chunks chunks;
  terrain.visit_edited_chunks([&](const CellBox& chunk, std::span<const Material> voxels) {
    chunks[name_of(chunk)].assign(voxels.begin(), voxels.end());
  });
  return chunks;
}

std::vector<Material> content_of(VoxelTerrainCollider& terrain) {
  terrain.preload(kContent);
  return voxels_in(terrain.octree(), kContent);
}

/// Bumpy ground up to y = 5, everywhere.
void fill_ground(const CellBox& chunk, std::span<Material> voxels) {
  if (chunk.min.y < 0) std::ranges::fill(voxels, 1);
  if (chunk.min.y != 0) return;
  auto voxel = voxels.begin();
  for_each_cell({{}, {kChunkSize, kChunkSize, kChunkSize}}, [&](const Cell& cell) {
    if (cell.y < 5) *voxel = static_cast<Material>(1 + cell.y % 2);
    ++voxel;
  });
}

std::optional<Hit> look_down(VoxelTerrainCollider& terrain, double x, double z = 16) {
  return cast_ray(terrain, {{x, 20, z}, {0, -19, 0}});
}

class StreamedEdits : public ::testing::Test {
 protected:
  std::vector<VoxelEdit> some_edits(int count) {
    std::vector<VoxelEdit> edits(count);
    for (VoxelEdit& edit : edits) edit = rough_edit(random, 45);
    return edits;
  }

  VoxelTerrainCollider streamed(const StreamOptions& options) const {
    return VoxelTerrainCollider(options, {.non_solid_materials = {kRoughWater}});
  }

  Random random{11};
  VoxelTerrainCollider oracle{rough_octree(random, kMaxOctreeDepth, 45, 1500)};
  StreamOptions source = stream_of(oracle.octree(), kContent, 0);
};

TEST_F(StreamedEdits, SurviveEviction) {
  VoxelTerrainCollider terrain = streamed(source);
  for (int round = 0; round < 30; ++round) {
    const std::vector<VoxelEdit> edits = some_edits(round % 2 == 0 ? 1 : 20);
    ASSERT_EQ(round % 3 == 0 ? terrain.apply(edits) : parallel::apply(terrain, edits),
              oracle.apply(edits));
    ASSERT_EQ(find_tree_fault(terrain.octree()), "");
  }
  EXPECT_EQ(terrain.fill_sphere({0, 0, 0}, 9, 5), oracle.fill_sphere({0, 0, 0}, 9, 5));
  EXPECT_EQ(terrain.set({31, 32, -1}, 6), oracle.set({31, 32, -1}, 6));
  terrain.preload(kElsewhere);
  const StreamStats stats = terrain.stream_stats();
  EXPECT_EQ(stats.loaded_chunks, 1U);
  EXPECT_GT(stats.kept_chunks, 30U);
  EXPECT_LT(stats.kept_bytes, stats.kept_chunks * kChunkSize * kChunkSize * kChunkSize / 8);
  EXPECT_TRUE(content_of(terrain) == content_of(oracle));
  EXPECT_EQ(terrain.stream_stats().kept_bytes, 0U);
}

TEST_F(StreamedEdits, GoToTheHostsStoreAndComeBackThroughFill) {
  Chunks stored;
  StreamOptions options = source;
  options.store = [&](const CellBox& chunk, std::span<const Material> voxels) {
    stored[name_of(chunk)].assign(voxels.begin(), voxels.end());
  };
  options.fill = [&](const CellBox& chunk, std::span<Material> voxels) {
    const auto found = stored.find(name_of(chunk));
    if (found == stored.end()) return source.fill(chunk, voxels);
    std::ranges::copy(found->second, voxels.begin());
  };
  {
    VoxelTerrainCollider terrain = streamed(options);
    for (int round = 0; round < 20; ++round) {
      const std::vector<VoxelEdit> edits = some_edits(5);
      ASSERT_EQ(terrain.apply(edits), oracle.apply(edits));
    }
    EXPECT_EQ(terrain.stream_stats().kept_chunks, 0U);
    terrain.flush();
    EXPECT_TRUE(edited_chunks(terrain).empty());
  }
  VoxelTerrainCollider reopened = streamed(options);
  EXPECT_TRUE(content_of(reopened) == content_of(oracle));
}

TEST_F(StreamedEdits, AppliedLazilyLoadNothingAndEndTheSame) {
  VoxelTerrainCollider eager = streamed(source);
  VoxelTerrainCollider lazy = streamed(source);
  for (int round = 0; round < 10; ++round) {
    const Cell near = vector_cast<std::int32_t>(random_point(random, 40));
    lazy.preload({near, near + Cell{30, 30, 30}});
    const std::uint64_t loaded = lazy.stream_stats().chunks_loaded;
    const std::vector<VoxelEdit> edits = some_edits(20);
    parallel::apply_lazily(lazy, edits);
    EXPECT_EQ(lazy.stream_stats().chunks_loaded, loaded);
    eager.apply(edits);
    oracle.apply(edits);
  }
  EXPECT_TRUE(edited_chunks(lazy) == edited_chunks(eager));
  EXPECT_TRUE(content_of(lazy) == content_of(oracle));
}

TEST_F(StreamedEdits, AreRestoredIntoAnotherTerrain) {
  VoxelTerrainCollider terrain = streamed(source);
  const std::vector<VoxelEdit> edits = some_edits(40);
  terrain.apply(edits);
  oracle.apply(edits);
  VoxelTerrainCollider restored = streamed(source);
  restored.preload({{0, 0, 0}, {64, 64, 64}});
  terrain.visit_edited_chunks([&](const CellBox& chunk, std::span<const Material> voxels) {
    restored.restore_chunk(chunk, voxels);
  });
  EXPECT_TRUE(edited_chunks(restored) == edited_chunks(terrain));
  EXPECT_TRUE(content_of(restored) == content_of(oracle));

  const std::vector<Material> voxels(32'768);
  EXPECT_THROW(restored.restore_chunk({{1, 0, 0}, {33, 32, 32}}, voxels), Error);
  EXPECT_THROW(restored.restore_chunk({{0, 0, 0}, {32, 32, 32}}, std::span(voxels).first(9)),
               Error);
  EXPECT_THROW(oracle.restore_chunk({{0, 0, 0}, {32, 32, 32}}, voxels), Error);
}

TEST(Streaming, KeepsAChunkOfEveryMaterial) {
  VoxelTerrainCollider terrain({.fill = fill_ground, .memory_budget = 0});
  Random random(3);
  std::vector<Material> noise(32'768);
  for (std::size_t i = 0; i < noise.size(); ++i) {
    noise[i] = static_cast<Material>(random.integer(0, (1 << (i / 4096 + 1)) - 1));
  }
  const CellBox chunk = {{-32, 64, 32}, {0, 96, 64}};
  terrain.restore_chunk(chunk, noise);
  terrain.preload(chunk);
  terrain.preload(kElsewhere);
  terrain.preload(chunk);
  EXPECT_TRUE(voxels_in(terrain.octree(), chunk) == noise);
}

TEST(Streaming, EvictsTheLeastRecentlyUsedToKeepToItsBudget) {
  std::atomic<int> home_fills = 0;
  const auto fill = [&](const CellBox& chunk, std::span<Material> voxels) {
    if (chunk.contains({16, 4, 16})) ++home_fills;
    fill_ground(chunk, voxels);
  };
  constexpr std::size_t kBudget = 500'000;
  VoxelTerrainCollider terrain({.fill = fill, .memory_budget = kBudget});
  std::size_t halfway = 0;
  for (int chunk = 0; chunk < 1000; ++chunk) {
    ASSERT_TRUE(look_down(terrain, 16));
    ASSERT_TRUE(look_down(terrain, 16 + 128 * chunk));
    ASSERT_LE(terrain.stream_stats().loaded_bytes, kBudget);
    if (chunk == 500) halfway = terrain.memory_bytes();
  }
  EXPECT_EQ(home_fills, 1);
  EXPECT_GT(terrain.stream_stats().chunks_evicted, 900U);
  EXPECT_LT(terrain.memory_bytes(), halfway + halfway / 10);
}

TEST(Streaming, AnswersABatchThatNeedsManyTimesItsBudget) {
  constexpr std::size_t kBudget = 4'000'000;
  VoxelTerrainCollider terrain({.fill = fill_ground, .memory_budget = kBudget});
  Array3<double> from;
  Array3<float> motion;
  for (int i = 0; i < 5000; ++i) {
    from.push_back({i % 70 * 32.0, 20, i % 73 * 32.0});
    motion.push_back({0, -30, 0});
  }
  Hits hits(from.size());
  parallel::cast_rays(terrain, {from, motion}, hits);
  EXPECT_EQ(hits.t, std::vector(from.size(), 0.5F));
  EXPECT_LT(terrain.stream_stats().chunks_loaded, 2 * from.size());
  EXPECT_LT(terrain.memory_bytes(), 4 * kBudget);
}

TEST(Streaming, KeepsToItsBudgetUnderEditsThatLoadNothing) {
  constexpr std::size_t kBudget = 300'000;
  for (const bool lazily : {false, true}) {
    VoxelTerrainCollider terrain({.fill = fill_ground, .memory_budget = kBudget});
    terrain.preload({{0, -32, 0}, {32 * 300, 0, 32}});
    for (int chunk = 0; chunk < 300; ++chunk) {
      const VoxelEdit edit = SphereEdit{{16 + 32.0 * chunk, -16, 16}, 9, 2};
      lazily ? parallel::apply_lazily(terrain, {&edit, 1}) : void(terrain.apply({&edit, 1}));
    }
    EXPECT_LT(terrain.stream_stats().loaded_bytes, kBudget + kBudget / 10);
    EXPECT_EQ(edited_chunks(terrain).size(), 300U);
  }
}

TEST(Streaming, KeepsALongRunOfLazyEditsInLittleMemory) {
  VoxelTerrainCollider terrain({.fill = fill_ground});
  for (int i = 0; i < 5000; ++i) {
    const VoxelEdit edit = PointEdit{{i % 32, 9, 16}, static_cast<Material>(1 + i % 199)};
    parallel::apply_lazily(terrain, {&edit, 1});
  }
  EXPECT_LT(terrain.stream_stats().kept_bytes, 30'000U);
  EXPECT_FALSE(terrain.is_loaded({{0, 9, 16}, {1, 10, 17}}));
  EXPECT_EQ(look_down(terrain, 4999 % 32).value_or(Hit{}).material, 1 + 4999 % 199);
  EXPECT_TRUE(terrain.is_loaded({{0, 9, 16}, {1, 10, 17}}));
}

TEST(Streaming, EvictsToStayWithinTheMemoryLimitAndRecoversFromPassingIt) {
  VoxelTerrainCollider terrain({.fill = fill_ground}, {.memory_limit = 4'000'000});
  EXPECT_THROW(terrain.preload({{0, 0, 0}, {1024, 1, 1024}}), Error);
  for (int row = 0; row < 8; ++row)
    terrain.preload({{0, 0, -32 - 32 * row}, {32 * 128, 1, -32 * row}});
  EXPECT_TRUE(terrain.is_loaded({{0, 0, -256}, {32 * 128, 1, -224}}));
}

TEST(Streaming, LoadsTheMarginOfABodyThatTouchesNothing) {
  VoxelTerrainCollider terrain({.fill = fill_ground});
  const Aabb body = {{8, 80, 8}, {9, 81, 9}};
  EXPECT_FALSE(terrain.activate_around({&body, 1}, 80));
  EXPECT_TRUE(cast_ray(std::as_const(terrain), {{8, 80, 8}, {0, -80, 0}}));
}

TEST(Streaming, PassesOnAnExceptionFromFillAndStaysUsable) {
  std::atomic<bool> broken = true;
  const auto fill = [&](const CellBox& chunk, std::span<Material> voxels) {
    fill_ground(chunk, voxels);
    if (broken && chunk.min.x == 640) throw std::out_of_range("no such chunk");
  };
  VoxelTerrainCollider terrain({.fill = fill});
  VoxelBodies bodies(40, Sphere{0.5F});
  for (std::size_t i = 0; i < bodies.size(); ++i)
    bodies.position.set(i, {16 + 32.0 * static_cast<double>(i), 5.5, 16});
  EXPECT_THROW(parallel::step(terrain, bodies), std::out_of_range);
  EXPECT_EQ(bodies.flags[20], MoveFlags::kNotLoaded);
  EXPECT_EQ(bodies.velocity[20], Vec3{});
  EXPECT_THROW(terrain.fill_box({{600, 0, 0}, {700, 9, 32}}, kAir), std::out_of_range);
  EXPECT_TRUE(look_down(terrain, 610));

  broken = false;
  parallel::step(terrain, bodies);
  EXPECT_EQ(bodies.flags, std::vector(bodies.size(), MoveFlags::kGrounded));
}

TEST(Streaming, LosesNoEditWhenTheStoreFails) {
  const auto store = [](const CellBox&, std::span<const Material>) {
    throw std::runtime_error("disk full");
  };
  VoxelTerrainCollider terrain({.fill = fill_ground, .store = store, .memory_budget = 0});
  terrain.set({3, 10, 16}, 9);
  EXPECT_THROW(terrain.preload(kElsewhere), std::runtime_error);
  EXPECT_EQ(look_down(terrain, 3.5).value_or(Hit{}).material, 9);
}

TEST(Streaming, IsAirOutsideItsBoundsUntilThatIsEdited) {
  const CellBox bounds = {{-40, 0, 0}, {40, 32, 32}};
  const auto fill = [&](const CellBox& chunk, std::span<Material> voxels) {
    EXPECT_FALSE(intersect(chunk, bounds).empty());
    fill_ground(chunk, voxels);
  };
  VoxelTerrainCollider terrain({.fill = fill, .bounds = bounds, .memory_budget = 0});
  EXPECT_EQ(terrain.streamed_bounds(), bounds);
  EXPECT_FALSE(cast_ray(terrain, {{0, 40, 0}, {0, 100'000, 0}}));
  EXPECT_EQ(terrain.stream_stats().chunks_loaded, 0U);
  EXPECT_TRUE(look_down(terrain, 39.5));
  EXPECT_FALSE(look_down(terrain, 40.5));

  // The second makes the root grow by two levels, over gaps.
  terrain.set({50, 9, 16}, 3);
  terrain.set({120'000, 100'000, -90'000}, 4);
  EXPECT_TRUE(look_down(terrain, -39.5));
  EXPECT_EQ(look_down(terrain, 50.5).value_or(Hit{}).material, 3);
  EXPECT_TRUE(cast_ray(terrain, {{120'000.5, 100'005, -89'999.5}, {0, -9, 0}}));

  VoxelTerrainCollider with_store({.fill = fill, .store = [](auto&&...) {}, .bounds = bounds});
  EXPECT_THROW(with_store.set({50, 9, 16}, 3), Error);
  EXPECT_FALSE(with_store.fill_box(with_store.octree().world_cells(), kAir).empty());
}

TEST(Streaming, ServesAWorldSmallerThanAChunkAndVoxelsOfAnySize) {
  VoxelTerrainCollider terrain({.fill = fill_ground, .memory_budget = 0}, {.depth = 4},
                               {.world_size = 1.6});
  EXPECT_TRUE(hits_at(cast_ray(terrain, {{0, 1, 0}, {0, -1, 0}}), 0.5, {0, 1, 0}));
  EXPECT_FALSE(cast_shape(terrain, Sphere{0.05F}, {{0.9, 1, 0}, {0, -2, 0}}));
  terrain.fill_sphere({0, 0.5, 0}, 0.2, kAir);
  EXPECT_TRUE(hits_at(cast_ray(terrain, {{0.05, 1, 0.05}, {0, -1, 0}}), 0.7, {0, 1, 0}));
}

TEST(Streaming, ACopyOfItsOctreeIsAPlainWorldOfWhatIsLoaded) {
  VoxelTerrainCollider terrain({.fill = fill_ground});
  terrain.preload({{0, 0, 0}, {1, 1, 1}});
  EXPECT_EQ(terrain.octree().solid_count(), 32U * 32 * 5);
  EXPECT_EQ(terrain.exposed_area(), 2U * 32 * 32 + 4 * 32 * 5);
  VoxelTerrainCollider copy(terrain.octree());
  EXPECT_FALSE(copy.streamed_bounds());
  EXPECT_TRUE(look_down(copy, 16));
  EXPECT_FALSE(look_down(copy, 48));
}

TEST(Streaming, RefusesWhatItCannotDoAndChangesNothing) {
  EXPECT_THROW(VoxelTerrainCollider(StreamOptions{}), Error);
  EXPECT_THROW(VoxelTerrainCollider({.fill = fill_ground, .bounds = CellBox{}}), Error);
  EXPECT_THROW(VoxelTerrainCollider({.fill = fill_ground}, {}, {.region_depth = 12}), Error);

  VoxelTerrainCollider terrain({.fill = fill_ground});
  const std::vector<VoxelEdit> edits = {PointEdit{{0, 9, 16}, 1},
                                        BoxEdit{terrain.octree().world_cells(), 1}};
  EXPECT_THROW(terrain.apply(edits), Error);
  EXPECT_THROW(parallel::apply_lazily(terrain, edits), Error);
  EXPECT_EQ(terrain.terrain_version(), 0U);
  EXPECT_TRUE(edited_chunks(terrain).empty());
}

}  // namespace
}  // namespace talus::test
