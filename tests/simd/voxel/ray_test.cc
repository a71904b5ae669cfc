#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "talus/tests/support/every_form.h"
#include "talus/tests/support/voxel_oracle.h"

namespace talus::test {
namespace {

constexpr Vec3 kUp = {0, 1, 0};
constexpr Vec3 kDown = {0, -1, 0};
constexpr Vec3 kLeft = {-1, 0, 0};

TEST(Ray, GivesTimePointNormalCellAndMaterial) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  terrain.set({2, -1, 2}, 7);
  EXPECT_EQ(ray(terrain, {2, 5, 2}, {0, -10, 0}),
            (Hit{0.5F, false, {2, 0, 2}, kUp, {2, -1, 2}, 7}));
}

TEST(Ray, TreatsNegativeZeroAsZero) {
  const auto terrain = terrain_of({{{0, 5, 0}, {1, 6, 1}}});
  EXPECT_TRUE(hits_at(ray(terrain, {0, 0.5, 0}, {0, 10, 0}), 0.45, kDown));
  EXPECT_TRUE(hits_at(ray(terrain, {0, 0.5, 0}, {-0.0F, 10, -0.0F}), 0.45, kDown));
  EXPECT_FALSE(ray(terrain, {1, 0.5, 0}, {-0.0F, 10, 0}));
}

TEST(Ray, HitsThroughAVertexOfTheFloor) {
  EXPECT_TRUE(hits_at(ray(terrain_of({kFloor}), {0, 1, 0}, {2, -2, 2}), 0.5, kUp));
}

TEST(Ray, ClipsACornerByAThousandth) {
  const auto terrain = terrain_of({{{1, 0, 0}, {2, 1, 1}}});
  EXPECT_TRUE(hits_at(ray(terrain, {0, -0.001, 0.5}, {2, 2, 0}), 0.5, kLeft));
  EXPECT_FALSE(ray(terrain, {0, 0.001, 0.5}, {2, 2, 0}));
}

TEST(Ray, NeverSlipsBetweenVoxelsThatShareAnEdge) {
  // The cells whose coordinates sum to 40 make a diagonal wall, joined only along edges.
  VoxelTerrainCollider terrain = terrain_of({});
  for (int x = -20; x < 60; ++x) {
    for (int z = -20; z < 60; ++z) terrain.set({x, 40 - x - z, z}, 1);
  }
  for (const Vec3& way :
       {Vec3{1, 1, 1}, Vec3{1, 1, 0}, Vec3{0, 1, 1}, Vec3{1, 0, 1}, Vec3{2, 1, 1}}) {
    for (const double offset : {0.0, 0.5, 1.0, 1.5}) {
      EXPECT_TRUE(ray(terrain, {offset, offset, offset}, way * 30)) << way << offset;
      EXPECT_TRUE(
          ray(terrain, Point{offset, offset, offset} + vector_cast<double>(way) * 30, way * -30));
    }
  }
}

TEST(Ray, FromInsideHitsAtOnce) {
  const auto terrain = terrain_of({{{0, 0, 0}, {2, 2, 2}}});
  EXPECT_TRUE(starts_inside(ray(terrain, {0.5, 0.5, 0.5}, {3, 0, 0})));
  EXPECT_TRUE(starts_inside(ray(terrain, {1, 1, 1}, {3, -3, 3})));
  EXPECT_TRUE(starts_inside(ray(terrain, {0.5, 0.5, 0.5}, {})));
}

TEST(Ray, FromAnySurfaceMissesGoingOutAndHitsGoingIn) {
  const auto terrain = terrain_of({{{-2, -2, -2}, {2, 2, 2}}});
  for (int face = 0; face < 6; ++face) {
    Vec3 normal;
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    const Point vertex = vector_cast<double>(normal * 2);  // Four cells meet here.
    for (const Vec3& slant : {Vec3{}, Vec3{0.5F, 0.5F, 0.5F}, Vec3{-0.5F, 0.5F, -0.5F}}) {
      EXPECT_FALSE(ray(terrain, vertex, normal + slant));
      EXPECT_TRUE(hits_at(ray(terrain, vertex, slant - normal), 0, normal));
    }
  }
}

TEST(Ray, FromACreaseIntoItsCornerHitsASurface) {
  const auto terrain = terrain_of({kFloor, {{5, 0, -5}, {6, 3, 5}}});
  EXPECT_TRUE(hits_at(ray(terrain, {5, 0, 0.5}, {1, -1, 0}), 0, kUp));
  EXPECT_FALSE(ray(terrain, {5, 0, 0.5}, {-1, 1, 0}));
}

TEST(Ray, AlongABoundaryBelongsToTheCellAbove) {
  const auto terrain = terrain_of({kFloor});
  EXPECT_FALSE(ray(terrain, {0.5, 0, 0.5}, {5, 0, 0}));
  EXPECT_TRUE(starts_inside(ray(terrain, {0.5, -1, 0.5}, {5, 0, 0})));
  EXPECT_TRUE(starts_inside(ray(terrain, {0.5, -1e-12, 0.5}, {5, 0, 0})));
}

TEST(Ray, ReachesItsEndAndNoFarther) {
  const auto terrain = terrain_of({kFloor});
  EXPECT_FALSE(ray(terrain, {0.5, 5, 0.5}, {0, -4.99F, 0}));
  EXPECT_FALSE(ray(terrain, {0.5, 5, 0.5}, {}));
  for (int height = 1; height < 100; ++height) {
    EXPECT_TRUE(hits_at(ray(terrain, {0.5, 1.0 * height, 0.5}, {0, -static_cast<float>(height), 0}),
                        1, kUp));
  }
}

TEST(Ray, SeesAnEditAtOnce) {
  VoxelTerrainCollider terrain = terrain_of({{{-9, -3, -9}, {9, 0, 9}}});
  EXPECT_TRUE(hits_at(ray(terrain, {0.5, 5, 0.5}, {0, -10, 0}), 0.5, kUp));
  terrain.set({0, -1, 0}, kAir);
  EXPECT_TRUE(hits_at(ray(terrain, {0.5, 5, 0.5}, {0, -10, 0}), 0.6, kUp));
}

TEST(Ray, IsAsExactFarFromTheOrigin) {
  const auto terrain = terrain_of({{{100003, -100000, 130000}, {100004, -99999, 130001}}});
  EXPECT_TRUE(hits_at(ray(terrain, {100000.001, -99999.5, 130000.5}, {4, 0, 0}), 0.74975, kLeft));
  EXPECT_FALSE(ray(terrain, {100000.5, -99998.999, 130000.5}, {4, 0, 0}));
}

TEST(Ray, MayStartFarOutsideTheWorldAndBeOfAnyLength) {
  const auto terrain = terrain_of({kFloor});
  for (const double height : {1.5e5, 1e6, 1e9, 1e11}) {
    const auto length = static_cast<float>(2 * height);
    const MaybeHit hit = ray(terrain, {3.5, height, -7.5}, {0, -length, 0});
    EXPECT_TRUE(hits_at(hit, 0.5, kUp));
    EXPECT_EQ(hit.value_or(Hit{}).point, (Point{3.5, 0, -7.5}));
    EXPECT_FALSE(ray(terrain, {3.5, height, -7.5}, {0, length, 0}));
    EXPECT_FALSE(ray(terrain, {3.5, height, -7.5}, {0, -length / 4, 0}));
  }
  EXPECT_EQ(ray(terrain, {0.5, 5, 0.5}, {1e29F, -1e29F, 0}).value_or(Hit{}).cell, (Cell{5, -1, 0}));
  EXPECT_FALSE(ray(terrain, {0.5, 5, 0.5}, {1e29F, -1e-29F, 0}));
}

TEST(Ray, CrossesTheWholeWorld) {
  const auto terrain = terrain_of({{{-131072, -131072, -131072}, {-131070, -131070, -131070}},
                                   {{131000, 131000, 131000}, {131003, 131003, 131003}}});
  const MaybeHit hit = ray(terrain, {-131000.5, -131000.25, -131000.75}, {262144, 262144, 262144});
  EXPECT_EQ(hit.value_or(Hit{}).cell, (Cell{131000, 131000, 131000}));
}

TEST(Ray, FindsSurfacesWhereVoxelsOfATenthPutThem) {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 10}), {.world_size = 102.4});
  for (int top = 1; top < 30; ++top) {
    terrain.fill_box({{0, 0, 0}, {9, top, 9}}, 1);
    const Point surface = {0.35, top / 10.0, 0.35};
    EXPECT_FALSE(ray(terrain, surface, kUp));
    EXPECT_TRUE(hits_at(ray(terrain, surface, kDown), 0, kUp));
  }
}

