// Voxelized meshes, against clipping and solid angles.
#include <algorithm>
#include <vector>

#include <gmock/gmock.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/voxel/queries.h"
#include "talus/parallel/voxel/voxelize.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/meshes.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr CellBox kAround = {{-48, -48, -48}, {48, 48, 48}};

double dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
double length(const Point& v) { return std::sqrt(dot(v, v)); }
Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

VoxelTerrainCollider voxelized(const Geometry& geometry,
                               const ColliderOptions& options = {.voxel_size = 1}) {
  VoxelTerrainCollider terrain(VoxelOctree(), fit_frame(geometry, options));
  parallel::voxelize(terrain, geometry);
  return terrain;
}

/// Whether any of a polygon is left when it is clipped to a cell that is grown by `margin`.
bool reaches(std::vector<Point> polygon, const Cell& cell, double margin) {
  for (int side = 0; side < 6 && !polygon.empty(); ++side) {
    const auto inside = [&](const Point& point) {
      const double along = point[side / 2] - cell[side / 2];
      return margin + (side % 2 == 0 ? along : 1 - along);
    };
    std::vector<Point> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Point& from = polygon[i];
      const Point& to = polygon[(i + 1) % polygon.size()];
      if (inside(from) >= 0) kept.push_back(from);
      if ((inside(from) >= 0) != (inside(to) >= 0))
        kept.push_back(from + (to - from) * (inside(from) / (inside(from) - inside(to))));
    }
    polygon = kept;
  }
  return !polygon.empty();
}

/// The sum of the triangles' solid angles, over a whole sphere's.
double winding_number(const Mesh& mesh, const Point& point) {
  double angle = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Point a = mesh.vertices[i] - point;
    const Point b = mesh.vertices[j] - point;
    const Point c = mesh.vertices[k] - point;
    angle +=
        std::atan2(dot(a, cross(b, c)), length(a) * length(b) * length(c) + dot(a, b) * length(c) +
                                            dot(b, c) * length(a) + dot(c, a) * length(b));
  }
  return angle / (2 * std::numbers::pi);
}

/// On a grid of that step, where planes and edges keep meeting those of the voxels.
Point snapped(const Point& point, double step) {
  return Point{std::round(point.x / step), std::round(point.y / step), std::round(point.z / step)} *
         step;
}

Mesh rough_ball(Random& random, const Point& centre, double radius, double step) {
  Mesh mesh;
  mesh.add_ball(centre, random.integer(4, 7),
                [&](const Point&) { return radius * random.real(0.7, 1); });
  for (Point& vertex : mesh.vertices) vertex = snapped(vertex, step);
  return mesh;
}

TEST(Surface, HasJustTheVoxelsThatATrianglePassesThrough) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const double step = std::array{1.0, 0.5, 0x1p-10}[trial % 3];
    const Point centre = snapped(random_point(random, trial % 2 == 0 ? 3 : 130'000), 32);
    Mesh mesh;
    const auto vertex = [&] {
      return centre + snapped(random_point(random, trial % 10 == 0 ? 14 : 4), step);
    };
    mesh.add_triangle(vertex(), vertex(), vertex());
    if (trial % 11 == 0) mesh.vertices[2] = mesh.vertices[1];
    const VoxelTerrainCollider terrain = voxelized(mesh.surface());
    const Aabb bounds = Triangle{{mesh.vertices[0], mesh.vertices[1], mesh.vertices[2]}}.aabb();
    const Point size = bounds.max - bounds.min;
    if (size.x * size.y * size.z == 0) continue;  // Another test has those that lie on a boundary.
    std::uint64_t count = 0;
    for_each_cell(
        {vector_cast<int>(bounds.min) - Cell{1, 1, 1},
         vector_cast<int>(bounds.max) + Cell{1, 1, 1}},
        [&](const Cell& cell) {
          count += terrain.octree().is_solid_at(cell);
          ASSERT_EQ(terrain.octree().is_solid_at(cell), reaches(mesh.vertices, cell, -1e-8))
              << trial;
        });
    ASSERT_EQ(terrain.octree().solid_count(), count);
  }
}

