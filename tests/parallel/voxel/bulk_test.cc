#include <climits>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/tests/support/plain_voxels.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

constexpr CellBox kCells = {{-64, -64, -64}, {64, 64, 64}};

CellBox random_box(Random& random) {
  const auto corner = [&] {
    return Cell{random.integer(1, 55), random.integer(1, 55), random.integer(1, 55)};
  };
  return {Cell{} - corner(), corner()};
}

/// Pastes or loads something, in the terrain and in the array.
void write_at_random(Random& random, VoxelTerrainCollider& terrain, PlainVoxels& plain,
                     bool threaded) {
  const CellBox box = random_box(random);
  terrain.preload(kCells);
  const bool from_itself = random.chance(0.3);
  VoxelOctree other = rough_octree(random, 7, 40, 100);
  other.fill_box({{0, -32, 0}, {64, 32, 64}}, 3);
  const VoxelOctree& source = from_itself && !terrain.streamed_bounds() ? terrain.octree() : other;
  const std::vector<Material> patch = voxels_in(source, box);
  const Cell offset = {random.integer(-9, 9), random.integer(-2, 2) * 4, random.integer(-9, 9)};
  const bool is_dense = random.chance(0.3);
  const PasteOptions options = {box, is_dense || random.chance(0.5)};

  auto next = patch.begin();
  for_each_cell(box, [&](const Cell& cell) {
    if (*next != kAir || options.with_air) plain[cell + offset] = *next;
    ++next;
  });
  const CellBox moved = {box.min + offset, box.max + offset};
  if (is_dense) {
    threaded ? parallel::load_dense(terrain, moved, patch) : terrain.load_dense(moved, patch);
  } else {
    threaded ? parallel::paste(terrain, source, offset, options)
             : terrain.paste(source, offset, options);
  }
}

TEST(BulkAccess, AgreesWithAPlainArrayOnPlainAndStreamedWorlds) {
  Random random(2);
  const VoxelOctree start = rough_octree(random, kMaxOctreeDepth, 40, 500);
  for (const bool streamed : {false, true}) {
    VoxelTerrainCollider terrain =
        streamed ? VoxelTerrainCollider(stream_of(start, kCells, 0),
                                        {.non_solid_materials = {kRoughWater}})
                 : VoxelTerrainCollider(start);
    PlainVoxels plain(kCells);
    plain.materials = voxels_in(start, kCells);
    for (int round = 0; round < 10; ++round) {
      terrain.update_triangle_bvh({{-40, -40, -40}, {0, 0, 0}});
      tbb::task_arena(3).execute([&] { write_at_random(random, terrain, plain, round % 2 == 1); });
      terrain.preload({{900, 0, 0}, {901, 1, 1}});
      terrain.preload(kCells);
      ASSERT_EQ(find_tree_fault(terrain.octree()), "");
      ASSERT_TRUE(voxels_in(terrain.octree(), kCells) == plain.materials);
      EXPECT_EQ(terrain.exposed_area(), VoxelTerrainCollider(terrain.octree()).exposed_area());

      PlainVoxels read(random_box(random));
      round % 2 == 1 ? parallel::read_dense(terrain, read.box, read.materials)
                     : terrain.read_dense(read.box, read.materials);
      ASSERT_TRUE(read.materials == voxels_in(terrain.octree(), read.box));
    }
  }
}

TEST(BulkAccess, PastesAHugeWorldByItsSurfaceAndDropsWhatLandsOutside) {
  VoxelOctree source;
  source.fill_box({{-4096, -4096, -4096}, {4096, 0, 4096}}, 1);
  source.set({100'000, 0, 0}, 2);
  VoxelOctree octree({.memory_limit = 1'000'000});
  octree.paste(source, {65'536, 0, 0});
  EXPECT_EQ(octree.solid_count(), source.solid_count() - 1);
  EXPECT_TRUE(octree.paste(source, {INT_MAX, INT_MIN, 0}).empty());
  EXPECT_THROW(octree.paste(source, {1, 1, 1}), Error);
  EXPECT_EQ(octree.solid_bounds(), (CellBox{{61'440, -4096, -4096}, {69'632, 0, 4096}}));
}

TEST(BulkAccess, RefusesAnArrayOfTheWrongSizeAndASourceThatIsNotLoaded) {
  VoxelTerrainCollider terrain(VoxelOctree{});
  std::vector<Material> materials(7);
  EXPECT_THROW(terrain.read_dense({{0, 0, 0}, {2, 2, 2}}, materials), Error);
  EXPECT_THROW(terrain.load_dense({{0, 0, 0}, {2, 2, 2}}, materials), Error);
  const VoxelTerrainCollider streamed({.fill = [](auto&&...) {}});
  EXPECT_THROW(terrain.paste(streamed.octree(), {}), Error);
}

TEST(ThreadedLoads, GiveWhatOneThreadGives) {
  Random random(3);
  std::vector<std::int32_t> heights(std::size_t{300} * 290);
  for (std::size_t i = 0; i < heights.size(); ++i)
    heights[i] = static_cast<int>(i / 1000) + random.integer(0, 3);
  const CellBox box = {{-7, -3, 5}, {293, 90, 295}};
  PlainVoxels plain(box);
  for_each_cell(box, [&](const Cell& cell) {
    const Cell at = cell - box.min;
    plain[cell] = at.y < heights[at.x + 300 * at.z] ? 2 : kAir;
  });
  VoxelOctree raised;
  VoxelOctree loaded;
  tbb::task_arena(3).execute([&] {
    EXPECT_EQ(parallel::load_height_map(raised, box.min, 300, heights, 2),
              parallel::load_dense(loaded, box, plain.materials));
  });
  for (const VoxelOctree* octree : {&raised, &loaded}) {
    EXPECT_EQ(find_tree_fault(*octree), "");
    EXPECT_TRUE(voxels_in(*octree, box) == plain.materials);
  }
}

TEST(EditReports, CountAWholeTableAtOnceAndNameEachChunkOnce) {
  VoxelOctree octree;
  octree.fill_box({{0, 0, 0}, {4096, 4096, 4096}}, 1);
  const CellBox cube = {{256, 0, 0}, {512, 256, 256}};
  const std::vector<VoxelEdit> edits = {BoxEdit{{{0, 0, 0}, {1024, 1024, 1024}}, 2},
                                        PointEdit{{300, 40, 40}, kAir}};
  EditReport report;
  octree.apply(edits, {.report = &report});
  EXPECT_THAT(report.removed,
              ::testing::ElementsAre(RemovedVoxels{0, 1, 1 << 30}, RemovedVoxels{1, 2, 1}));
  EXPECT_EQ(report.chunks.size(), 64U);
  EXPECT_THAT(report.chunks, ::testing::Contains(ChangedChunk{cube}));
}

}  // namespace
}  // namespace talus::test
