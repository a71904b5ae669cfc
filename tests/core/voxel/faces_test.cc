// Regions, their ids and their faces.
#include "talus/core/voxel/internal/faces/faces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/tests/support/cells.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

/// A voxel's x, y and z, then a direction, a material, and the directions of the convex edges.
using test::for_each_cell;
using UnitFace = std::array<int, 6>;

Cell toward(int direction) {
  Cell step;
  step[direction / 2] = direction % 2 == 0 ? -1 : 1;
  return step;
}

std::vector<UnitFace> faces_voxel_by_voxel(const VoxelOctree& octree, const CellBox& box) {
  std::vector<UnitFace> faces;
  for_each_cell(box, [&](const Cell& cell) {
    if (!octree.is_solid_at(cell)) return;
    for (int direction = 0; direction < 6; ++direction) {
      if (octree.is_solid_at(cell + toward(direction))) continue;
      int convex = 0;
      for (int edge = 0; edge < 6; ++edge) {
        const Cell beside = cell + toward(edge);
        if (edge / 2 != direction / 2 && !octree.is_solid_at(beside) &&
            !octree.is_solid_at(beside + toward(direction))) {
          convex |= 1 << edge;
        }
      }
      faces.push_back({cell.x, cell.y, cell.z, direction, octree.material_at(cell), convex});
    }
  });
  std::ranges::sort(faces);
  return faces;
}

std::vector<UnitFace> extracted_faces(const VoxelOctree& octree, const CellBox& box) {
  std::vector<UnitFace> faces;
  internal::extract_faces(internal::occupancy_of(octree), box, [&](const internal::Face& face) {
    for_each_cell(face.voxels(), [&](const Cell& cell) {
      int convex = 0;
      for (int edge = 0; edge < 6; ++edge) {
        const bool on_edge = !face.voxels().contains(cell + toward(edge));
        if (on_edge && face.is_convex(static_cast<FaceDirection>(edge))) convex |= 1 << edge;
      }
      faces.push_back(
          {cell.x, cell.y, cell.z, static_cast<int>(face.direction()), face.material(), convex});
    });
    return true;
  });
  std::ranges::sort(faces);
  return faces;
}

std::vector<FaceInfo> faces_in(const VoxelOctree& octree, const RegionBounds& bounds) {
  std::vector<FaceInfo> faces;
  octree.visit_faces_in_region(bounds, [&](const FaceInfo& face) { faces.push_back(face); });
  return faces;
}

TEST(RegionId, HasALocalAabb) {
  EXPECT_EQ((RegionId{{2, 1, 3}, 3}.local_aabb()),
            (Aabb{{0.25, 0.125, 0.375}, {0.375, 0.25, 0.5}}));
}

TEST(RegionId, IsBoundsOfSizeOne) {
  EXPECT_EQ((RegionId{{1, 0, 2}, 2}.bounds()), (RegionBounds{{1, 0, 2}, 2, {1, 1, 1}}));
}

TEST(RegionsUnder, AreHalfOpen) {
  const std::vector<RegionId> four = {
      {{1, 2, 1}, 2}, {{2, 2, 1}, 2}, {{1, 2, 2}, 2}, {{2, 2, 2}, 2}};
  EXPECT_EQ(regions_under({{-10, 0, -10}, {10, 5, 10}}, 100, 2), four);
  EXPECT_EQ(regions_under({{-25, 0, -25}, {25, 25, 25}}, 100, 2), four);
  EXPECT_EQ(regions_under({{-10, 0, -10}, {10, 0, 10}}, 100, 2), four);
}

TEST(RegionsUnder, StopAtTheEdgeOfTheWorld) {
  EXPECT_EQ(regions_under({{-INFINITY, -1e300, -99}, {INFINITY, 1e300, 99}}, 100, 1).size(), 8U);
  EXPECT_TRUE(regions_under({{50, 0, 0}, {60, 1, 1}}, 100, 2).empty());
}

TEST(RegionsUnder, RefuseBadInput) {
  const Aabb world = {{-50, -50, -50}, {50, 50, 50}};
  EXPECT_THROW(regions_under({{NAN, 0, 0}, {1, 1, 1}}, 100, 2), Error);
  EXPECT_THROW(regions_under({{2, 0, 0}, {1, 1, 1}}, 100, 2), Error);
  EXPECT_THROW(regions_under(world, 0, 2), Error);
  EXPECT_THROW(regions_under(world, 100, 16), Error);
  EXPECT_THROW(regions_under(world, 100, 15), Error);
}

TEST(TerrainPartId, PacksARegionAndATriangle) {
  const TerrainPartId id({{5, 3, 7}, 4}, 42);
  EXPECT_EQ(id.bits(), 0x400050003000702AU);
  EXPECT_EQ(id.region(), (RegionId{{5, 3, 7}, 4}));
  EXPECT_EQ(id.triangle_idx(), 42);

  const RegionId last = {{32767, 32767, 32767}, kMaxRegionDepth};
  EXPECT_EQ(TerrainPartId(last, kMaxRegionTriangles - 1).region(), last);
}

TEST(TerrainPartId, NamesAFaceAndItsHalf) {
  const TerrainPartId id({}, 7);
  EXPECT_EQ(id.face_idx(), 3);
  EXPECT_EQ(id.triangle_in_face(), 1);
}

TEST(FaceInfo, ATopFaceLiesAtItsOwnHeight) {
  const FaceInfo face = {FaceDirection::kTop, 1, {0.25, 0.25, 0.25}, {0.25, 0.25}};
  for (const Triangle& triangle : face.triangles(100)) {
    for (const Point& vertex : triangle.vertices) EXPECT_EQ(vertex.y, -25);
    EXPECT_EQ(triangle.normal(), (Vec3{0, 1, 0}));
    EXPECT_EQ(triangle.aabb(), (Aabb{{-25, -25, -25}, {0, -25, 0}}));
  }
}

