// The face cache, its hierarchies, and activation.
#include "talus/core/voxel/collider.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/voxel/active_region_tracker.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

constexpr Aabb cube(double min, double max) { return {{min, min, min}, {max, max, max}}; }
constexpr Aabb kEverywhere = cube(-1e9, 1e9);

using Triangles = std::vector<std::pair<TerrainPartId, Triangle>>;

Triangles triangles_in(const VoxelTerrainCollider& terrain, const Aabb& box) {
  Triangles found;
  terrain.visit_triangles(
      box, [&](TerrainPartId id, const Triangle& triangle) { found.emplace_back(id, triangle); });
  return found;
}

double area_of(const Triangles& triangles) {
  double area = 0;
  for (const auto& [id, triangle] : triangles) {
    const Point size = triangle.aabb().max - triangle.aabb().min;
    area += (size.x * size.y + size.y * size.z + size.z * size.x) / 2;
  }
  return area;
}

std::set<std::uint64_t> regions_in(const BvhView& bvh) {
  std::set<std::uint64_t> regions;
  for (const std::uint64_t id : find_parts(bvh, kEverywhere)) {
    regions.insert(TerrainPartId(TerrainPartId(id).region(), 0).bits());
  }
  return regions;
}

std::vector<Triangle> parts_at(const VoxelTerrainCollider& terrain, TerrainPartId id) {
  std::vector<Triangle> parts;
  terrain.map_part_at(id, [&](const Triangle& triangle) { parts.push_back(triangle); });
  return parts;
}

/// World 1024 in regions of 128, with a floor through one layer of them.
VoxelTerrainCollider wide_floor(std::size_t cache_budget = 1 << 20) {
  VoxelOctree octree({.depth = 10});
  octree.fill_box({{-512, 0, -512}, {512, 4, 512}}, 1);
  return VoxelTerrainCollider(
      std::move(octree), {.world_size = 1024, .region_depth = 3, .cache_budget = cache_budget});
}

constexpr Aabb kOverFourRegions = {{-10, 0, -10}, {10, 5, 10}};
constexpr Aabb kOverAnotherRegion = {{300, 0, 300}, {310, 5, 310}};

/// Region (1,2,3) has one voxel, whose left side is covered from the next region.
VoxelTerrainCollider five_faces() {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 6}), {.world_size = 128, .region_depth = 2});
  terrain.fill_box({{-17, 4, 20}, {-15, 5, 21}}, 1);
  terrain.update_triangle_bvh({{-31, 1, 33}, {-1, 31, 63}});
  return terrain;
}

constexpr RegionId kFiveFaces = {{1, 2, 3}, 2};

TEST(Collider, StartsWithItsRegionsKnownAndNothingCached) {
  VoxelTerrainCollider terrain = wide_floor();
  EXPECT_EQ(find_parts(terrain.region_bvh(), kEverywhere).size(), 64U);
  EXPECT_EQ(find_parts(terrain.region_bvh(), cube(1, 2)),
            std::vector{TerrainPartId({{4, 4, 4}, 3}, 0).bits()});
  EXPECT_TRUE(terrain.bvh().nodes.empty());
  EXPECT_EQ(terrain.cache_stats().cached_regions, 0U);
}

TEST(Collider, CachesTheRegionsUnderABoxAndHoldsAllTheirTriangles) {
  VoxelTerrainCollider terrain = wide_floor();
  terrain.update_triangle_bvh(kOverFourRegions);
  EXPECT_EQ(terrain.cache_stats().cached_regions, 4U);
  std::vector<std::uint64_t> expected;
  for (const RegionId& id : regions_under(kOverFourRegions, 1024, 3)) {
    const RegionCollisionData* const region = terrain.cached_region(id);
    ASSERT_NE(region, nullptr);
    EXPECT_EQ(region->area(), 2U * 128 * 128);
    for (int i = 0; i < region->triangle_count(); ++i) {
      expected.push_back(TerrainPartId(id, i).bits());
    }
  }
  std::vector<std::uint64_t> found = find_parts(terrain.bvh(), kEverywhere);
  std::ranges::sort(expected);
  std::ranges::sort(found);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(terrain.cache_stats().active_triangles, expected.size());
}

