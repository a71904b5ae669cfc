#include "talus/simulation/voxel/crowd.h"

#include <algorithm>
#include <cmath>

#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/tests/simulation/crowds.h"
#include "talus/tests/support/every_isa.h"

namespace talus::test {
namespace {

using internal::VoxelCrowd;
using internal::VoxelCrowdOptions;

constexpr std::array<Shape, 3> kShapes = {Box{{0.3F, 0.9F, 0.3F}}, Sphere{0.3F},
                                          Capsule{0.3F, 0.6F}};

void run(VoxelCrowd& crowd, int steps) {
  for (int step = 0; step < steps; ++step) crowd.step();
}

/// Whether a shape reaches more than a thousandth into a solid voxel, from the voxels alone.
bool overlaps(const VoxelOctree& octree, const Shape& shape, const Point& centre) {
  const Cell middle =
      vector_cast<int>(Point{std::floor(centre.x), std::floor(centre.y), std::floor(centre.z)});
  for (int i = 0; i < 27; ++i) {
    const Cell cell = middle + Cell{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    Point gap;
    for (int axis = 0; axis < 3; ++axis) {
      gap[axis] = std::abs(cell[axis] + 0.5 - centre[axis]) - 0.5 - shape.half_extents[axis];
    }
    const double outside =
        std::hypot(std::max(gap.x, 0.0), std::max(gap.y, 0.0), std::max(gap.z, 0.0));
    const double distance = outside > 0 ? outside : std::max({gap.x, gap.y, gap.z});
    if (distance < shape.radius - 1e-3 && octree.is_solid_at(cell)) return true;
  }
  return false;
}

std::uint64_t checksum_after(int steps, const VoxelCrowdOptions& options,
                             const BatchOptions& batch = {}) {
  VoxelTerrainCollider terrain(make_building());
  VoxelCrowd crowd(terrain, options, batch);
  run(crowd, steps);
  return crowd.checksum();
}

TEST(Crowd, EveryShapeLandsRoamsAndStaysOutOfSolid) {
  VoxelTerrainCollider terrain(make_building());
  for (const Shape& shape : kShapes) {
    VoxelCrowd crowd(terrain, {.bodies = 500, .shape = shape});
    const Array3<double> start = crowd.bodies().position;
    run(crowd, 240);
    int grounded = 0;
    int roamed = 0;
    for (std::size_t id = 0; id < 500; ++id) {
      const Point at = crowd.bodies().position[id];
      EXPECT_FALSE(overlaps(terrain.octree(), shape, at)) << id;
      grounded += has(crowd.bodies().flags[id], MoveFlags::kGrounded);
      roamed += std::hypot(at.x - start.x[id], at.z - start.z[id]) > 3;
    }
    EXPECT_GT(grounded, 200);
    EXPECT_GT(roamed, 350);
    EXPECT_EQ(crowd.count_inside_solid(), 0);
  }
}

TEST(Crowd, CountsTheBodiesThatAnEditBuries) {
  VoxelTerrainCollider terrain(make_building());
  const VoxelCrowd crowd(terrain, {.bodies = 300});
  terrain.fill_box({{0, -8, -64}, {64, 64, 64}}, 1);
  const std::vector<double>& x = crowd.bodies().position.x;
  const auto buried = std::ranges::count_if(x, [](double centre) { return centre > -0.3; });
  EXPECT_GT(buried, 100);
  EXPECT_EQ(crowd.count_inside_solid(), buried);
}

TEST(Crowd, FindsSpecksOfTerrainFarApartAndReturnsToThem) {
  VoxelOctree octree;
  octree.set({-100000, 5, 70000}, 1);
  octree.set({90000, 5, -3}, 1);
  VoxelTerrainCollider terrain(std::move(octree));
  VoxelCrowd crowd(terrain, {.bodies = 100});
  run(crowd, 1000);
  int on_the_left = 0;
  for (std::size_t id = 0; id < 100; ++id) {
    const Point at = crowd.bodies().position[id];
    const Point from_speck = at - (at.x < 0 ? Point{-100000, 5, 70000} : Point{90000, 5, -3});
    EXPECT_LT(std::hypot(from_speck.x, from_speck.y, from_speck.z), 16) << id;
    on_the_left += at.x < 0;
  }
  EXPECT_NEAR(on_the_left, 50, 25);
}

TEST(Crowd, GoesOnWhenCratersHaveTakenAllTheTerrain) {
  VoxelOctree octree;
  octree.fill_box({{0, 0, 0}, {6, 2, 6}}, 1);
  VoxelTerrainCollider terrain(std::move(octree));
  VoxelCrowd crowd(terrain, {.bodies = 50, .craters = 2});
  run(crowd, 400);
  EXPECT_EQ(terrain.octree().solid_count(), 0);
  EXPECT_GT(std::ranges::min(crowd.bodies().position.y), -5);
}

TEST(Crowd, ABodyAndTheCratersDoNotDependOnTheOtherBodies) {
  VoxelTerrainCollider for_few(make_building());
  VoxelTerrainCollider for_many(make_building());
  VoxelCrowd few(for_few, {.bodies = 40, .craters = 1});
  VoxelCrowd many(for_many, {.bodies = 700, .craters = 1});
  run(few, 200);
  run(many, 200);
  for (std::size_t id = 0; id < 40; ++id) {
    EXPECT_EQ(few.bodies().position[id], many.bodies().position[id]) << id;
  }
  EXPECT_EQ(for_few.octree().solid_count(), for_many.octree().solid_count());
  EXPECT_LT(for_few.octree().solid_count(), make_building().solid_count());
}

TEST(Crowd, TheChecksumFollowsTheSeedAndTheStep) {
  EXPECT_NE(checksum_after(5, {.bodies = 9}), checksum_after(5, {.bodies = 9, .seed = 2}));
  EXPECT_NE(checksum_after(5, {.bodies = 9}), checksum_after(6, {.bodies = 9}));
}

VoxelTerrainCollider building_terrain() { return VoxelTerrainCollider(make_building()); }

TEST(Crowd, ShardsInAnyOrderAddUpToTheWhole) {
  expect_shards_to_add_up<VoxelCrowd>(building_terrain, {.bodies = 1000, .craters = 3});
}

TEST(Crowd, ResumesFromItsState) {
  expect_to_resume<VoxelCrowd>(building_terrain,
                               {.bodies = 300, .shape = Sphere{0.3F}, .craters = 2});
}

TEST(Crowd, RefusesAnUnsoundState) {
  expect_unsound_states_to_be_refused<VoxelCrowd>(building_terrain(),
                                                  [](Cell& place) { place.x = 1000; });
}

TEST(Crowd, OnAStreamedWorldStartsNearTheOriginAndIgnoresTheBudget) {
  const auto checksum_with = [](std::size_t budget) {
    StreamOptions endless = make_endless();
    endless.bounds->max.x = -2000;
    endless.memory_budget = budget;
    VoxelTerrainCollider terrain(std::move(endless));
    VoxelCrowd crowd(terrain, {.bodies = 30, .craters = 1});
    EXPECT_EQ(crowd.state().bounds, (CellBox{{-2048, 0, -2048}, {-2000, 128, 2048}}));
    run(crowd, 45);
    EXPECT_EQ(crowd.count_inside_solid(), 0);
    EXPECT_LT(std::ranges::count(crowd.bodies().ground_material, kAir), 20);
    EXPECT_GT(std::ranges::max(crowd.bodies().position.z), 1024);
    EXPECT_EQ(terrain.stream_stats().chunks_evicted > 0, budget < 1'000'000);
    return crowd.checksum();
  };
  EXPECT_EQ(checksum_with(400'000), checksum_with(std::size_t{1} << 30));
}

TEST(Crowd, RefusesAStreamedWorldFarFromTheOrigin) {
  StreamOptions endless = make_endless();
  endless.bounds->min.z = 2048;
  VoxelTerrainCollider terrain(std::move(endless));
  EXPECT_THROW(VoxelCrowd(terrain, {.bodies = 1}), Error);
}

TEST(Crowd, RefusesEmptyTerrainAndImpossibleOptions) {
  VoxelTerrainCollider empty{VoxelOctree()};
  VoxelTerrainCollider building(make_building());
  EXPECT_THROW(VoxelCrowd(empty, {.bodies = 1}), Error);
  EXPECT_THROW(VoxelCrowd(building, {.bodies = 1, .craters = -1}), Error);
  EXPECT_THROW(VoxelCrowd(building, {.bodies = 1, .shape = Sphere{-1}}), Error);
}

TALUS_TEST_ON_EVERY_ISA(CrowdKernels);

TEST_P(CrowdKernels, GiveTheChecksumOfOneScalarThread) {
  for (const Shape& shape : kShapes) {
    // Enough boxes that steering is shared among threads too.
    const VoxelCrowdOptions options = {
        .bodies = shape.radius == 0 ? 9000U : 500U, .shape = shape, .craters = 1};
    const std::uint64_t expected = tbb::task_arena(1).execute(
        [&] { return checksum_after(60, options, {.isa = Isa::kScalar}); });
    EXPECT_EQ(checksum_after(60, options, batch_options()), expected);
  }
}

}  // namespace
}  // namespace talus::test
