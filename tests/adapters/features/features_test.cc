#include "talus/tests/adapters/features/features.h"

#include <cmath>

#include <gtest/gtest.h>

namespace talus::test {

CellBox Ground::dig(const Aabb& box) {
  const auto cell = [&](const Point& at) {
    return vector_cast<std::int32_t>(at * (1 / terrain.voxel_size()));
  };
  return terrain.fill_box({cell(box.min), cell(box.max)}, kAir);
}

bench::Mesh Ground::mesh() const {
  const bench::DenseGrid grid(terrain.octree());
  bench::Mesh quads = bench::greedy_mesh(grid, grid.box);
  for (bench::Quad& quad : quads) {
    for (Vec3& corner : quad) corner = corner * static_cast<float>(terrain.voxel_size());
  }
  return quads;
}

void PrintTo(const Feature& feature, std::ostream* out) { *out << feature.name; }

namespace {

Ground make_ground(int per_unit, bool is_mesh) {
  VoxelTerrainCollider terrain(VoxelOctree(), {.voxel_size = 1.0 / per_unit});
  const int half = 32 * per_unit;
  terrain.fill_box({{-half, -8 * per_unit, -half}, {half, 0, half}}, 1);
  for (int x = -half; x < 0; x += 6) terrain.fill_box({{x, -1, -half}, {x + 3, 0, half}}, 2);
  terrain.fill_box({{24 * per_unit, 0, -half}, {half, 8 * per_unit, half}}, 1);
  return {std::move(terrain), is_mesh};
}

class StockFeature : public ::testing::TestWithParam<Feature> {};

TEST_P(StockFeature, WorksOnTheTerrainAsOnAMesh) {
  for (const int per_unit : {1, 4}) {
    for (const bool is_mesh : {true, false}) {
      Ground ground = make_ground(per_unit, is_mesh);
      const Vec3 found = GetParam().run(ground);
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(found[axis], GetParam().expected[axis], GetParam().tolerance[axis])
            << "xyz"[axis] << (is_mesh ? " on a mesh" : " on the terrain") << " of " << per_unit
            << " voxels a unit";
      }
    }
  }
}

const auto kName = [](const auto& instance) { return instance.param.name; };
INSTANTIATE_TEST_SUITE_P(Jolt, StockFeature, ::testing::ValuesIn(jolt_features()), kName);
INSTANTIATE_TEST_SUITE_P(Bullet, StockFeature, ::testing::ValuesIn(bullet_features()), kName);

}  // namespace
}  // namespace talus::test