TEST(Collider, BuildsOnlyMissingOrStaleRegions) {
  VoxelTerrainCollider terrain = wide_floor();
  terrain.update_triangle_bvh(kOverFourRegions);
  terrain.update_triangle_bvh(kOverFourRegions);
  EXPECT_EQ(terrain.cache_stats().regions_built, 4U);
  terrain.set({50, 3, 50}, kAir);
  EXPECT_EQ(regions_in(terrain.bvh()).size(), 3U);
  terrain.update_triangle_bvh(kOverFourRegions);
  EXPECT_EQ(terrain.cache_stats().regions_built, 5U);
  EXPECT_EQ(regions_in(terrain.bvh()).size(), 4U);
}

TEST(Collider, OldRegionsLeaveTheBvhAndStayCachedWithinTheBudget) {
  VoxelTerrainCollider terrain = wide_floor();
  terrain.update_triangle_bvh(kOverFourRegions);
  terrain.update_triangle_bvh(kOverAnotherRegion);
  EXPECT_EQ(regions_in(terrain.bvh()), std::set{TerrainPartId({{6, 4, 6}, 3}, 0).bits()});
  EXPECT_EQ(terrain.cache_stats().cached_regions, 5U);
}

TEST(Collider, PastItsBudgetTheCacheDropsTheLongestInactive) {
  VoxelTerrainCollider sample = wide_floor();
  sample.update_triangle_bvh(kOverAnotherRegion);
  VoxelTerrainCollider terrain = wide_floor(2 * sample.cache_stats().cached_bytes);
  terrain.update_triangle_bvh(kOverFourRegions);
  EXPECT_EQ(terrain.cache_stats().cached_regions, 4U) << "active regions are never dropped";
  terrain.update_triangle_bvh(cube(1, 2));
  terrain.update_triangle_bvh(kOverAnotherRegion);
  EXPECT_EQ(terrain.cache_stats().cached_regions, 2U);
  EXPECT_NE(terrain.cached_region({{4, 4, 4}, 3}), nullptr);
}

TEST(Collider, AModifiedRegionLeavesTheCacheAndRaisesTheVersion) {
  VoxelTerrainCollider terrain = five_faces();
  const std::uint64_t version = terrain.terrain_version();
  ASSERT_NE(terrain.cached_region(kFiveFaces), nullptr);
  terrain.on_terrain_modified(kFiveFaces);
  EXPECT_EQ(terrain.cached_region(kFiveFaces), nullptr);
  EXPECT_GT(terrain.terrain_version(), version);
  EXPECT_TRUE(find_parts(terrain.bvh(), kEverywhere).empty());
  EXPECT_THROW(terrain.on_terrain_modified({{4, 0, 0}, 2}), Error);
}

TEST(Collider, AnEditDropsTheNeighbourWhoseFacesChange) {
  VoxelTerrainCollider terrain = five_faces();
  const std::uint64_t version = terrain.terrain_version();
  const CellBox changed = terrain.fill_box({{-20, 0, 0}, {-16, 9, 30}}, kAir);
  EXPECT_TRUE(changed.contains({-17, 4, 20}));
  EXPECT_FALSE(changed.contains({-16, 4, 20}));
  EXPECT_EQ(terrain.cached_region(kFiveFaces), nullptr);
  EXPECT_GT(terrain.terrain_version(), version);
  EXPECT_EQ(terrain.exposed_area(), 6U);
}

TEST(Collider, AnEditThatChangesNothingDropsNothing) {
  VoxelTerrainCollider terrain = five_faces();
  const std::uint64_t version = terrain.terrain_version();
  terrain.set({-16, 4, 20}, 1);
  EXPECT_NE(terrain.cached_region(kFiveFaces), nullptr);
  EXPECT_EQ(terrain.terrain_version(), version);
}