TEST(Surface, ASliverAcrossTheWholeWorldIsUnbroken) {
  Mesh mesh;
  mesh.add_triangle({-130'000.3, -129'000.1, -128'000.6}, {130'000.2, 120'000.7, 129'999.5},
                    {130'000.2, 120'001, 129'999.9});
  const VoxelTerrainCollider terrain = voxelized(mesh.surface());
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    const Point point =
        mesh.vertices[0] +
        ((mesh.vertices[1] + mesh.vertices[2]) * 0.5 - mesh.vertices[0]) * random.real(0.1, 1);
    ASSERT_TRUE(
        terrain.octree().is_solid_at(vector_cast<int>(snapped(point - Point{0.5, 0.5, 0.5}, 1))));
  }
}

TEST(Surface, ABoxOnTheBoundariesOfVoxelsKeepsItsSize) {
  // As floats, in voxels of 0.1, none of these is a whole number.
  Mesh mesh;
  mesh.add_box(
      {vector_cast<double>(Vec3{-0.3F, 0.7F, 1.1F}), vector_cast<double>(Vec3{0.9F, 3.2F, 6.4F})});
  mesh.add_triangle(mesh.vertices[0], mesh.vertices[1], mesh.vertices[1]);
  for (const bool solid : {false, true}) {
    const VoxelTerrainCollider terrain =
        voxelized(solid ? mesh.solid() : mesh.surface(), {.voxel_size = 0.1});
    EXPECT_EQ(terrain.octree().solid_bounds(), (CellBox{{-3, 7, 11}, {9, 32, 64}}));
    EXPECT_EQ(terrain.octree().solid_count(), 12 * 25 * 53 - (solid ? 0 : 10 * 23 * 51));
  }
}

TEST(Surface, NoRayOrBodyLeaksThrough) {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const double size = std::array{1.0, 0.1, 0.05}[trial % 3];
    const Point centre = trial % 2 == 0 ? Point{} : Point{476'800, 4'206'250, 90};
    Mesh mesh = rough_ball(random, centre, size * random.real(14, 45),
                           size * std::array{4.0, 1.0, 0.5, 1e-6}[trial % 4]);
    if (trial % 5 == 0) {
      // A room, whose walls face in, so that their voxels meet only at edges.
      mesh = {};
      mesh.add_box({centre + Point{9, 5, 32} * size, centre - Point{6, 32, 7} * size});
    }
    const VoxelTerrainCollider terrain = voxelized(
        mesh.surface(), {.voxel_size = size, .up = trial % 7 < 3 ? UpAxis::kZ : UpAxis::kY});
    for (int i = 0; i < 300; ++i) {
      // Half are aimed at a vertex or along an edge, where a crack would be.
      const auto& corners = mesh.triangles[random.integer(0, std::ssize(mesh.triangles) - 1)];
      const Point edge =
          mesh.vertices[corners[0]] + (mesh.vertices[corners[1]] - mesh.vertices[corners[0]]) *
                                          (i % 4 == 0 ? 0 : random.real(0, 1));
      const Point way = i % 2 == 0 ? edge - centre : random_point(random, 1);
      const Vec3 motion = vector_cast<float>(way * (128 * size / length(way)));
      const std::optional<Hit> hit = cast_ray(terrain, {centre, motion});
      ASSERT_TRUE(hit && !hit->inside) << trial << " " << i;
    }
    const auto small = static_cast<float>(size * random.real(0.001, 0.6));
    for (const Shape shape :
         {Shape(Box{{small, small, small}}), Shape(Sphere{small}), Shape(Capsule{small, small})}) {
      Point at = centre;
      for (int i = 0; i < 60; ++i) {
        const Vec3 motion = vector_cast<float>(random_point(random, size * (i % 2 == 0 ? 5 : 200)));
        at = move_shape(terrain, shape, {at, motion}, {.step_height = static_cast<float>(2 * size)})
                 .position;
        ASSERT_GT(std::abs(winding_number(mesh, at)), 0.5) << trial << " " << i;
      }
    }
  }
}

TEST(Solid, HasJustTheVoxelsWhoseCentresAreInside) {
  Random random(4);
  for (int trial = 0; trial < 24; ++trial) {
    // Two parts that overlap. Vertices and edges pass through the columns of centres.
    const double step = trial % 2 == 0 ? 0.5 : 0x1p-10;
    Mesh mesh = rough_ball(random, random_point(random, 30), trial % 3 == 0 ? 110 : 20, step);
    mesh.add_box({snapped(random_point(random, 9), 1) - Point{10, 10, 10}, {32, 64, 0}});
    if (trial % 4 == 1) {
      for (std::size_t i = 0; i < mesh.triangles.size(); ++i) mesh.materials.push_back(1 + i % 3);
    }
    const VoxelTerrainCollider terrain =
        voxelized(mesh.solid(), {.voxel_size = 1, .up = trial % 8 < 4 ? UpAxis::kZ : UpAxis::kY});
    EXPECT_EQ(find_tree_fault(terrain.octree()), "");
    for (int i = 0; i < 1500; ++i) {
      const Cell cell = vector_cast<int>(random_point(random, i % 2 == 0 ? 45 : 130));
      // A centre on the surface counts as a little toward the positive end of each axis.
      const Point nudge =
          terrain.up() == UpAxis::kY ? Point{1e-7, 1e-5, 1e-9} : Point{1e-7, 1e-9, 1e-5};
      const double winding =
          winding_number(mesh, vector_cast<double>(cell) + Point{0.5, 0.5, 0.5} + nudge);
      ASSERT_EQ(terrain.octree().is_solid_at(cell), std::abs(winding) > 0.5) << trial << " " << i;
    }
  }
}

TEST(Solid, KeepsACavityWhicheverWayTheTrianglesFace) {
  Mesh mesh;
  mesh.add_box({{0, 0, 0}, {100, 100, 100}});
  mesh.add_box({{90, 90, 90}, {10, 10, 10}});
  for (int flips = 0; flips < 2; ++flips) {
    EXPECT_EQ(voxelized(mesh.solid()).octree().solid_count(), 1'000'000 - 512'000);
    std::swap(mesh.triangles[6][0], mesh.triangles[6][1]);
  }
}

TEST(Solid, TakesEachSidesMaterialAtItsSurface) {
  Mesh mesh;
  mesh.add_box({{-0.3, -0.3, -0.3}, {96.3, 96.3, 96.3}});
  for (int i = 0; i < 12; ++i) mesh.materials.push_back(1 + i / 2);
  const VoxelTerrainCollider terrain = voxelized(mesh.solid());
  for (int side = 0; side < 6; ++side) {
    Cell cell = {40, 40, 40};
    cell[side / 2] = side % 2 * 95;
    EXPECT_EQ(terrain.octree().material_at(cell), 1 + side);
  }
  EXPECT_EQ(terrain.octree().material_at({48, 48, 48}), 4);  // That of the top.
}

TEST(Solid, CostsItsSurfaceAndNotItsVolume) {
  const auto bytes = [](double radius) {
    Mesh mesh;
    mesh.add_ball({}, 40, [&](const Point&) { return radius; });
    const VoxelTerrainCollider terrain = voxelized(mesh.solid());
    EXPECT_NEAR(terrain.octree().solid_count() / std::pow(radius, 3), 4.18, 0.02);
    return static_cast<double>(terrain.memory_bytes());
  };
  EXPECT_LT(bytes(600) / bytes(150), 20);
}

TEST(Voxelize, AddsToAndCarvesAnyWorldAlikeOnAnyThreads) {
  Random random(5);
  const VoxelOctree ground = rough_octree(random, 10, 30, 200);
  Mesh added = rough_ball(random, {5, 5, 5}, 40, 1e-3);
  for (std::size_t i = 0; i < added.triangles.size(); ++i) added.materials.push_back(20 + i % 5);
  const Mesh carved = rough_ball(random, {-9, 0, 3}, 30, 1e-3);
  std::vector<Material> wanted = voxels_in(ground, kAround);
  const std::vector<Material> shell = voxels_in(voxelized(added.surface()).octree(), kAround);
  const std::vector<Material> hole = voxels_in(voxelized(carved.solid()).octree(), kAround);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    wanted[i] = hole[i] != kAir ? kAir : shell[i] != kAir ? shell[i] : wanted[i];

  VoxelTerrainCollider whole(ground);
  whole.update_triangle_bvh({{-48, -48, -48}, {48, 48, 48}});
  voxelize(whole, added.surface());
  voxelize(whole, carved.solid(kAir));
  EXPECT_EQ(voxels_in(whole.octree(), kAround), wanted);
  EXPECT_EQ(whole.exposed_area(), VoxelTerrainCollider(whole.octree()).exposed_area());

  VoxelTerrainCollider streamed(stream_of(ground, kAround, 0),
                                {.depth = 10, .non_solid_materials = {kRoughWater}});
  tbb::task_arena(4).execute([&] {
    parallel::voxelize(streamed, added.surface());
    parallel::voxelize(streamed, carved.solid(kAir));
  });
  streamed.preload(kAround);
  EXPECT_EQ(voxels_in(streamed.octree(), kAround), wanted);
}

TEST(Voxelize, ACutterMayPassTheEdgeOfTheWorld) {
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 4}));
  terrain.fill_box(terrain.octree().world_cells(), 1);
  Mesh mesh;
  mesh.add_box({{-100, -100, -100}, {100, 100, 2}});
  EXPECT_THAT(error_of([&] { voxelize(terrain, mesh.solid()); }), HasSubstr("does not fit"));
  const Point far[] = {{0, 9, 0}};
  EXPECT_THAT(error_of([&] { voxelize(terrain, PointCloud{far}); }),
              HasSubstr("outside the world"));
  voxelize(terrain, mesh.solid(kAir));
  EXPECT_EQ(terrain.octree().solid_count(), 16 * 16 * 6);
}

