#include "talus/core/voxel/octree.h"

#include <climits>
#include <cmath>
#include <set>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/tests/support/cells.h"
#include "talus/tests/support/random.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Material kWater = 4;
constexpr int kEdge = 131072;

/// An octree, and a plain array of one part of it that gets the same random edits.
class Twins {
 public:
  Twins(int seed, const Cell& origin)
      : random_(seed), box_{origin, origin + Cell{kSize, kSize, kSize}} {}

  VoxelOctree& octree() { return octree_; }

  void edit() {
    const std::vector<Material> before = dense_;
    const CellBox changed = random_edit();
    int wrong = 0;
    int unreported = 0;
    for_each_cell(box_, [&](const Cell& cell) {
      const Material material = dense_[index(cell)];
      if (octree_.material_at(cell) != material || octree_.is_solid_at(cell) != solid(cell))
        ++wrong;
      if (before[index(cell)] != material && !changed.contains(cell)) ++unreported;
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(unreported, 0);
    EXPECT_EQ(changed.empty(), before == dense_);
  }

  void check_totals() const {
    std::uint64_t count = 0;
    CellBox bounds;
    for_each_cell(box_, [&](const Cell& cell) {
      count += solid(cell) ? 1 : 0;
      if (solid(cell)) bounds = join(bounds, {cell, cell + Cell{1, 1, 1}});
    });
    EXPECT_EQ(octree_.solid_count(), count);
    EXPECT_EQ(octree_.solid_bounds(), bounds);
  }

 private:
  static constexpr int kSize = 72;

  std::size_t index(const Cell& cell) const {
    const Cell at = cell - box_.min;
    return at.x + kSize * (at.y + kSize * at.z);
  }

  bool solid(const Cell& cell) const {
    return dense_[index(cell)] != kAir && dense_[index(cell)] != kWater;
  }

  Material random_material() {
    return random_.chance(0.4) ? kAir : static_cast<Material>(random_.integer(1, kWater));
  }

  CellBox random_box() {
    CellBox box;
    const int longest = random_.chance(0.3) ? kSize : 9;
    for (int axis = 0; axis < 3; ++axis) {
      const int size = random_.integer(longest / 2, longest);
      box.min[axis] = random_.integer(box_.min[axis], box_.max[axis] - size);
      box.max[axis] = box.min[axis] + size;
    }
    return box;
  }

  CellBox random_edit() {
    const CellBox box = random_box();
    const Material material = random_material();
    switch (random_.integer(0, 4)) {
      case 0:
        for_each_cell(box, [&](const Cell& cell) { dense_[index(cell)] = material; });
        return octree_.fill_box(box, material);
      case 1:
        return sphere(box, material);
      case 2:
        return dense_array(box, material);
      case 3:
        return height_map(box, material);
      default:
        dense_[index(box.min)] = material;
        return octree_.set(box.min, material);
    }
  }

  CellBox sphere(const CellBox& box, Material material) {
    const Cell size = box.max - box.min;
    const double radius = std::min({size.x, size.y, size.z}) * random_.real(0.2, 0.5);
    const Point centre = vector_cast<double>(box.min + box.max) * 0.5;
    for_each_cell(box, [&](const Cell& cell) {
      const Point to = vector_cast<double>(cell) + Point{0.5, 0.5, 0.5} - centre;
      if (std::hypot(to.x, to.y, to.z) <= radius) dense_[index(cell)] = material;
    });
    return octree_.fill_sphere(centre, radius, material);
  }

  CellBox dense_array(const CellBox& box, Material usual) {
    const double noise = random_.chance(0.5) ? 0.002 : 0.5;
    std::vector<Material> materials;
    for_each_cell(box, [&](const Cell& cell) {
      materials.push_back(random_.chance(noise) ? random_material() : usual);
      dense_[index(cell)] = materials.back();
    });
    return octree_.load_dense(box, materials);
  }

  CellBox height_map(const CellBox& box, Material material) {
    const Cell size = box.max - box.min;
    std::vector<std::int32_t> heights;
    for_each_cell({box.min, {box.max.x, box.min.y + 1, box.max.z}}, [&](const Cell& foot) {
      heights.push_back(random_.integer(size.y * 3 / 4, size.y));
      for (int y = 0; y < heights.back(); ++y) dense_[index(foot + Cell{0, y, 0})] = material;
    });
    return octree_.load_height_map(box.min, size.x, heights, material);
  }

  Random random_;
  CellBox box_;
  VoxelOctree octree_{{.non_solid_materials = {kWater}}};
  std::vector<Material> dense_ = std::vector<Material>(std::size_t{kSize} * kSize * kSize);
};

TEST(Octree, AgreesWithAPlainArrayUnderRandomEdits) {
  for (int seed = 0; seed < 3; ++seed) {
    Twins twins(seed, {-35, -3 + 500 * seed, kEdge - 72});
    for (int edit = 0; edit < 40 && !HasFailure(); ++edit) {
      twins.edit();
      EXPECT_EQ(find_tree_fault(twins.octree()), "");
    }
    twins.check_totals();
  }
}

TEST(Octree, KeepsItsVoxelsAsTheRootGrowsToEachLevelAndBack) {
  std::set<int> levels;
  Twins twins(7, {-40, -40, -40});
  for (const int reach : {100, 1000, 3000, 20000, kEdge - 1}) {
    for (const Cell& far : {Cell{reach, reach, reach}, Cell{-reach, -reach, -reach}}) {
      twins.octree().set(far, 9);
      for (int edit = 0; edit < 4; ++edit) twins.edit();
      EXPECT_EQ(find_tree_fault(twins.octree()), "");
      EXPECT_EQ(twins.octree().material_at(far), 9);
      levels.insert(internal::occupancy_of(twins.octree()).root_level);
      twins.octree().set(far, kAir);
      EXPECT_EQ(internal::occupancy_of(twins.octree()).root_level, 5);
      EXPECT_EQ(find_tree_fault(twins.octree()), "");
    }
  }
  twins.check_totals();
  EXPECT_EQ(levels, (std::set{5, 8, 11, 14}));
}

TEST(Octree, TheValidatorNoticesSolidInAClearBox) {
  VoxelOctree octree;
  octree.fill_box({{0, 0, 0}, {32, 5, 32}}, 1);
  ASSERT_EQ(find_tree_fault(octree), "");
  const internal::Occupancy& voxels = internal::occupancy_of(octree);
  const internal::Entry* bricks = voxels.children(voxels.chunk_entry(Cell{}));
  const_cast<internal::Entry*>(bricks)[5] = bricks[0];
  EXPECT_THAT(find_tree_fault(octree), HasSubstr("a clear box is not clear"));
}

TEST(Octree, HalfOfTheLargestWorldIsAFewEntries) {
  VoxelOctree octree;
  const CellBox half = {{-kEdge, -kEdge, -kEdge}, {kEdge, 0, kEdge}};
  EXPECT_EQ(octree.fill_box(half, 3), half);
  EXPECT_EQ(octree.solid_count(), std::uint64_t{1} << 53);
  EXPECT_EQ(octree.solid_bounds(), half);
  EXPECT_LT(octree.memory_bytes(), 200'000);
  octree.set({5, -1, 5}, kAir);
  EXPECT_EQ(octree.solid_count(), (std::uint64_t{1} << 53) - 1);
}

TEST(Octree, ReusesTheMemoryOfWhatWasCleared) {
  VoxelOctree octree;
  std::size_t after_two = 0;
  for (int round = 0; round < 20; ++round) {
    octree.fill_sphere({0, 0, 0}, 30, 1);
    octree.fill_sphere({0, 0, 0}, 20, 2);
    octree.fill_sphere({0, 0, 0}, 31, kAir);
    if (round == 1) after_two = octree.memory_bytes();
  }
  EXPECT_EQ(octree.memory_bytes(), after_two);
}

TEST(Octree, GivesMemoryBackWhenMostOfItIsCleared) {
  VoxelOctree octree;
  octree.fill_box({{0, 0, 0}, {1024, 1, 1024}}, 1);
  const std::size_t full = octree.memory_bytes();
  for (int z = 0; z < 992; z += 32) octree.fill_box({{0, 0, z}, {1024, 1, z + 32}}, kAir);
  EXPECT_LT(octree.memory_bytes(), full / 4);
  EXPECT_EQ(octree.solid_count(), 1024U * 32);
  EXPECT_EQ(find_tree_fault(octree), "");
}

TEST(Octree, ForgetsAFarEditThatIsUndone) {
  VoxelOctree octree({.non_solid_materials = {kWater}});
  const CellBox ground = {{-50, -3, -50}, {50, 7, 50}};
  octree.fill_box(ground, 1);
  const std::size_t bytes = internal::store_of(octree).node_bytes();
  for (const Material material : {Material{1}, kWater}) {
    octree.set({100'000, 90'000, -80'000}, material);
    EXPECT_LT(internal::store_of(octree).node_bytes(), bytes + 64'000);
    octree.set({100'000, 90'000, -80'000}, kAir);
    EXPECT_EQ(internal::occupancy_of(octree).bounds, ground);
    EXPECT_EQ(internal::occupancy_of(octree).root_level, 5);
    EXPECT_EQ(internal::store_of(octree).node_bytes(), bytes);
  }
}

TEST(Octree, HoldsALoneVoxelInAFewKilobytes) {
  Random random(1);
  VoxelOctree octree;
  const auto anywhere = [&] { return random.integer(-kEdge, kEdge - 1); };
  for (int i = 0; i < 1000; ++i) octree.set({anywhere(), anywhere(), anywhere()}, 1);
  EXPECT_LT(octree.memory_bytes(), 1000 * 9000);
}

TEST(Octree, OutsideTheWorldIsAir) {
  VoxelOctree octree({.depth = 2});
  const CellBox world = {{-2, -2, -2}, {2, 2, 2}};
  EXPECT_EQ(octree.fill_box({{INT_MIN, INT_MIN, INT_MIN}, {INT_MAX, INT_MAX, INT_MAX}}, 1), world);
  EXPECT_TRUE(octree.set({INT_MAX, 0, 0}, 1).empty());
  EXPECT_TRUE(octree.fill_sphere({0, 0, 0}, 1e9, 1).empty());
  EXPECT_EQ(octree.solid_count(), 64);
  EXPECT_EQ(octree.material_at({2, 0, 0}), kAir);
  EXPECT_EQ(octree.material_at({INT_MIN, INT_MAX, 0}), kAir);
  EXPECT_EQ(octree.world_cells(), world);
  EXPECT_EQ(octree.depth(), 2);
}

TEST(Octree, RefusesASlabAcrossTheLargestWorldAndChangesNothing) {
  VoxelOctree octree;
  octree.set({1, 2, 3}, 5);
  const CellBox slab = {{-kEdge, 0, -kEdge}, {kEdge, 1, kEdge}};
  EXPECT_THAT([&] { octree.fill_box(slab, 1); }, ThrowsMessage<Error>(HasSubstr("memory limit")));
  EXPECT_THROW(octree.fill_sphere({0, 0, 0}, 100000, 1), Error);

  const std::vector<VoxelEdit> edits = {PointEdit{{9, 9, 9}, 1}, BoxEdit{slab, 1}};
  EXPECT_THROW(octree.apply(edits), Error);
  EXPECT_LT(octree.memory_bytes(), 20'000);
  EXPECT_EQ(find_tree_fault(octree), "");
  EXPECT_EQ(octree.solid_count(), 1);
}

TEST(Octree, AHugeEditThatNeedsNoMemoryIsNotRefused) {
  VoxelOctree octree;
  octree.set({1, 0, 3}, 5);
  octree.fill_box({{-kEdge, 0, -kEdge}, {kEdge, 1, kEdge}}, kAir);
  EXPECT_EQ(octree.solid_count(), 0);
  octree.fill_sphere({0, 0, 0}, 1e6, 2);
  EXPECT_EQ(octree.solid_count(), std::uint64_t{1} << 54);
  EXPECT_TRUE(octree.fill_sphere({0, 0, 0}, 100000, 2).empty());
}

TEST(Octree, ALoadIsJudgedByWhatItReallyNeeds) {
  VoxelOctree octree({.memory_limit = 200'000});
  const CellBox box = {{0, 0, 0}, {96, 96, 96}};
  std::vector<Material> materials(std::size_t{96} * 96 * 96, 1);
  octree.load_dense(box, materials);
  for (std::size_t index = 0; index < materials.size(); index += 3) materials[index] = 2;
  EXPECT_THROW(octree.load_dense(box, materials), Error);
  EXPECT_EQ(octree.material_at({0, 0, 0}), 1);
  EXPECT_EQ(octree.solid_count(), materials.size());
}

TEST(Octree, ListsApplyInOrder) {
  VoxelOctree octree;
  const std::vector<VoxelEdit> edits = {BoxEdit{{{0, 0, 0}, {9, 9, 9}}, 1},
                                        SphereEdit{{4.5, 4.5, 4.5}, 1, kAir},
                                        PointEdit{{4, 4, 4}, 2}};
  EXPECT_EQ(octree.apply(edits), (CellBox{{0, 0, 0}, {9, 9, 9}}));
  EXPECT_EQ(octree.solid_count(), 729 - 6);
  EXPECT_EQ(octree.material_at({4, 4, 4}), 2);

  octree.load_cells(std::vector<Cell>{{-5, 0, 0}, {-5, 0, 0}}, std::vector<Material>{7, 8});
  EXPECT_EQ(octree.material_at({-5, 0, 0}), 8);
}

TEST(Octree, ACopyIsIndependent) {
  VoxelOctree octree;
  octree.set({0, 0, 0}, 1);
  const VoxelOctree copy = octree;
  octree.fill_sphere({0, 0, 0}, 40, 2);
  EXPECT_EQ(copy.material_at({0, 0, 0}), 1);
  EXPECT_EQ(copy.solid_count(), 1);
}

TEST(Octree, NamesTheCauseOfAnImpossibleParameter) {
  VoxelOctree octree;
  const std::vector<Material> three(3);
  const auto error = [](const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); };
  EXPECT_THAT([] { return VoxelOctree({.depth = 19}); }, error("depth"));
  EXPECT_THAT([&] { octree.fill_sphere({NAN, 0, 0}, 1, 1); }, error("centre"));
  EXPECT_THAT([&] { octree.fill_sphere({}, -1, 1); }, error("radius"));
  EXPECT_THAT([&] { octree.load_dense({{}, {2, 2, 2}}, three); }, error("each cell"));
  EXPECT_THAT([&] { octree.load_cells({}, three); }, error("materials"));
  EXPECT_THAT([&] { octree.load_height_map({}, 2, std::vector{1, 2, 3}, 1); }, error("rows"));
  EXPECT_THAT([&] { octree.load_height_map({}, 1, std::vector{-1}, 1); }, error("negative"));
}

}  // namespace
}  // namespace talus::test
