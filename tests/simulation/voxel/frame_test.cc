// Crowds in any frame, and on the floors inside a building.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "talus/simulation/voxel/crowd.h"
#include "talus/tests/simulation/crowds.h"

namespace talus::internal {
namespace {

constexpr Point kOrigin = {476'800, 4'206'250, 100};

/// Slabs of 20 m by 10 m, with their tops at heights of 0, 3, 4 and 7 m. The second has no
/// headroom.
VoxelTerrainCollider storeys(UpAxis up, const Point& origin) {
  VoxelOctree octree;
  for (const int top : {0, 12, 16, 28}) {
    octree.fill_box(up == UpAxis::kY ? CellBox{{0, top - 1, 0}, {80, top, 40}}
                                     : CellBox{{0, 0, top - 1}, {80, 40, top}},
                    1);
  }
  return VoxelTerrainCollider(std::move(octree), {.voxel_size = 0.25, .up = up, .origin = origin});
}

TEST(CrowdInAFrame, RoamsAsInTheDefaultOne) {
  for (const Shape shape : {Shape(Box{{0.3F, 0.9F, 0.3F}}), Shape(Capsule{0.3F, 0.6F})}) {
    VoxelTerrainCollider home = storeys(UpAxis::kY, {});
    VoxelTerrainCollider far = storeys(UpAxis::kZ, kOrigin);
    const VoxelCrowdOptions options = {.bodies = 200, .shape = shape, .craters = 1};
    VoxelCrowd wanted(home, options);
    VoxelCrowd found(far, options);
    for (int step = 0; step < 200; ++step) {
      wanted.step();
      found.step();
    }
    int alike = 0;
    for (std::size_t i = 0; i < options.bodies; ++i) {
      const Point at = found.bodies().position[i] - kOrigin;
      const Point error = Point{at.x, at.z, at.y} - wanted.bodies().position[i];
      alike += std::hypot(error.x, error.y, error.z) < 0.01;
    }
    EXPECT_GT(alike, 190);
    EXPECT_EQ(found.count_inside_solid(), 0);
  }
}

TEST(CrowdOnFloors, StartsOnEveryFloorThatHasHeadroom) {
  VoxelTerrainCollider terrain = storeys(UpAxis::kZ, kOrigin);
  const VoxelCrowd crowd(terrain, {.bodies = 900, .on_floors = true});
  std::size_t placed = 0;
  for (const double floor : {100, 104, 107}) {
    const auto count = std::ranges::count_if(
        crowd.bodies().position.z, [&](double z) { return std::abs(z - 0.9 - floor) < 1e-4; });
    EXPECT_GT(count, 250) << floor;
    placed += count;
  }
  EXPECT_EQ(placed, 900);
  EXPECT_EQ(crowd.count_inside_solid(), 0);
}

TEST(CrowdOnFloors, ShardsAddUp) {
  test::expect_shards_to_add_up<VoxelCrowd>([] { return storeys(UpAxis::kZ, kOrigin); },
                                            {.bodies = 100, .craters = 1, .on_floors = true});
}

}  // namespace
}  // namespace talus::internal
