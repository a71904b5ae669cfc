// A world with Z up, or with a far origin, answers as the same voxels do in the default frame.
#include <limits>
#include <span>
#include <vector>

#include <gmock/gmock.h>

#include "talus/core/voxel/contacts.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"

namespace talus::test {
namespace {

constexpr CellBox kContent = {{-40, -40, -40}, {40, 40, 40}};
constexpr Point kSurveyed = {476'800.37, 4'206'250.11, -63.3};
constexpr MoveOptions kWalking = {
    .step_height = 1.2F, .snap_distance = 1.2F, .max_climb = 1, .side_step = 0.3F};

template <class T>
Vector3<T> swapped(const Vector3<T>& v) {
  return {v.x, v.z, v.y};
}

VoxelOctree rough(bool swap_axes = false) {
  Random random(18);
  const VoxelOctree voxels = rough_octree(random, 12, 20, 160);
  VoxelOctree copy({.depth = 12, .non_solid_materials = {kRoughWater}});
  for_each_cell(kContent, [&](const Cell& cell) {
    if (const Material material = voxels.material_at(cell); material != kAir)
      copy.set(swap_axes ? swapped(cell) : cell, material);
  });
  return copy;
}

/// Shapes of every kind, in the sizes that each probe serves.
std::vector<Query> random_queries(double unit = 1) {
  Random random(7);
  std::vector<Query> queries;
  for (int i = 0; i < 3000; ++i) {
    const auto size = [&] {
      return static_cast<float>(unit * random.real(0.2, i % 5 == 0 ? 7 : 1));
    };
    const Shape shapes[] = {Box{{size(), size(), size()}}, Sphere{size()}, Capsule{size(), size()}};
    const Point motion = random_point(random, i % 7 == 0 ? 40 : 3) - Point{0, 1, 0};
    queries.push_back(
        {shapes[i % 3], {random_point(random, 24) * unit, vector_cast<float>(motion * unit)}});
  }
  return queries;
}

std::vector<Query> with_z_up(std::vector<Query> queries) {
  for (auto& [shape, path] : queries) {
    if (shape.radius == 0) shape.half_extents = swapped(shape.half_extents);
    path = {swapped(path.from), swapped(path.motion)};
  }
  return queries;
}

TEST(ZUp, CastsAreThoseOfYUpWithTwoAxesSwapped) {
  const std::vector<Query> queries = random_queries();
  const auto wanted = casts(VoxelTerrainCollider(rough()), queries);
  const auto found =
      casts(VoxelTerrainCollider(rough(true), {.up = UpAxis::kZ}), with_z_up(queries));
  int hits = 0;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    ASSERT_EQ(found[i].has_value(), wanted[i].has_value()) << queries[i];
    if (!wanted[i]) continue;
    ASSERT_EQ(found[i]->inside, wanted[i]->inside) << queries[i];
    if (wanted[i]->inside) continue;
    const Hit& hit = *found[i];
    ASSERT_EQ((Hit{hit.t, false, swapped(hit.point), swapped(hit.normal), swapped(hit.cell),
                   hit.material}),
              *wanted[i])
        << queries[i];
    ++hits;
  }
  EXPECT_GT(hits, 300);
}

TEST(ZUp, BodiesWalkAsWithYUpWithTwoAxesSwapped) {
  VoxelTerrainCollider y_up(rough());
  VoxelTerrainCollider z_up(rough(true), {.up = UpAxis::kZ});
  const auto bodies_of = [](const std::vector<Query>& queries) {
    std::vector<VoxelBody> bodies;
    for (const auto& [shape, path] : std::span(queries).first(600))
      bodies.push_back({shape, path.from, path.motion});
    return bodies;
  };
  std::vector<VoxelBody> wanted = bodies_of(random_queries());
  std::vector<VoxelBody> found = bodies_of(with_z_up(random_queries()));
  int grounded = 0;
  for (int round = 0; round < 12; ++round) {
    // Both have the default gravity.
    const StepOptions options = {.dt = 0.15F, .move = round % 2 == 0 ? kWalking : MoveOptions()};
    steps(y_up, wanted, options);
    steps(z_up, found, options);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      ASSERT_EQ(swapped(found[i].position), wanted[i].position) << i << " in round " << round;
      ASSERT_EQ(swapped(found[i].velocity), wanted[i].velocity);
      ASSERT_EQ(found[i].flags, wanted[i].flags);
      ASSERT_EQ(found[i].ground_material, wanted[i].ground_material);
      grounded += has(found[i].flags, MoveFlags::kGrounded);
    }
  }
  EXPECT_GT(grounded, 500);
}

TEST(ZUp, SurfacesAndContactsAreInTheHostsAxes) {
  VoxelOctree octree;
  octree.fill_box({{-9, -9, -9}, {9, 9, 0}}, 1);
  octree.fill_box({{-9, 4, 0}, {9, 5, 5}}, 2);
  const VoxelTerrainCollider terrain(std::move(octree), {.up = UpAxis::kZ});
  const Capsule person = {0.25F, 0.5F};
  MoveSurfaces met;
  const MoveResult moved = move_shape(terrain, person, {{0.5, 3.5, 1}, {0, 1, -1}}, {}, met);
  EXPECT_TRUE(near(moved.position, {0.5, 3.75, 0.75}));
  EXPECT_EQ(met, (MoveSurfaces{{0, 3, -1}, {0, 0, 1}, {0, 4, 0}, {0, -1, 0}}));

  const std::vector<Contact> contacts = find_contacts(terrain, person, {0.5, 0.5, 0.5});
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_EQ(contacts[0].normal, (Vec3{0, 0, 1}));
  EXPECT_EQ(contacts[0].depth, 0.25F);
  // Of two ways out that are as short, up wins.
  EXPECT_EQ(find_contacts(terrain, Sphere{0.25F}, {0.5, 6, -3})[0].normal, (Vec3{0, 0, 1}));
}

TEST(Origin, QueriesFarAwayGiveTheAnswersOfThoseNearZero) {
  const VoxelTerrainCollider home(rough(), {.voxel_size = 0.05});
  const VoxelTerrainCollider far(rough(), {.voxel_size = 0.05, .origin = kSurveyed});
  const std::vector<Query> queries = random_queries(0.05);
  std::vector<Query> shifted = queries;
  for (Query& query : shifted) query.path.from = query.path.from + kSurveyed;
  for (const auto ask : {&rays, &casts}) {
    const auto wanted = ask(home, queries);
    const auto found = ask(far, shifted);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      ASSERT_EQ(found[i].has_value(), wanted[i].has_value()) << queries[i];
      if (!wanted[i] || wanted[i]->inside) continue;
      ASSERT_NEAR(found[i]->t, wanted[i]->t, 1e-5) << queries[i];
      // A capsule's side touches several cells at once, and the last bit chooses among them.
      if (found[i]->cell != wanted[i]->cell && ask == &casts) continue;
      ASSERT_TRUE(near(found[i]->point - kSurveyed, wanted[i]->point)) << queries[i];
    }
  }
  const auto wanted = moves(home, queries, {});
  const auto found = moves(far, shifted, {});
  for (std::size_t i = 0; i < queries.size(); ++i) {
    ASSERT_TRUE(near(found[i].position - kSurveyed, wanted[i].position)) << queries[i];
  }
}

