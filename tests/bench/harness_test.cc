#include <map>

#include <gmock/gmock.h>

#include "talus/bench/comparison.h"
#include "talus/bench/peers/mesh.h"
#include "talus/tests/support/random.h"

namespace talus::bench {
namespace {

TEST(Comparison, InterleavesTheContendersAfterAWarmUpRound) {
  Comparison comparison({.rounds = 2}, [](const Row&) {});
  std::string order;
  comparison.race({"rays", "hills"},
                  {.run = [&] { order += 'T'; }, .prepare = [&] { order += 'p'; }},
                  {{[&] { order += 'A'; }}, {[&] { order += 'B'; }}});
  EXPECT_EQ(order, "pTABpTABpTAB");
  EXPECT_EQ(comparison.rows().size(), 1);
}

TEST(Comparison, ChoosesWorkloadsByPattern) {
  const Comparison comparison({.workloads = {"cast_*", "edit"}}, {});
  EXPECT_TRUE(comparison.wants("cast_box"));
  EXPECT_TRUE(comparison.wants("edit"));
  EXPECT_FALSE(comparison.wants("rays_short"));
}

TEST(Comparison, ReportsADifferencePastItsToleranceOrNotANumber) {
  Comparison comparison({}, [](const Row&) {});
  comparison.record({"rays", "hills"});
  comparison.require_at_most("small", 0.1, 0.1);
  comparison.require_at_most("large", 0.2, 0.1);
  comparison.require_at_most("unknown", std::numeric_limits<double>::quiet_NaN(), 0.1);
  using ::testing::StartsWith;
  EXPECT_THAT(comparison.disagreements(),
              ::testing::ElementsAre(StartsWith("rays on hills: large"),
                                     StartsWith("rays on hills: unknown")));
}

TEST(GreedyMesh, MergesEachSideOfABoxWhateverItsMaterials) {
  VoxelOctree octree;
  octree.fill_box({{0, 0, 0}, {32, 5, 9}}, 1);
  octree.fill_box({{0, 0, 0}, {7, 5, 9}}, 200);
  const DenseGrid grid(octree);
  EXPECT_EQ(greedy_mesh(grid, grid.box).size(), 6);
}

TEST(GreedyMesh, CoversEachExposedFaceOnceAndLooksOutward) {
  test::Random random(1);
  VoxelOctree octree;
  for (int i = 0; i < 300; ++i) {
    const Cell corner = {random.integer(-36, 30), random.integer(-8, 4), random.integer(-8, 34)};
    octree.fill_box({corner, corner + Cell{random.integer(1, 6), 3, random.integer(1, 6)}},
                    static_cast<Material>(random.integer(0, 255)));
  }
  const DenseGrid grid(octree);

  // Keyed by the solid cell and the air cell. The mesh adds one, and the voxels take one away.
  std::map<std::array<int, 6>, int> balance;
  const auto count = [&](const Cell& solid, const Cell& air, int change) {
    balance[{solid.x, solid.y, solid.z, air.x, air.y, air.z}] += change;
  };
  for (const Quad& quad : greedy_mesh(grid, grid.box)) {
    const Vec3 u = quad[1] - quad[0];
    const Vec3 v = quad[2] - quad[1];
    const Vec3 cross = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    CellBox behind = {vector_cast<int>(quad[0]), vector_cast<int>(quad[2])};
    Cell normal;
    for (int axis = 0; axis < 3; ++axis) {
      normal[axis] = (cross[axis] > 0) - (cross[axis] < 0);
      (normal[axis] > 0 ? behind.min : behind.max)[axis] -= normal[axis];
    }
    for_each_cell(behind, 1, [&](const Cell& cell) { count(cell, cell + normal, 1); });
  }
  for_each_cell(grid.box, 1, [&](const Cell& cell) {
    for (int side = 0; side < 6; ++side) {
      Cell next = cell;
      next[side / 2] += side % 2 * 2 - 1;
      if (octree.is_solid_at(cell) && !octree.is_solid_at(next)) count(cell, next, -1);
    }
  });
  EXPECT_GT(balance.size(), 5000);
  for (const auto& [face, total] : balance) ASSERT_EQ(total, 0);
}

}  // namespace
}  // namespace talus::bench