TEST(Collider, ScatteredEditsLeaveWhatIsBetweenThemCached) {
  VoxelTerrainCollider terrain = wide_floor();
  terrain.update_triangle_bvh(kEverywhere);
  const VoxelEdit edits[] = {PointEdit{{-500, 3, -500}}, SphereEdit{{450, 3, 450}, 3}};
  terrain.apply(edits);
  EXPECT_EQ(terrain.cache_stats().cached_regions, 62U);
}

TEST(Collider, MapsAPartToItsTriangleInWorldSpace) {
  const VoxelTerrainCollider terrain = five_faces();
  const RegionCollisionData* const region = terrain.cached_region(kFiveFaces);
  ASSERT_NE(region, nullptr);
  EXPECT_EQ(region->face_count(), 5);
  ASSERT_EQ(parts_at(terrain, {kFiveFaces, 3}), std::vector{region->triangle(3)});
  for (const Point& vertex : region->triangle(3).vertices) {
    EXPECT_EQ((Point{std::abs(vertex.x + 31), std::abs(vertex.y - 9), std::abs(vertex.z - 41)}),
              (Point{1, 1, 1}));
  }
}

TEST(Collider, MapsNothingForAnUncachedRegionOrPastTheEnd) {
  const VoxelTerrainCollider terrain = five_faces();
  EXPECT_TRUE(parts_at(terrain, {{{0, 2, 3}, 2}, 0}).empty());
  EXPECT_TRUE(parts_at(terrain, {kFiveFaces, 10}).empty());
  EXPECT_TRUE(parts_at(terrain, TerrainPartId(~std::uint64_t{0})).empty());
}

TEST(Collider, IsAStaticCustomShapeAsLargeAsTheWorld) {
  const VoxelTerrainCollider terrain(VoxelOctree({.depth = 6}), {.world_size = 512});
  EXPECT_EQ(terrain.compute_local_aabb(), cube(-256, 256));
  EXPECT_EQ(terrain.compute_local_bounding_sphere().centre, Point{});
  EXPECT_GE(terrain.compute_local_bounding_sphere().radius, 256 * std::sqrt(3.0));
  EXPECT_EQ(terrain.shape_type(), ShapeType::kCustom);
  EXPECT_EQ(terrain.mass_properties().mass, 0);
  EXPECT_EQ(terrain.mass_properties().centre, Point{});
}

TEST(Collider, RefusesBadOptionsAndBoxes) {
  const VoxelOctree small({.depth = 4});
  EXPECT_THROW(VoxelTerrainCollider(small, {.world_size = -1}), Error);
  EXPECT_THROW(VoxelTerrainCollider(small, {.voxel_size = 0}), Error);
  EXPECT_THROW(VoxelTerrainCollider(small, {.voxel_size = 1, .world_size = 16}), Error);
  EXPECT_THROW(VoxelTerrainCollider(small, {.region_depth = 5}), Error);
  EXPECT_THROW(VoxelTerrainCollider(small, {.region_depth = -1}), Error);
  EXPECT_THROW(VoxelTerrainCollider(VoxelOctree(), {.region_depth = 16}), Error);
  VoxelTerrainCollider terrain(small);
  EXPECT_THROW(terrain.update_triangle_bvh(cube(1, 0)), Error);
  EXPECT_THROW(triangles_in(terrain, cube(0, NAN)), Error);
  EXPECT_THROW(terrain.activate_around({}, -1), Error);
}

