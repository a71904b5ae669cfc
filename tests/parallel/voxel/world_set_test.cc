#include "talus/parallel/voxel/world_set.h"

#include <cmath>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/simd/voxel/world_set.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

using ::testing::ElementsAre;
using enum EditStatus;

constexpr std::uint32_t kWorlds = 40;
constexpr std::size_t kItems = 1300;

/// A set whose worlds have roots of several shapes, and unrelated worlds with the same voxels.
struct WorldSet : ::testing::TestWithParam<UpAxis> {
  WorldSet() {
    for (std::uint32_t index = 0; index < kWorlds; ++index)
      alone.emplace_back(start.octree(), options);
    std::vector<std::uint32_t> edited;
    std::vector<VoxelEdit> edits;
    for (int i = 0; i < 1500; ++i) {
      edited.push_back(random.integer(1, kWorlds - 1));
      edits.push_back(rough_edit(random, i % 20 == 0 ? 70 : 30));
      if (i % 200 == 0) edits.back() = PointEdit{{90 * i, 80 * i, -70 * i}, 1};
      alone[edited.back()].apply({&edits.back(), 1});
    }
    std::vector<EditStatus> status(edits.size());
    tbb::task_arena(3).execute([&] { parallel::apply(worlds, edited, edits, status); });

    for (std::size_t i = 0; i < kItems; ++i) {
      world.push_back(i % 97 == 5 ? kWorlds + i / 97 : random.integer(0, kWorlds - 1));
      const float size = i % 7 == 0 ? 3.0F : 0.4F;
      const Shape shapes[] = {Box{{size, size, size}}, Sphere{size}, Capsule{size, 0.5F}};
      queries.push_back({shapes[i % 3],
                         {random_point(random, 40),
                          vector_cast<float>(random_point(random, i % 5 == 0 ? 50 : 2))}});
    }
  }

  Random random{4};
  ColliderOptions options = {.up = GetParam()};
  VoxelTerrainCollider start{rough_octree(random, kMaxOctreeDepth, 30, 400), options};
  VoxelWorlds worlds{start, kWorlds};
  std::vector<VoxelTerrainCollider> alone;
  std::vector<std::uint32_t> world;
  std::vector<Query> queries;
};

TEST_P(WorldSet, CastsEachItemAsItsOwnWorldWould) {
  const QueryColumns columns(queries);
  const auto check = [&](const Hits& rays, const Hits& casts) {
    for (std::size_t i = 0; i < kItems; ++i) {
      if (world[i] >= kWorlds) {
        ASSERT_TRUE(rays.status[i] == HitStatus::kInvalid &&
                    casts.status[i] == HitStatus::kInvalid && rays.t[i] == 1);
        continue;
      }
      ASSERT_TRUE(rays[i] == cast_ray(alone[world[i]], queries[i].path)) << queries[i];
      ASSERT_TRUE(casts[i] == cast_shape(alone[world[i]], queries[i].shape, queries[i].path))
          << queries[i];
    }
  };
  for (const Isa isa : supported_isas()) {
    Hits rays(kItems);
    Hits casts(kItems);
    simd::cast_rays(worlds, world, columns.paths(), rays, {isa});
    simd::cast_shapes(worlds, world, columns.shapes(), columns.paths(), casts, {isa});
    check(rays, casts);
  }
  Hits rays(kItems);
  Hits casts(kItems);
  parallel::cast_rays(worlds, world, columns.paths(), rays);
  parallel::cast_shapes(worlds, world, columns.shapes(), columns.paths(), casts);
  check(rays, casts);
}

TEST_P(WorldSet, StepsEachBodyAsItsOwnWorldWould) {
  const QueryColumns columns(queries);
  const StepOptions walking = {.dt = 0.5F, .move = {.step_height = 1.1F}};
  for (const Isa isa : supported_isas()) {
    VoxelBodies bodies(kItems, {});
    bodies.position = columns.from;
    bodies.velocity = columns.motion;
    VoxelBodyBatch batch = bodies;
    batch.shapes = columns.shapes();
    isa == best_isa() ? parallel::step(worlds, world, batch, walking)
                      : simd::step(worlds, world, batch, walking, {isa});
    for (std::size_t i = 0; i < kItems; ++i) {
      VoxelBody body = {queries[i].shape, queries[i].path.from, queries[i].path.motion,
                        MoveFlags::kInvalid};
      if (world[i] < kWorlds) step(alone[world[i]], body, walking);
      ASSERT_EQ(bodies.position[i], body.position) << queries[i];
      ASSERT_EQ(bodies.velocity[i], body.velocity) << queries[i];
      ASSERT_EQ(bodies.flags[i], body.flags) << queries[i];
      ASSERT_EQ(bodies.ground_material[i], body.ground_material) << queries[i];
    }
  }
}

