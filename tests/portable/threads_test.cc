// What threads may do at once. These are plain threads, since the thread sanitizer cannot see the
// locks inside a prebuilt oneTBB.
#include <atomic>
#include <latch>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/queries.h"
#include "talus/tests/portable/answers.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"

namespace talus::test {
namespace {

constexpr int kThreads = 4;
constexpr int kItems = 300;

/// Calls `work(thread)` on each of some threads, which start together.
void at_once(FunctionRef<void(int)> work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      work(thread);
    });
  }
}

/// Stands in for oneTBB.
void on_plain_threads(std::size_t count, std::size_t /*grain*/,
                      FunctionRef<void(internal::Range)> work) {
  std::atomic<std::size_t> next = 0;
  at_once([&](int /*thread*/) {
    for (std::size_t item = 0; (item = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
      work({item, item + 1});
    }
  });
}

/// The threads ask first, so that they are the first to touch whatever is made on first use.
void expect_threads_to_answer_as_one_does(const auto& terrain) {
  std::vector<Checksums> answers(kThreads);
  at_once([&](int thread) {
    const std::span<const Isa> isas = supported_isas();
    answers[thread] = answers_of(terrain, isas[thread % isas.size()], kItems);
  });
  EXPECT_EQ(answers, std::vector(kThreads, answers_of(terrain, best_isa(), kItems)));
}

TEST(Threads, QueryVoxelsWhoseFaceCacheIsCold) {
  const VoxelTerrainCollider terrain = sample_voxels();
  expect_threads_to_answer_as_one_does(terrain);
  EXPECT_EQ(terrain.cache_stats().regions_built, 0U);
}

TEST(Threads, QueryVoxelsWhoseFaceCacheIsPartlyWarm) {
  VoxelTerrainCollider terrain = sample_voxels();
  internal::update_triangle_bvh(internal::state_of(terrain), {{-9, -9, -9}, {0, 9, 9}},
                                on_plain_threads);
  EXPECT_GT(terrain.cache_stats().active_triangles, 0U);
  expect_threads_to_answer_as_one_does(terrain);
}

TEST(Threads, QueryAStreamedWorldThatIsPartlyLoaded) {
  VoxelTerrainCollider terrain = sample_stream();
  internal::state_of(terrain).preload(kSampleCells, on_plain_threads);
  expect_threads_to_answer_as_one_does(terrain);
}

TEST(Threads, QueryTiles) { expect_threads_to_answer_as_one_does(sample_tiles()); }

TEST(Threads, AskOneItemAtATime) {
  const VoxelTerrainCollider terrain = sample_voxels();
  const auto ask = [&] {
    Random random(1);
    std::vector<std::optional<Hit>> hits;
    for (int i = 0; i < kItems; ++i) {
      const Path path = {random_point(random, 9), vector_cast<float>(random_point(random, 3))};
      const Point end = move_shape(terrain, Capsule{0.1F, 0.2F}, path).position;
      hits.push_back(cast_ray(terrain, {end, path.motion}));
      hits.push_back(cast_shape(terrain, Sphere{0.2F}, path));
    }
    return hits;
  };
  std::vector<std::vector<std::optional<Hit>>> answers(kThreads);
  at_once([&](int thread) { answers[thread] = ask(); });
  EXPECT_TRUE(answers == std::vector(kThreads, ask()));
}

TEST(Threads, ShareAListOfEdits) {
  Random random(1);
  std::vector<VoxelEdit> edits(1000);
  for (VoxelEdit& edit : edits) edit = rough_edit(random, 12);
  VoxelTerrainCollider alone = sample_voxels();
  alone.apply(edits);
  for (const auto make : {sample_voxels, sample_stream}) {
    VoxelTerrainCollider terrain = make();
    internal::apply_edits(internal::state_of(terrain), edits, on_plain_threads);
    terrain.preload(kSampleCells);
    EXPECT_TRUE(voxels_in(terrain.octree(), kSampleCells) ==
                voxels_in(alone.octree(), kSampleCells));
  }
}

TEST(Threads, ReadSnapshotsBesideAWriter) {
  VoxelTerrainCollider terrain = sample_voxels();
  const Checksums first = answers_of(terrain, best_isa(), kItems);
  std::vector<VoxelSnapshot> snapshots(kThreads);
  for (VoxelSnapshot& snapshot : snapshots) snapshot = terrain.snapshot();
  std::atomic<int> reading = kThreads - 1;
  at_once([&](int thread) {
    if (thread != 0) {
      EXPECT_EQ(answers_of(*snapshots[thread], best_isa(), kItems), first);
      snapshots[thread].reset();
      reading.fetch_sub(1, std::memory_order_relaxed);
      return;
    }
    // It outlasts the readers, so that it goes on to write chunks and arrays that they have read.
    snapshots[0].reset();
    Random random(1);
    for (int after = 0; after < 200;
         after += reading.load(std::memory_order_relaxed) == 0 ? 1 : 0) {
      const VoxelEdit edit = rough_edit(random, 12 + after);
      terrain.apply({&edit, 1});
    }
  });
}

TEST(Threads, EditForksOfOneWorldAtOnce) {
  const auto dig = [](const VoxelTerrainCollider& start, int seed) {
    Random random(seed);
    VoxelTerrainCollider terrain = start.fork();
    std::vector<VoxelSnapshot> history;
    for (int round = 0; round < 200; ++round) {
      const VoxelEdit edit = rough_edit(random, 12);
      terrain.apply({&edit, 1});
      history.push_back(terrain.snapshot());
      if (round % 7 == 0) terrain.restore(*history[history.size() / 2]);
      if (round % 60 == 0) history.clear();
    }
    return voxels_in(terrain.octree(), kSampleCells);
  };
  const VoxelSnapshot start = sample_voxels().snapshot();
  std::vector<std::vector<Material>> dug(kThreads);
  at_once([&](int thread) { dug[thread] = dig(*start, thread); });
  for (int thread = 0; thread < kThreads; ++thread)
    EXPECT_TRUE(dug[thread] == dig(sample_voxels(), thread));
}

TEST(Threads, EditForksOfOneTileMapAtOnce) {
  TileMap large;
  large.fill_box({{0, 0}, {2, 2}}, Tile::full());
  large.set({900, 900}, Tile::full());
  const TileSnapshot start = large.snapshot();
  at_once([&](int thread) {
    TileMap map = start->fork();
    for (int round = 1; round <= 40; ++round) {
      const TileSnapshot before = map.snapshot();
      map.set({round * 20, thread}, Tile::full());
      EXPECT_EQ(map.solid_count(), before->solid_count() + 256);
    }
  });
  EXPECT_EQ(start->solid_count(), 5 * 256);
}

}  // namespace
}  // namespace talus::test