TEST(Collider, HalfTheLargestWorldIsFourRegions) {
  VoxelTerrainCollider terrain((VoxelOctree()));
  terrain.fill_box({terrain.octree().world_cells().min, {1 << 17, 0, 1 << 17}}, 1);
  EXPECT_EQ(find_parts(terrain.region_bvh(), kEverywhere).size(), 4U);
  EXPECT_EQ(triangles_in(terrain, {{5, 0, 5}, {40, 1, 40}}).size(), 2U);
  terrain.update_triangle_bvh(kEverywhere);
  EXPECT_EQ(terrain.cache_stats().cached_regions, 4U);
  EXPECT_EQ(terrain.exposed_area(), std::uint64_t{1} << 38);

  terrain.set({1000, -1, 1000}, kAir);
  terrain.set({-1000, 0, 1000}, 1);
  terrain.update_triangle_bvh(kEverywhere);
  EXPECT_EQ(terrain.exposed_area(), (std::uint64_t{1} << 38) + 8);
  EXPECT_EQ(area_of(triangles_in(terrain, kEverywhere)), 0x1p38 + 8);
}

TEST(Collider, SplitsACheckerboardAndLosesNoFace) {
  for (const int region_depth : {0, 14, 15}) {
    VoxelTerrainCollider terrain(test::checkerboard(18, 16), {.region_depth = region_depth});
    const Triangles cold = triangles_in(terrain, kEverywhere);
    EXPECT_EQ(cold.size(), 24576U);
    terrain.update_triangle_bvh(kEverywhere);
    EXPECT_EQ(regions_in(terrain.bvh()).size(), 8U);
    EXPECT_EQ(terrain.cache_stats().active_triangles, 24576U);
    EXPECT_EQ(terrain.exposed_area(), 12288U);
    EXPECT_TRUE(triangles_in(terrain, kEverywhere) == cold);
  }
}

TEST(Collider, SplitsAUniformRegionUnderRubbleAndJoinsItAgain) {
  VoxelTerrainCollider terrain(test::checkerboard(8, 64), {.region_depth = 3});
  terrain.fill_box({{0, 1, 0}, {64, 64, 64}}, kAir);
  terrain.fill_box({{0, -64, 0}, {64, 0, 64}}, 1);
  const auto expect_as_fresh = [&] {
    const VoxelTerrainCollider fresh(terrain.octree(), {.region_depth = 3});
    const Aabb box = {{10, -1, 10}, {50, 0, 50}};
    EXPECT_TRUE(triangles_in(terrain, box) == triangles_in(fresh, box));
  };
  terrain.update_triangle_bvh(kEverywhere);
  EXPECT_EQ(terrain.cached_region({{2, 1, 2}, 2}), nullptr);
  expect_as_fresh();
  terrain.fill_box({{40, 0, 0}, {64, 1, 64}}, kAir);
  expect_as_fresh();
  terrain.update_triangle_bvh(kEverywhere);
  EXPECT_NE(terrain.cached_region({{2, 1, 2}, 2}), nullptr);
  expect_as_fresh();
}

TEST(Collider, ACubeThatBecomesUniformReplacesItsCachedRegions) {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 8}));
  terrain.fill_box({{0, 0, 0}, {64, 64, 64}}, 1);
  terrain.set({1, 1, 1}, 2);
  terrain.update_triangle_bvh(kEverywhere);
  terrain.set({1, 1, 1}, 1);
  EXPECT_EQ(triangles_in(terrain, cube(0, 60)).size(), 6U);
}

