#include <array>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "talus/tests/support/every_form.h"
#include "talus/tests/support/voxel_oracle.h"

namespace talus::test {
namespace {

constexpr Vec3 kUp = {0, 1, 0};
constexpr Vec3 kLeft = {-1, 0, 0};
constexpr Box kCrate = {{0.25F, 0.25F, 0.25F}};

/// One of each kind, reaching `size` from its centre on every axis.
std::array<Shape, 3> shapes_of(float size) {
  return {Box{{size, size, size}}, Sphere{size}, Capsule{size, 0}};
}

TEST(Cast, AThinWallStopsAnyShapeAtAnySpeed) {
  const auto terrain = terrain_of({{{50, -2, -2}, {51, 2, 2}}});
  for (const float size : {0.0F, 1e-3F, 0.25F, 1.5F, 20.0F}) {
    for (const Shape& shape : shapes_of(size)) {
      for (const float length : {100.0F, 1e4F, 1e9F}) {
        const MaybeHit hit = cast(terrain, shape, {0, 0, 0}, {length, 0, 0});
        EXPECT_TRUE(hits_at(hit, (50.0 - size) / length, kLeft)) << size << ' ' << length;
        EXPECT_NEAR(hit.value_or(Hit{}).t * length, 50 - size, 1e-4);
        EXPECT_EQ(hit.value_or(Hit{}).point, (Point{50, 0, 0}));
      }
    }
  }
}

TEST(Cast, ALongDiagonalIsATrueSweep) {
  const auto terrain = terrain_of({{{5, 0, 5}, {6, 1, 6}}, {{8, 0, 1}, {9, 1, 2}}});
  EXPECT_NEAR(cast(terrain, kCrate, {0.5, 0.5, 0.5}, {10, 0, 10}).value_or(Hit{}).t, 0.425, 1e-6);
}

TEST(Cast, TouchingIsNotOverlapping) {
  const auto terrain = terrain_of({kFloor});
  for (const Shape& shape : shapes_of(0.25F)) {
    for (const float length : {5.0F, 40.0F}) {
      EXPECT_FALSE(cast(terrain, shape, {-20, 0.25, 0.5}, {length, 0, 3}));
      EXPECT_FALSE(cast(terrain, shape, {-20, 0.25 - 8e-6, 0.5}, {length, 0, 3}));
      EXPECT_FALSE(cast(terrain, shape, {-20, 0.25, 0.5}, {length, -1e-7F, 3}));
      EXPECT_TRUE(hits_at(cast(terrain, shape, {-20, 0.25, 0.5}, {length, -1, 3}), 0, kUp));
      EXPECT_TRUE(starts_inside(cast(terrain, shape, {0, 0.25 - 2e-5, 0.5}, {length, 1, 0})));
    }
  }
}

TEST(Cast, ReportsTheCellUnderTheCentre) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  terrain.set({3, -1, -2}, 8);
  for (const Shape& shape : shapes_of(2.5F)) {
    EXPECT_EQ(cast(terrain, shape, {3.5, 4.5, -1.5}, {0, -4, 0}),
              (Hit{0.5F, false, {3.5, 0, -1.5}, kUp, {3, -1, -2}, 8}));
  }
}

TEST(Cast, ASphereHitsASeamAsItWouldAFace) {
  const auto terrain = terrain_of({{{0, 0, 0}, {3, 3, 3}}});
  for (const double miss : {0.0, 1e-7, -1e-6, 1e-5, -1e-4, 3e-4}) {
    const MaybeHit hit = cast(terrain, Sphere{0.25F}, {-2, 1 + miss, 1 - miss}, {4, 0, 0});
    EXPECT_TRUE(hits_at(hit, 0.4375, kLeft));
    EXPECT_EQ(hit.value_or(Hit{}).normal, kLeft);
  }
}

TEST(Cast, ASphereMeetsEdgesAndCornersExactly) {
  const auto terrain = terrain_of({{{2, 0, 0}, {3, 1, 1}}});
  const MaybeHit edge = cast(terrain, Sphere{0.5F}, {0, 1.3, 0.5}, {2, 0, 0});
  EXPECT_TRUE(hits_at(edge, 0.8, {-0.8F, 0.6F, 0}));
  EXPECT_TRUE(near(edge.value_or(Hit{}).point, {2, 1, 0.5}));
  EXPECT_TRUE(hits_at(cast(terrain, Sphere{0.75F}, {0, 1.5, 1.5}, {2, 0, 0}), 0.875,
                      Vec3{-1, 2, 2} * (1.0F / 3)));
  EXPECT_FALSE(cast(terrain, Sphere{0.5F}, {0, 1.4, 1.4}, {5, 0, 0}));
}

TEST(Cast, ACapsulesSideHitsAFloatingVoxel) {
  const auto terrain = terrain_of({{{3, 0, 0}, {4, 1, 1}}});
  const MaybeHit hit = cast(terrain, Capsule{0.3F, 2}, {0, 1.5, 0.5}, {3, 0, 0});
  EXPECT_TRUE(hits_at(hit, 0.9, kLeft));
  EXPECT_TRUE(near(hit.value_or(Hit{}).point, {3, 1, 0.5}));
}

// These would scan more than 1e13 cells if they cost in proportion to their bounds.
TEST(Cast, HugeShapesAndPathsFindOneVoxel) {
  VoxelTerrainCollider terrain =
      terrain_of({{{-131072, -131072, -131072}, {131072, -65536, 131072}}});
  terrain.set({100'000, 0, 0}, 2);
  for (const Shape& shape : shapes_of(30'000)) {
    EXPECT_TRUE(hits_at(cast(terrain, shape, {0, 0.5, 0.5}, {140'000, 0, 0}), 0.5, kLeft));
    EXPECT_FALSE(cast(terrain, shape, {-100'000, -35'536, -100'000}, {200'000, 0, 200'000}));
  }
  for (const Shape& shape : shapes_of(1)) {
    const MaybeHit hit =
        cast(terrain, shape, {40'000.5, 60'000.5, 60'000.5}, {120'000, -120'000, -120'000});
    EXPECT_EQ(hit.value_or(Hit{}).material, 2);
    EXPECT_EQ(cast(terrain, shape, {0.5, 4e8, 0.5}, {0, -1e9F, 0}).value_or(Hit{}).cell,
              (Cell{0, -65537, 0}));
  }
}

void expect_true_impact(const OracleWorld& world, const Query& query, const Hit& hit) {
  SCOPED_TRACE(query);
  const Point centre = query.path.from + vector_cast<double>(query.path.motion) * hit.t;
  ASSERT_NE(hit.material, kAir);
  ASSERT_EQ(hit.material, world.material_at(hit.cell));
  if (hit.inside) {
    ASSERT_LT(world.clearance(query.shape, centre, hit.cell), -5e-6);
    return;
  }
  ASSERT_NEAR(world.clearance(query.shape, centre, hit.cell), 0, 2e-5);
  ASSERT_LE(world.clearance({}, hit.point, hit.cell), 1e-9);

  // The normal is the way out that is quickest, and the point is on the shape.
  const Point normal = vector_cast<double>(hit.normal) * world.voxel_size();
  ASSERT_NEAR(world.clearance(query.shape, centre + normal * 0.01, hit.cell), 0.01, 1e-4);
  Point gap = hit.point - centre;
  for (int axis = 0; axis < 3; ++axis)
    gap[axis] = std::max(std::abs(gap[axis]) - query.shape.half_extents[axis], 0.0);
  ASSERT_NEAR(std::hypot(gap.x, gap.y, gap.z), query.shape.radius, 1e-4 * world.voxel_size());
}

/// Returns how many of them hit from outside.
int check_casts(OracleWorld& world, const std::vector<Query>& queries) {
  int impacts = 0;
  const std::vector<MaybeHit> hits = casts(world.terrain(), queries);
  for (std::size_t i = 0; i < queries.size() && !::testing::Test::HasFailure(); ++i) {
    const MaybeHit& hit = hits[i];
    EXPECT_LE(hit ? hit->t : 2, world.time_to_depth(queries[i], 2e-5).value_or(2)) << queries[i];
    if (!hit) continue;
    expect_true_impact(world, queries[i], *hit);
    impacts += hit->inside ? 0 : 1;
  }
  return impacts;
}

TEST(Cast, AgreesWithBruteForceOnRandomWorldsUnderEdits) {
  int impacts = 0;
  for (int seed = 0; seed < 12; ++seed) {
    OracleWorld world(seed);
    for (const double longest : {0.5, 4.0, 11.0, 45.0}) {
      world.edit();
      std::vector<Query> queries(203);
      for (Query& query : queries)
        query = {world.random_shape(), {world.random_point(), world.random_motion(longest)}};
      impacts += check_casts(world, queries);
    }
  }
  EXPECT_GT(impacts, 1000);
}

TEST(Cast, ManyVoxelsAcrossAgreesWithBruteForce) {
  int impacts = 0;
  for (int seed = 0; seed < 6; ++seed) {
    OracleWorld world(seed);
    std::vector<Query> queries(41);
    for (Query& query : queries) {
      const Shape shape = world.random_shape();
      const Point from = world.random_point(40);
      query.shape.half_extents = shape.half_extents * 9;
      query.shape.radius = shape.radius * 9;
      query.path = {from,
                    vector_cast<float>(world.random_point() - from) * (seed < 3 ? 1.0F : 0.3F)};
    }
    impacts += check_casts(world, queries);
  }
  EXPECT_GT(impacts, 60);
}

}  // namespace
}  // namespace talus::test
