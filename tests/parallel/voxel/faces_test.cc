// Searches of hierarchies in all three forms, and threaded rebuilds.
#include "talus/parallel/voxel/faces.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/bvh.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

using Ids = std::vector<std::uint64_t>;
using BoxedParts = std::vector<std::pair<std::uint64_t, Aabb>>;

constexpr Aabb kEverywhere = {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
constexpr Cell kFarCentre = {100000, -100000, 3};

bool touch(const Aabb& a, const Aabb& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

bool crosses(const Path& ray, const Aabb& box) {
  double enter = 0;
  double leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (ray.motion[axis] == 0) {
      if (ray.from[axis] < box.min[axis] || ray.from[axis] >= box.max[axis]) return false;
      continue;
    }
    const double first = (box.min[axis] - ray.from[axis]) / ray.motion[axis];
    const double second = (box.max[axis] - ray.from[axis]) / ray.motion[axis];
    enter = std::max(enter, std::min(first, second));
    leave = std::min(leave, std::max(first, second));
  }
  return enter <= leave;
}

template <class Test>
Ids ids_where(const BoxedParts& parts, const Test& test) {
  Ids ids;
  for (const auto& [id, box] : parts) {
    if (test(box)) ids.push_back(id);
  }
  std::ranges::sort(ids);
  return ids;
}

Ids sorted(Ids ids) {
  std::ranges::sort(ids);
  return ids;
}

/// Rough terrain far from the origin, all of it active, and seeded queries around it.
struct Scene {
  static constexpr std::size_t kQueries = 2500;

  test::Random random{4};
  VoxelTerrainCollider terrain{test::rough_octree(random, 18, 30, 200, kFarCentre)};
  BoxedParts parts;
  Array3<double> low;
  Array3<double> high;
  Array3<float> motion;

  Scene() {
    terrain.visit_triangles(kEverywhere, [&](TerrainPartId id, const Triangle& triangle) {
      parts.emplace_back(id.bits(), triangle.aabb());
    });
    terrain.update_triangle_bvh(kEverywhere);
    for (std::size_t i = 0; i < kQueries; ++i) {
      Point corner = vector_cast<double>(kFarCentre) + test::random_point(random, 32);
      Vec3 step = vector_cast<float>(test::random_point(random, 12));
      if (random.chance(0.2)) corner.y = std::round(corner.y) + random.integer(-1, 1) * 1e-6;
      if (random.chance(0.2)) step[random.integer(0, 1) * 2] = random.chance(0.5) ? 0.0F : -0.0F;
      low.push_back(corner);
      high.push_back(corner + Point{random.real(0, 3), random.real(0, 3), random.real(0, 3)});
      motion.push_back(step);
    }
  }
};

const Scene& scene() {
  static const Scene shared;
  return shared;
}

TEST(FindParts, FindsExactlyTheTrianglesUnderABoxOrOnARay) {
  const Scene& world = scene();
  std::size_t found = 0;
  for (std::size_t i = 0; i < 1000; ++i) {
    const Aabb box = {world.low[i], world.high[i]};
    const Path ray = {world.low[i], world.motion[i]};
    const Ids under = ids_where(world.parts, [&](const Aabb& part) { return touch(box, part); });
    const Ids along = ids_where(world.parts, [&](const Aabb& part) { return crosses(ray, part); });
    ASSERT_EQ(sorted(find_parts(world.terrain.bvh(), box)), under) << i;
    ASSERT_EQ(sorted(find_parts_on_ray(world.terrain.bvh(), ray)), along) << i;
    found += std::min(under.size(), along.size());
  }
  EXPECT_GT(found, 100U);
}

TEST(FindParts, ServesAHierarchyOverAnyNumberOfAnyParts) {
  test::Random random(5);
  for (const std::size_t count : {0, 1, 2, 16, 17, 31, 32, 255, 256, 257, 5000}) {
    std::vector<Aabb> boxes;
    Ids ids;
    BoxedParts parts;
    for (std::size_t i = 0; i < count; ++i) {
      const Point corner = test::random_point(random, 9);
      boxes.push_back({corner, corner + Point{1, 2, 3}});
      ids.push_back(7 * i + 1);
      parts.emplace_back(ids.back(), boxes.back());
    }
    const Bvh bvh(boxes, ids);
    const Aabb box = {{-3, -4, -5}, {2, 1, 0}};
    EXPECT_EQ(sorted(find_parts(bvh.view(), kEverywhere)), ids);
    EXPECT_EQ(sorted(find_parts(bvh.view(), box)),
              ids_where(parts, [&](const Aabb& part) { return touch(box, part); }));
  }
}

TEST(FindParts, RefusesBadInput) {
  const BvhView bvh = scene().terrain.bvh();
  const Aabb inside_out[] = {{{1, 1, 1}, {0, 2, 2}}};
  EXPECT_THROW(find_parts(bvh, inside_out[0]), Error);
  EXPECT_THROW(find_parts_on_ray(bvh, {{0, 0, 0}, {NAN, 0, 0}}), Error);
  EXPECT_THROW(Bvh(inside_out, Ids{1}), Error);
  EXPECT_THROW(Bvh({}, Ids{1}), Error);
  EXPECT_THROW(Bvh({}, {}, 0), Error);
  Parts too_few(3, 4);
  EXPECT_THROW(simd::find_parts(bvh, {scene().low, scene().high}, too_few), Error);
}

TALUS_TEST_ON_EVERY_ISA(PartBatches);

TEST_P(PartBatches, GiveTheOneItemListsAndReportAFullOne) {
  constexpr std::size_t kCapacity = 9;
  const Scene& world = scene();
  const BvhView bvh = world.terrain.bvh();
  std::vector<Parts> results(4, Parts(Scene::kQueries, kCapacity));
  simd::find_parts(bvh, {world.low, world.high}, results[0], batch_options());
  simd::find_parts_on_rays(bvh, {world.low, world.motion}, results[1], batch_options());
  tbb::task_arena(3).execute([&] {
    parallel::find_parts(bvh, {world.low, world.high}, results[2], batch_options());
    parallel::find_parts_on_rays(bvh, {world.low, world.motion}, results[3], batch_options());
  });
  for (std::size_t i = 0; i < Scene::kQueries; ++i) {
    const Ids lists[] = {find_parts(bvh, {world.low[i], world.high[i]}),
                         find_parts_on_ray(bvh, {world.low[i], world.motion[i]})};
    for (std::size_t form = 0; form < results.size(); ++form) {
      const std::span<const std::uint64_t> all = lists[form % 2];
      const bool full = all.size() > kCapacity;
      ASSERT_EQ(results[form].status[i], full ? ListStatus::kFull : ListStatus::kComplete);
      ASSERT_TRUE(std::ranges::equal(results[form][i], full ? all.first(kCapacity) : all));
    }
  }
  EXPECT_GT(std::ranges::count(results[0].status, ListStatus::kFull), 0);
}

TEST_P(PartBatches, MarkBadItemsAndAnswerTheRest) {
  Array3<double> low;
  Array3<double> high;
  for (const double x : {double{NAN}, -double{INFINITY}, -1e31, 2e9, -1e9}) {
    low.push_back({x, -1e9, -1e9});
    high.push_back(kEverywhere.max);
  }
  Parts parts(5, 2);
  simd::find_parts(scene().terrain.bvh(), {low, high}, parts, batch_options());
  EXPECT_EQ(std::ranges::count(parts.status, ListStatus::kInvalid), 4);
  EXPECT_EQ(parts.count, (std::vector<std::uint32_t>{0, 0, 0, 0, 2}));

  Array3<float> motion(5);
  motion.y[3] = INFINITY;
  simd::find_parts_on_rays(scene().terrain.bvh(), {low, motion}, parts, batch_options());
  EXPECT_EQ(std::ranges::count(parts.status, ListStatus::kInvalid), 4);
  EXPECT_EQ(parts.status[4], ListStatus::kComplete);
}

TEST(ThreadedRebuilds, GiveTheSameHierarchyAsOneThread) {
  const Ids expected = find_parts(scene().terrain.bvh(), kEverywhere);
  for (const int threads : {1, 2, 5}) {
    VoxelTerrainCollider by_box(scene().terrain.octree());
    VoxelTerrainCollider by_body(scene().terrain.octree());
    const Aabb body = {vector_cast<double>(kFarCentre), vector_cast<double>(kFarCentre)};
    const Aabb bodies[] = {body, scene().parts[0].second};
    tbb::task_arena(threads).execute([&] {
      parallel::update_triangle_bvh(by_box, kEverywhere);
      EXPECT_TRUE(parallel::activate_around(by_body, bodies, 100));
    });
    EXPECT_EQ(find_parts(by_box.bvh(), kEverywhere), expected);
    EXPECT_EQ(find_parts(by_body.bvh(), kEverywhere), expected);
  }
}

}  // namespace
}  // namespace talus