TEST(Voxelize, RefusesBrokenMeshesAndChangesNothing) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  const auto refusal = [&](const auto& spoil) {
    Mesh mesh;
    mesh.add_box({{0, 0, 0}, {4, 4, 4}});
    spoil(mesh);
    return error_of([&] { voxelize(terrain, mesh.solid()); });
  };
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.triangles.pop_back(); }),
              AllOf(HasSubstr("not closed"), HasSubstr(", 4) to (")));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.vertices[7].y = NAN; }), HasSubstr("vertex 7"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.triangles[0][0] = 36; }), HasSubstr("vertex 36"));
  EXPECT_THAT(refusal([](Mesh& mesh) { mesh.materials = {1, 2}; }), HasSubstr("materials"));
  EXPECT_EQ(terrain.terrain_version(), 0);
}

TEST(FitFrame, ChoosesASizeAndAnOriginOrNamesASizeThatFits) {
  Mesh mesh;
  mesh.add_box({{0, 0, 0}, {256, 64, 64}});
  EXPECT_EQ(fit_frame(mesh.surface()).voxel_size, 0.5);
  EXPECT_EQ(fit_frame(mesh.surface()).origin, Point{});
  const auto refusal = [&](double size, const OctreeOptions& voxels) {
    return error_of([&] { fit_frame(mesh.surface(), {.voxel_size = size}, voxels); });
  };
  EXPECT_THAT(refusal(0.1, {.depth = 8}),
              AllOf(HasSubstr("256 voxels an edge"), HasSubstr("size of 2 would")));
  EXPECT_THAT(refusal(0.002, {}), AllOf(HasSubstr("MiB"), HasSubstr("size of 0.05 would")));

  for (Point& vertex : mesh.vertices) vertex = vertex + Point{476'800, 4'206'250, 0};
  EXPECT_EQ(fit_frame(mesh.surface(), {.voxel_size = 0.1}).origin, (Point{476'900, 4'206'300, 0}));
  EXPECT_EQ(fit_frame(mesh.surface(), {.voxel_size = 1}, {.depth = 9}).origin,
            (Point{476'928, 4'206'282, 32}));
}

}  // namespace
}  // namespace talus::test
