#include "talus/parallel/voxel/edits.h"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "talus/core/error.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

CellBox apply_on(int threads, VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] { return parallel::apply(terrain, edits); });
}

TEST(ParallelEdits, AreAllMadeEvenIfTheHostsTaskGroupIsCancelled) {
  Random random(1);
  std::vector<VoxelEdit> edits(3000);
  for (VoxelEdit& edit : edits) edit = rough_edit(random, 100);
  VoxelTerrainCollider oracle{VoxelOctree()};
  VoxelTerrainCollider terrain{VoxelOctree()};
  oracle.apply(edits);
  tbb::task_arena(2).execute([&] {
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      parallel::apply(terrain, edits);
    });
  });
  EXPECT_EQ(terrain.octree().solid_count(), oracle.octree().solid_count());
}

TEST(ParallelEdits, GiveTheResultOfApplyingThemOneByOne) {
  constexpr CellBox kAround = {{-90, -90, -90}, {90, 90, 90}};
  for (const int threads : {1, 2, 7}) {
    Random random(threads);
    const OctreeOptions options = {.depth = threads == 2 ? 7 : 18,
                                   .non_solid_materials = {kRoughWater}};
    VoxelTerrainCollider oracle{VoxelOctree(options)};
    VoxelTerrainCollider terrain{VoxelOctree(options)};
    for (const int count : {0, 1, 30, 6000, 3000}) {
      std::vector<VoxelEdit> edits(count);
      for (VoxelEdit& edit : edits) edit = rough_edit(random, 70);
      if (count == 3000) {
        // One that covers whole chunks, one that covers tables, and one that makes the root grow.
        edits[500] = SphereEdit{{10, 0, 0}, 66, 2};
        edits[1000] = BoxEdit{{{-1024, -1024, -1024}, {1024, -32, 1024}}, 3};
        edits[1500] = PointEdit{{100'000, 90'000, -80'000}, 1};
      }
      CellBox changed;
      for (const VoxelEdit& edit : edits) changed = join(changed, oracle.apply({&edit, 1}));
      terrain.update_triangle_bvh({{-30, -30, -30}, {30, 30, 30}});
      EXPECT_EQ(apply_on(threads, terrain, edits), changed);
      EXPECT_EQ(find_tree_fault(terrain.octree()), "");
      EXPECT_EQ(terrain.octree().solid_count(), oracle.octree().solid_count());
      if (count < 3000) {
        EXPECT_EQ(terrain.exposed_area(), oracle.exposed_area());
      }
    }
    EXPECT_TRUE(voxels_in(terrain.octree(), kAround) == voxels_in(oracle.octree(), kAround));
  }
}

TEST(ParallelEdits, ALongListIsJudgedByWhatItNeeds) {
  const std::vector<VoxelEdit> edits(200'000, SphereEdit{{0, 0, 0}, 4, 1});
  VoxelTerrainCollider terrain(VoxelOctree({.memory_limit = 20'000}));
  apply_on(2, terrain, edits);
  EXPECT_EQ(terrain.octree().solid_count(), 280U);
}

TEST(ParallelEdits, AreAllRefusedIfOneIs) {
  VoxelTerrainCollider terrain(VoxelOctree({.memory_limit = 1'000'000}));
  std::vector<VoxelEdit> edits;
  for (int i = 0; i < 50; ++i) edits.emplace_back(PointEdit{{40 * i, 0, 0}, 1});
  edits.emplace_back(SphereEdit{{0, 0, 0}, std::nan(""), 1});
  EXPECT_THROW(apply_on(2, terrain, edits), Error);
  edits.back() = BoxEdit{{{-2000, 0, -2000}, {2000, 1, 2000}}, 1};
  EXPECT_THROW(apply_on(2, terrain, edits), Error);
  EXPECT_EQ(terrain.octree().solid_count(), 0U);
  EXPECT_EQ(terrain.terrain_version(), 0U);
}

}  // namespace
}  // namespace talus::test