TEST(FaceInfo, ALeftFaceLiesAtItsOwnX) {
  const FaceInfo face = {FaceDirection::kLeft, 1, {0.5, 0.5, 0.5}, {0.125, 0.125}};
  for (const Triangle& triangle : face.triangles(64)) {
    for (const Point& vertex : triangle.vertices) EXPECT_EQ(vertex.x, 0);
  }
}

TEST(Faces, OfABoxAreSixAndLookOutward) {
  VoxelOctree octree({.depth = 5});
  octree.fill_box({{1, 2, 3}, {3, 5, 8}}, 7);
  const std::vector<FaceInfo> faces = faces_in(octree, {});
  ASSERT_EQ(faces.size(), 6U);
  for (const FaceInfo& face : faces) {
    const int axis = axis_of(face.direction);
    Aabb side = {{1, 2, 3}, {3, 5, 8}};
    side.min[axis] = side.max[axis] = (sign_of(face.direction) > 0 ? side.max : side.min)[axis];
    EXPECT_EQ(face.material, 7);
    for (const Triangle& triangle : face.triangles(32)) {
      EXPECT_EQ(triangle.normal(), vector_cast<float>(toward(static_cast<int>(face.direction))));
      EXPECT_EQ(triangle.aabb(), side);
    }
  }
}

TEST(Faces, CoverTheSurfaceOnceAndKnowTheirConvexEdges) {
  test::Random random(1);
  for (int world = 0; world < 40; ++world) {
    const int depth = world % 4 == 0 ? random.integer(1, 5) : 18;
    const Cell centre = world % 4 == 1 ? Cell{100000, -131060, 7} : Cell{};
    const VoxelOctree octree = test::rough_octree(random, depth, 16, 60, centre);
    const Cell corner = centre + Cell{random.integer(-24, -1), -24, random.integer(-24, -1)};
    const CellBox box = intersect({corner, corner + Cell{40, 48, 33}}, octree.world_cells());
    ASSERT_EQ(extracted_faces(octree, box), faces_voxel_by_voxel(octree, box)) << world;
  }
}

TEST(Faces, OfALargeUniformCubeFitAroundWhatTouchesIt) {
  test::Random random(2);
  for (int world = 0; world < 6; ++world) {
    VoxelOctree octree = test::rough_octree(random, 8, 45, 60, {32, 32, 32});
    const CellBox cube = {{0, 0, 0}, {64, 64, 64}};
    octree.fill_box(cube, 3);
    ASSERT_EQ(extracted_faces(octree, cube), faces_voxel_by_voxel(octree, cube)) << world;
  }
}

TEST(Faces, OfHalfTheLargestWorldAreSix) {
  VoxelOctree octree;
  octree.fill_box({octree.world_cells().min, {1 << 17, 0, 1 << 17}}, 1);
  EXPECT_EQ(faces_in(octree, {{0, 0, 0}, 1, {2, 1, 2}}).size(), 6U);
}

TEST(Faces, OfBoundsOutsideTheWorldAreRefused) {
  const VoxelOctree octree({.depth = 5});
  EXPECT_THROW(faces_in(octree, {{0, 0, 0}, 6}), Error);
  EXPECT_THROW(faces_in(octree, {{-1, 0, 0}, 2}), Error);
  EXPECT_THROW(faces_in(octree, {{3, 0, 0}, 2, {2, 1, 1}}), Error);
}

TEST(RegionCollisionData, HasTwoTrianglesAFace) {
  VoxelOctree octree({.depth = 5});
  octree.set({1, 1, 1}, 1);
  octree.set({5, 5, 5}, 2);
  const RegionId id = {{1, 1, 1}, 1};
  const RegionCollisionData region = RegionCollisionData::extract(octree, id, 64).value();
  EXPECT_EQ(region.id(), id);
  EXPECT_EQ(region.aabb(), (Aabb{{0, 0, 0}, {32, 32, 32}}));
  EXPECT_EQ(region.face_count(), 12);
  EXPECT_EQ(region.triangle_count(), 24);
  EXPECT_EQ(region.area(), 12U);
  EXPECT_EQ(region.triangle(15), region.face(7).triangles(64)[1]);
  EXPECT_EQ(region.triangle_aabb(15), region.triangle(15).aabb());
  for (const FaceInfo& face : faces_in(octree, id.bounds())) {
    int matches = 0;
    for (int index = 0; index < 12; ++index) matches += region.face(index) == face ? 1 : 0;
    EXPECT_EQ(matches, 1);
  }
}

TEST(RegionCollisionData, OfAirOrABuriedRegionHasNoFaces) {
  VoxelOctree octree({.depth = 7});
  octree.fill_box({{-1, -1, -1}, {17, 17, 17}}, 1);
  EXPECT_EQ(RegionCollisionData::extract(octree, {{0, 0, 0}, 3}, 128).value().face_count(), 0);
  EXPECT_EQ(RegionCollisionData::extract(octree, {{4, 4, 4}, 3}, 128).value().face_count(), 0);
  EXPECT_TRUE(octree.is_solid_at({8, 8, 8}));
}

TEST(RegionCollisionData, OfACheckerboardOverflowsAtSixteenAndFitsAtEight) {
  const VoxelOctree octree = test::checkerboard(5, 16);
  EXPECT_FALSE(RegionCollisionData::extract(octree, {{1, 1, 1}, 1}, 32));
  EXPECT_EQ(RegionCollisionData::extract(octree, {{2, 2, 2}, 2}, 32).value().triangle_count(),
            3072);
}

}  // namespace
}  // namespace talus