TEST_P(WorldSet, ResetsToItsStartOrToAnUnrelatedWorld) {
  constexpr CellBox kCells = {{-40, -40, -40}, {40, 40, 40}};
  std::vector<EditStatus> status(4);
  parallel::reset(worlds, std::vector<std::uint32_t>{0, 1, kWorlds, 1}, worlds.start(), status);
  EXPECT_THAT(status, ElementsAre(kUnchanged, kChanged, kInvalid, kUnchanged));
  EXPECT_TRUE(voxels_in(worlds[1].octree(), kCells) == voxels_in(start.octree(), kCells));

  alone[9].fill_box({{200, 200, 200}, {201, 201, 201}}, 5);
  const std::vector<std::uint32_t> some = {2, 3, 4, 5};
  worlds.reset(some, alone[9], status);
  EXPECT_TRUE(voxels_in(worlds[3].octree(), kCells) == voxels_in(alone[9].octree(), kCells));
  EXPECT_TRUE(voxels_in(worlds[6].octree(), kCells) == voxels_in(alone[6].octree(), kCells));
  EXPECT_EQ(find_tree_fault(worlds[3].octree()), "");
  const std::vector<Query> rays(4, {{}, {{200.5, 205, 200.5}, {0, -9, 0}}});
  Hits hits(4);
  simd::cast_rays(worlds, some, QueryColumns(rays).paths(), hits);
  EXPECT_THAT(hits.material, ::testing::Each(5));
  EXPECT_THROW(worlds.reset(some, VoxelTerrainCollider(VoxelOctree()), status), Error);
}

INSTANTIATE_TEST_SUITE_P(Up, WorldSet, ::testing::Values(UpAxis::kY, UpAxis::kZ));

TEST(WorldSetEdits, AreMadeOrMarkedOneByOneAndReported) {
  VoxelTerrainCollider start(VoxelOctree({.memory_limit = 100'000}));
  start.fill_box({{0, 0, 0}, {8, 8, 8}}, 1);
  start.fill_box({{0, 0, 0}, {8, 1, 8}}, 2);
  VoxelWorlds worlds(start, 3);
  const BoxEdit shaft = {{{0, 0, 0}, {2, 8, 2}}};
  const std::vector<VoxelEdit> edits = {
      shaft, shaft, shaft, SphereEdit{{}, std::nan("")}, SphereEdit{{}, 500, 3}, shaft};
  const std::vector<std::uint32_t> world = {2, 2, 3, 1, 1, 0};
  std::vector<EditStatus> status(edits.size());
  EditReport report;
  worlds.apply(world, edits, status, {~MaterialSet{2}, &report});
  EXPECT_THAT(status, ElementsAre(kChanged, kUnchanged, kInvalid, kInvalid, kRefused, kChanged));
  EXPECT_THAT(report.removed, ElementsAre(RemovedVoxels{0, 1, 28}, RemovedVoxels{5, 1, 28}));
  const CellBox chunk = {{0, 0, 0}, {32, 32, 32}};
  EXPECT_THAT(report.chunks, ElementsAre(ChangedChunk{chunk, 0}, ChangedChunk{chunk, 2}));
  EXPECT_EQ(worlds[1].octree().solid_count(), 512U);
  EXPECT_EQ(worlds[2].octree().solid_count(), 484U);
  EXPECT_THROW(worlds.apply(std::span(world).first(2), edits, status), Error);
}

TEST(WorldSetLimits, RefuseAStreamedWorldAndTooManyWorlds) {
  EXPECT_THROW(VoxelWorlds(VoxelTerrainCollider({.fill = [](auto&&...) {}}), 2), Error);
  EXPECT_THROW(VoxelWorlds(VoxelTerrainCollider(VoxelOctree()), kMaxWorlds + 1), Error);
}

}  // namespace
}  // namespace talus::test