TEST(Origin, ARayLeavesTheSurfaceThatAnotherHasHit) {
  for (const double size : {0.005, 0.05, 0.25, 1.0}) {
    const VoxelTerrainCollider terrain(rough(), {.voxel_size = size, .origin = kSurveyed});
    for (const Query& query : random_queries(size)) {
      const MaybeHit hit = cast_ray(terrain, {query.path.from + kSurveyed, query.path.motion});
      if (!hit || hit->inside) continue;
      const Vec3 out = hit->normal * static_cast<float>(size / 2);
      ASSERT_FALSE(cast_ray(terrain, {hit->point, out})) << size << query;
      ASSERT_TRUE(hits_at(cast_ray(terrain, {hit->point, -out}), 0, hit->normal)) << size << query;
    }
  }
}

TEST(Origin, AMissLeavesItsPointZero) {
  const VoxelTerrainCollider terrain(rough(), {.origin = kSurveyed});
  const QueryColumns columns(random_queries());
  Hits hits(columns.from.size());
  simd::cast_rays(terrain, columns.paths(), hits);
  EXPECT_THAT(hits.point.y, ::testing::Each(0));
  simd::cast_shapes(terrain, columns.shapes(), columns.paths(), hits);
  EXPECT_THAT(hits.point.y, ::testing::Each(0));
}

