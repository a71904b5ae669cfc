#include "talus/parallel/voxel/nearest.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <gtest/gtest.h>

#include "talus/tests/support/cells.h"
#include "talus/tests/support/convex_oracle.h"
#include "talus/tests/support/errors.h"

namespace talus::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

double distance_to(const Cell& cell, const Point& point) {
  Point gap;
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] = std::max({cell[axis] - point[axis], point[axis] - cell[axis] - 1, 0.0});
  }
  return norm_of(gap);
}

/// In voxels, by trying every cell.
double signed_distance(const ListedWorld& world, const Point& point) {
  const VoxelOctree& octree = world.terrain.octree();
  double to_solid = kInfinity;
  for (const Cell& cell : world.cells) {
    const double distance = distance_to(cell, point);
    if (distance < to_solid && octree.is_solid_at(cell)) to_solid = distance;
  }
  if (to_solid > 0) return to_solid;
  double to_air = kInfinity;
  const Cell home = vector_cast<int>(point);
  for_each_cell({home - Cell{14, 14, 14}, home + Cell{14, 14, 14}}, [&](const Cell& cell) {
    const double distance = distance_to(cell, point);
    if (distance < to_air && !octree.is_solid_at(cell)) to_air = distance;
  });
  return -to_air;
}

NearestBatch columns_of(Hits& hits) {
  return {hits.status, hits.t, hits.point, hits.normal, hits.cell, hits.material};
}

TEST(Nearest, AgreesWithTryingEveryCell) {
  int buried = 0;
  for (int seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    ListedWorld world(seed, seed % 4 == 0 ? 5 : 60);
    const double voxel = world.terrain.voxel_size();
    const float reach = seed % 2 == 0 ? kInfinity : static_cast<float>(20.01 * voxel);
    Array3<double> points;
    for (int i = 0; i < 200; ++i) points.push_back(world.random_point(i % 4 == 0 ? 90 : 14));
    Hits found(points.size());
    Hits streamed(points.size());
    VoxelTerrainCollider copy = world.streamed();
    parallel::find_nearest(world.terrain, points, reach, columns_of(found));
    simd::find_nearest(copy, points, reach, columns_of(streamed));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double expected = signed_distance(world, world.to_voxels(points[i]));
      const std::optional<Nearest> nearest = find_nearest(world.terrain, points[i], reach);
      ASSERT_EQ(found[i], streamed[i]);
      ASSERT_EQ(nearest.has_value(), expected * voxel <= reach);
      ASSERT_EQ(found.t[i], nearest ? nearest->distance : reach);
      if (!nearest) continue;
      buried += found.status[i] == HitStatus::kInside ? 1 : 0;
      ASSERT_EQ(found.point[i], nearest->point);
      ASSERT_NEAR(nearest->distance / voxel, expected, 1e-4);
      ASSERT_NEAR(norm_of(vector_cast<double>(nearest->normal)), 1, 1e-6);
      const Point step = vector_cast<double>(nearest->normal) * nearest->distance;
      ASSERT_LT(norm_of(nearest->point + step - points[i]), 1e-4 * voxel);
      ASSERT_LT(distance_to(nearest->cell, world.to_voxels(nearest->point)), 1e-6);
      ASSERT_TRUE(world.terrain.octree().is_solid_at(nearest->cell));
      ASSERT_EQ(nearest->material, world.terrain.octree().material_at(nearest->cell));
    }
  }
  EXPECT_GT(buried, 100);
}

TEST(Nearest, FindsFacesCornersAndTheWayOut) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  EXPECT_FALSE(find_nearest(terrain, {}, kInfinity));
  terrain.fill_box({{-1000, -1000, -1000}, {1000, 0, 1000}}, 1);
  terrain.fill_box({{10, 0, -40}, {11, 20, 40}}, 2);
  EXPECT_EQ(find_nearest(terrain, {0, 3, 0}, 3), (Nearest{3, {0, 0, 0}, {0, 1, 0}, {0, -1, 0}, 1}));
  EXPECT_EQ(find_nearest(terrain, {8, 9.5, 0.5}, 50),
            (Nearest{2, {10, 9.5, 0.5}, {-1, 0, 0}, {10, 9, 0}, 2}));
  EXPECT_FALSE(find_nearest(terrain, {0, 5, 0}, 4));
  EXPECT_EQ(find_nearest(terrain, {1300, 400, 2200}, 2000).value().distance, 1300);
  EXPECT_EQ(find_nearest(terrain, {0.5, -2.5, 0.5}, 8),
            (Nearest{-2.5, {0.5, 0, 0.5}, {0, 1, 0}, {0, -1, 0}, 1}));
  EXPECT_EQ(find_nearest(terrain, {0.5, -300, 0.5}, kInfinity).value().distance, -300);
  EXPECT_EQ(find_nearest(terrain, {0.5, -300, 0.5}, 8),
            (Nearest{-8, {0.5, -300, 0.5}, {}, {0, -300, 0}, 1}));
  // On the surface, from a cell of air and from a solid one.
  EXPECT_EQ(find_nearest(terrain, {0.5, 0, 0.5}, 0).value().normal, (Vec3{0, 1, 0}));
  EXPECT_EQ(find_nearest(terrain, {10, 5, 0.5}, 0).value().normal, (Vec3{-1, 0, 0}));
}

TEST(Nearest, MarksPointsThatHaveNoAnswer) {
  const ListedWorld world(0);
  const VoxelTerrainCollider streamed = world.streamed();
  Array3<double> points;
  for (const double x : {0.0, std::nan(""), 1e9, 500.0}) points.push_back({x, 0, 0});
  Hits found(4);
  simd::find_nearest(streamed, points, 5, columns_of(found));
  using enum HitStatus;
  EXPECT_EQ(found.status, (std::vector{kNotLoaded, kInvalid, kInvalid, kMiss}));
  EXPECT_NE(error_of([&] { find_nearest(streamed, {}, 5); }), "");
  EXPECT_NE(error_of([&] { find_nearest(world.terrain, points[1], 5); }), "");
  EXPECT_NE(error_of([&] { find_nearest(world.terrain, {}, -1); }), "");
}

}  // namespace
}  // namespace talus::test