TEST(Ray, AgreesWithBruteForceOnRandomWorlds) {
  constexpr double kSlack = 1e-4;
  int hit_count = 0;
  for (int seed = 0; seed < 12; ++seed) {
    OracleWorld world(seed);
    std::vector<Query> queries(1100);  // More than one wave.
    for (Query& query : queries)
      query.path = {world.random_point(), world.random_motion(seed < 6 ? 5 : 40)};
    const std::vector<MaybeHit> hits = rays(world.terrain(), queries);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Query& query = queries[i];
      const MaybeHit& hit = hits[i];
      ASSERT_LE(hit ? hit->t : 2, world.time_to_depth(query, kSlack).value_or(2))
          << seed << ' ' << query;
      if (!hit) continue;
      ++hit_count;
      const Point end = query.path.from + vector_cast<double>(query.path.motion) * hit->t;
      ASSERT_TRUE(near(hit->point, end, kSlack * world.voxel_size())) << query;
      ASSERT_LE(world.clearance({}, hit->point, hit->cell), 1e-9) << query;
      ASSERT_EQ(hit->material, world.material_at(hit->cell)) << query;
      ASSERT_NE(hit->material, kAir) << query;
      ASSERT_TRUE(hit->inside ||
                  world.material_at(hit->cell + vector_cast<int>(hit->normal)) == kAir)
          << query;
    }
  }
  EXPECT_GT(hit_count, 1500);
}

TEST(Ray, DoesNotDependOnHowTheTreeHoldsTheVoxels) {
  OracleWorld world(0);
  std::vector<Query> queries(4000);
  for (Query& query : queries) {
    const Point from = world.random_point(60);
    query.path = {from, vector_cast<float>(world.random_point() - from) * 2};
  }
  const std::vector<MaybeHit> before = rays(world.terrain(), queries);
  for (const Cell& far : {Cell{-99, -99, -99}, Cell{99, 99, 99}, Cell{120'000, 120'000, 120'000}}) {
    world.terrain().set(far, 1);
    world.terrain().set(far, kAir);
    EXPECT_EQ(rays(world.terrain(), queries), before);
  }
}

}  // namespace
}  // namespace talus::test