TEST(Origin, EditsTrianglesAndBoundsAreInTheHostsFrame) {
  const Point origin = {4096, -1024, 64};
  VoxelTerrainCollider terrain(VoxelOctree({.depth = 8}), {.voxel_size = 0.5, .origin = origin});
  const Aabb voxel = {origin + Point{1, 1, 1}, origin + Point{1.5, 1.5, 1.5}};
  EXPECT_EQ(terrain.fill_sphere((voxel.min + voxel.max) * 0.5, 0.2, 1),
            (CellBox{{2, 2, 2}, {3, 3, 3}}));
  EXPECT_EQ(terrain.compute_local_aabb().min, (origin - Point{64, 64, 64}));
  EXPECT_EQ(terrain.compute_local_bounding_sphere().centre, origin);
  EXPECT_EQ(find_contacts(terrain, Sphere{0.25F}, origin + Point{1.25, 1.625, 1.25})[0].point,
            (origin + Point{1.25, 1.5, 1.25}));

  terrain.update_triangle_bvh(voxel);
  EXPECT_EQ(find_parts(terrain.bvh(), voxel).size(), 12U);
  EXPECT_EQ(find_parts(terrain.region_bvh(), voxel).size(), 1U);
  int triangles = 0;
  terrain.visit_triangles(voxel, [&](TerrainPartId id, const Triangle& triangle) {
    for (const Point& vertex : triangle.vertices)
      EXPECT_TRUE(near(vertex, (voxel.min + voxel.max) * 0.5, 0.44));
    terrain.map_part_at(id, [&](const Triangle& cached) { triangles += cached == triangle; });
    EXPECT_EQ(terrain.cached_region(id.region())->aabb().min, origin);
  });
  EXPECT_EQ(triangles, 12);
}

TEST(Frame, AStreamedWorldLoadsWhatItsQueriesNeed) {
  const ColliderOptions frame = {.up = UpAxis::kZ, .origin = kSurveyed};
  const VoxelTerrainCollider whole(rough(), frame);
  VoxelTerrainCollider streamed(stream_of(whole.octree(), kContent, 0),
                                {.depth = 12, .non_solid_materials = {kRoughWater}}, frame);
  std::vector<Query> queries = random_queries();
  queries.resize(300);
  for (Query& query : queries) query.path.from = query.path.from + kSurveyed;
  QueryColumns columns(queries);
  std::vector<MoveFlags> flags(queries.size());
  simd::move_shapes(streamed, {columns.shapes(), columns.from, columns.motion, flags}, kWalking);
  const std::vector<MoveResult> wanted = moves(whole, queries, kWalking);
  for (std::size_t i = 0; i < queries.size(); ++i)
    ASSERT_EQ(columns.from[i], wanted[i].position) << i;
}

TEST(Frame, AnOriginThatDoublesCannotServeIsRefused) {
  for (const double x : {1.1e8, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THAT(error_of([&] {
                  VoxelTerrainCollider(VoxelOctree(), {.voxel_size = 0.1, .origin = {x, 0, 0}});
                }),
                ::testing::HasSubstr("origin must be"));
  }
}

}  // namespace
}  // namespace talus::test
