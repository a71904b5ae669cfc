// Height fields and points, as voxels.
#include <algorithm>
#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include "talus/core/voxel/queries.h"
#include "talus/parallel/voxel/voxelize.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

using ::testing::HasSubstr;

VoxelTerrainCollider voxelized(const Geometry& geometry, const ColliderOptions& options) {
  VoxelTerrainCollider terrain(VoxelOctree(), fit_frame(geometry, options));
  parallel::voxelize(terrain, geometry);
  return terrain;
}

/// NaN where there is no ground.
double ground_at(const VoxelTerrainCollider& terrain, double x, double across) {
  const bool y_up = terrain.up() == UpAxis::kY;
  const std::optional<Hit> hit = cast_ray(terrain, y_up ? Path{{x, 999, across}, {0, -2000, 0}}
                                                        : Path{{x, across, 999}, {0, 0, -2000}});
  return !hit ? NAN : y_up ? hit->point.y : hit->point.z;
}

TEST(Elevation, FillsEachColumnToItsNearestVoxelWithNoHolesInCliffs) {
  constexpr int kWidth = 70;
  constexpr double kEast = 612'001;
  constexpr double kNorth = 5'150'001;
  Random random(1);
  std::vector<float> heights;
  for (int i = 0; i < kWidth * 45; ++i) {
    const double cliff = i % kWidth > 3 && i / kWidth > 2 ? 150 : -60;
    heights.push_back(i < kWidth && i % 5 == 0 ? (i % 2 == 0 ? -9999 : NAN)
                                               : cliff + random.real(0.01, 9));
  }
  const HeightField field = {heights, kWidth, {2, -2}, {kEast, kNorth}, -9999};
  for (const UpAxis up : {UpAxis::kY, UpAxis::kZ}) {
    const VoxelTerrainCollider terrain = voxelized(field, {.up = up});
    EXPECT_EQ(terrain.voxel_size(), 2);
    EXPECT_EQ(find_tree_fault(terrain.octree()), "");
    std::uint64_t voxels = 0;
    for (int i = 0; i < std::ssize(heights); ++i) {
      const int row = i / kWidth;
      const double found =
          ground_at(terrain, kEast + 0.1 + 2 * (i % kWidth), kNorth - 0.1 - 2 * row);
      const bool has_data = heights[i] > -9999;
      ASSERT_THAT(found,
                  ::testing::NanSensitiveDoubleEq(has_data ? 2 * std::round(heights[i] / 2) : NAN))
          << i;
      if (has_data) voxels += std::lround(found + 64) / 2;
    }
    EXPECT_EQ(terrain.octree().solid_count(), voxels);
  }
}

TEST(Elevation, FinerVoxelsFollowTheSlopeBetweenSamplesThatAreNotSquare) {
  std::vector<float> heights;
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 5; ++column)
      heights.push_back(0.25F * (3 * column + 1.5F) - 0.5F * (5 * row + 2.5F));
  }
  const VoxelTerrainCollider terrain =
      voxelized(HeightField{heights, 5, {3, 5}}, {.voxel_size = 0.1, .up = UpAxis::kZ});
  Random random(2);
  for (int i = 0; i < 500; ++i) {
    const double x = random.real(1.5, 13.5);
    const double y = random.real(2.5, 27.5);
    ASSERT_NEAR(ground_at(terrain, x, y), 0.25 * x - 0.5 * y, 0.09);
  }
  EXPECT_EQ(terrain.octree().solid_bounds().max.x, 150);
  EXPECT_EQ(terrain.octree().solid_bounds().max.y, 300);
}

TEST(Elevation, CarvesFromABaseUp) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  terrain.fill_box({{0, 0, 0}, {2, 10, 1}}, 1);
  const std::vector<float> heights = {7, 2};
  voxelize(terrain, HeightField{.heights = heights, .width = 2, .base = 3, .material = kAir});
  EXPECT_EQ(terrain.octree().solid_count(), 16);
  EXPECT_FALSE(terrain.octree().is_solid_at({0, 3, 0}));
}

TEST(Elevation, RefusesWhatIsNoGrid) {
  std::vector<float> heights = {1, 2, 3};
  EXPECT_THAT(error_of([&] { fit_frame(HeightField{heights, 2}); }), HasSubstr("whole rows"));
  EXPECT_THAT(error_of([&] { fit_frame(HeightField{heights, 3, {1, 0}}); }), HasSubstr("spacing"));
  heights[1] = -3.4e38F;
  EXPECT_THAT(error_of([&] { fit_frame(HeightField{heights, 3}); }), HasSubstr("no data"));
}

TEST(Points, GiveTheVoxelsThatHoldThemAndTheLaterWins) {
  Random random(3);
  const Point centre = {476'800, 4'206'250, 0};
  std::vector<Point> points;
  std::vector<Material> materials;
  for (int i = 0; i < 20'000; ++i) {
    points.push_back(centre + random_point(random, i % 2 == 0 ? 2 : 20));
    materials.push_back(random.integer(1, 255));
  }
  std::vector<double> reports;
  VoxelTerrainCollider terrain(VoxelOctree(), fit_frame(PointCloud{points}, {.voxel_size = 0.125}));
  parallel::voxelize(terrain, PointCloud{points, materials},
                     [&](double done) { reports.push_back(done); });
  VoxelOctree wanted;
  std::vector<Cell> cells;
  for (const Point& point : points) {
    const Point at = (point - terrain.origin()) * 8;
    cells.push_back(vector_cast<int>(Point{std::floor(at.x), std::floor(at.y), std::floor(at.z)}));
  }
  wanted.load_cells(cells, materials);
  EXPECT_EQ(terrain.octree().solid_count(), wanted.solid_count());
  for (const Cell& cell : cells)
    ASSERT_EQ(terrain.octree().material_at(cell), wanted.material_at(cell));
  ASSERT_GT(reports.size(), 2);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.back(), 1);
}

TEST(Points, TooScatteredForTheMemoryLimitAreRefusedWithASizeThatFits) {
  Random random(4);
  std::vector<Point> points(5000);
  for (Point& point : points) point = random_point(random, 50);
  const auto refusal = [&](double size) {
    VoxelTerrainCollider terrain(VoxelOctree({.memory_limit = 4 << 20}), {.voxel_size = size});
    return error_of([&] { voxelize(terrain, PointCloud{points}); });
  };
  EXPECT_THAT(refusal(0.0625), HasSubstr("size of 0.5 would fit"));
  EXPECT_EQ(refusal(0.5), "");
}

}  // namespace
}  // namespace talus::test