TEST(Collider, TrianglesDoNotDependOnTheCacheAtAnyRegionDepth) {
  test::Random random(3);
  for (int region_depth = 0; region_depth <= 6; ++region_depth) {
    const ColliderOptions options = {.region_depth = region_depth, .cache_budget = 200'000};
    VoxelTerrainCollider terrain(test::rough_octree(random, 6, 20, 150), options);
    for (int round = 0; round < 25; ++round) {
      const Point centre = test::random_point(random, 20);
      const Point reach = Point{1, 1, 1} * random.real(0, 14);
      terrain.update_triangle_bvh({centre - reach, centre + reach});
      const VoxelEdit edits[] = {test::rough_edit(random, 20), test::rough_edit(random, 20)};
      terrain.apply(edits);

      const VoxelTerrainCollider fresh(terrain.octree(), options);
      const Aabb box = {centre - reach, centre + reach};
      ASSERT_TRUE(triangles_in(terrain, box) == triangles_in(fresh, box)) << region_depth;
    }
    double area = 0;
    terrain.octree().visit_faces_in_region(
        {}, [&](const FaceInfo& face) { area += face.size[0] * face.size[1] * 64 * 64; });
    EXPECT_EQ(static_cast<double>(terrain.exposed_area()), area);
    EXPECT_EQ(area_of(triangles_in(terrain, kEverywhere)), area);
  }
}

TEST(Collider, ABoxThatOnlyTouchesAFloorFindsItWithTenthVoxels) {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 8}), {.world_size = 25.6});
  terrain.fill_box({{0, 0, 0}, {8, 48, 8}}, 1);
  const Aabb touching = {{0.2, 4.8, 0.2}, {0.3, 5, 0.3}};
  EXPECT_EQ(triangles_in(terrain, touching).size(), 2U);
  EXPECT_TRUE(triangles_in(terrain, {{0.2, 4.801, 0.2}, {0.3, 5, 0.3}}).empty());
  terrain.update_triangle_bvh(kEverywhere);
  EXPECT_EQ(find_parts(terrain.bvh(), touching).size(), 2U);
}

TEST(ActivateAround, BodiesAtOppositeCornersCacheOnlyTheirSurroundings) {
  VoxelTerrainCollider terrain = wide_floor();
  const Aabb bodies[] = {{{-500, 4, -500}, {-499, 6, -499}}, {{499, 4, 499}, {500, 6, 500}}};
  EXPECT_TRUE(terrain.activate_around(bodies, 5));
  EXPECT_EQ(terrain.cache_stats().cached_regions, 2U);
  EXPECT_EQ(regions_in(terrain.bvh()).size(), 2U);
}

TEST(ActivateAround, DoesNothingUntilABodyLeavesOrAnEditReachesIt) {
  VoxelTerrainCollider terrain = wide_floor();
  const auto move_to = [&](double x) {
    const Aabb bodies[] = {{{x, 4, 50}, {x + 1, 6, 51}}, cube(NAN, NAN)};
    return terrain.activate_around(bodies, 5);
  };
  EXPECT_TRUE(move_to(125));
  EXPECT_FALSE(move_to(130));
  EXPECT_FALSE(move_to(125));
  EXPECT_TRUE(move_to(300));
  EXPECT_EQ(regions_in(terrain.bvh()).size(), 1U);
  terrain.set({300, 3, 50}, kAir);
  EXPECT_TRUE(move_to(300));
}

TEST(ActiveRegionTracker, FirstReturnsABoxWithTheMargin) {
  ActiveRegionTracker tracker(5);
  const Aabb bodies[] = {cube(0, 3), cube(8, 10), cube(NAN, NAN)};
  EXPECT_EQ(tracker.update({}), std::nullopt);
  EXPECT_EQ(tracker.update(bodies), cube(-5, 15));
  EXPECT_THROW(ActiveRegionTracker(-1), Error);
}

TEST(ActiveRegionTracker, ReturnsANewBoxOnlyWhenBodiesLeaveTheStoredOne) {
  ActiveRegionTracker tracker(5);
  const auto update = [&](const Aabb& body) { return tracker.update({&body, 1}); };
  ASSERT_EQ(update(cube(5, 15)), cube(0, 20));
  EXPECT_EQ(update(cube(2, 12)), std::nullopt);
  EXPECT_EQ(update(cube(15, 30)), cube(10, 35));
  EXPECT_EQ(tracker.stored_box(), cube(10, 35));
  tracker.reset();
  EXPECT_EQ(update(cube(15, 30)), cube(10, 35));
}

}  // namespace
}  // namespace talus
