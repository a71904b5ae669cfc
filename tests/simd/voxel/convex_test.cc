#include "talus/parallel/voxel/convex.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/voxel/queries.h"
#include "talus/tests/support/convex_oracle.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus::test {
namespace {

/// Voxels: the library's touch, and the 3e-5 that it grows a flat shape by.
constexpr double kSlack = 1e-4;
constexpr int kWorlds = 10;

Quaternion about(const Vec3& axis, double degrees) {
  const double half = degrees * std::numbers::pi / 360;
  const Vec3 part = axis * static_cast<float>(std::sin(half));
  return {part.x, part.y, part.z, static_cast<float>(std::cos(half))};
}

Aabb box_of(const Cell& cell) {
  return {vector_cast<double>(cell), vector_cast<double>(cell + Cell{1, 1, 1})};
}

/// Of many materials, so that it is many faces.
VoxelTerrainCollider patchwork_floor() {
  VoxelTerrainCollider terrain{VoxelOctree()};
  for (int x = -20; x < 20; ++x) {
    for (int z = -20; z < 20; ++z)
      terrain.set({x, -1, z}, static_cast<Material>(1 + ((x + z) & 1)));
  }
  return terrain;
}

/// Fails unless a point is on a solid cell, and a normal points out of the terrain there.
void expect_on_surface(const ListedWorld& world, const Point& point, const Vec3& normal,
                       const Cell& cell, Material material) {
  const VoxelOctree& octree = world.terrain.octree();
  const Point at = world.to_voxels(point) - vector_cast<double>(cell);
  EXPECT_TRUE(octree.is_solid_at(cell));
  EXPECT_EQ(material, octree.material_at(cell));
  EXPECT_NEAR(norm_of(vector_cast<double>(normal)), 1, 1e-5);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(at[axis], 0.5, 0.5 + kSlack);
    if (std::abs(normal[axis]) < 0.01F) continue;
    Cell beside = cell;
    beside[axis] += normal[axis] > 0 ? 1 : -1;
    EXPECT_FALSE(octree.is_solid_at(beside)) << "a seam pushes along axis " << axis;
    EXPECT_NEAR(at[axis], normal[axis] > 0 ? 1 : 0, 0.01);
  }
}

TEST(Convex, OverlapsAgreeWithTheOracle) {
  int overlapping = 0;
  for (int seed = 0; seed < kWorlds; ++seed) {
    ListedWorld world(seed);
    for (int trial = 0; trial < 300; ++trial) {
      const Pose pose = {world.random_point(), world.random_rotation()};
      const Cloud cloud(world, pose);
      const double clearance = cloud.clearance(world, {});
      const bool overlaps = convex_overlaps(world.terrain, cloud.shape, pose);
      overlapping += overlaps ? 1 : 0;
      ASSERT_TRUE(overlaps ? clearance < kSlack : clearance > -kSlack) << seed << ' ' << trial;
      ASSERT_EQ(find_convex_contacts(world.terrain, cloud.shape, pose).empty(), !overlaps)
          << seed << ' ' << trial;
    }
  }
  EXPECT_NEAR(overlapping, kWorlds * 150, kWorlds * 100);
}

TEST(Convex, CastsStopWhereTheOracleTouchesAndContactsAreThere) {
  int hits = 0;
  for (int seed = 0; seed < kWorlds; ++seed) {
    ListedWorld world(seed);
    const double voxel = world.terrain.voxel_size();
    for (int trial = 0; trial < 150 && !HasFailure(); ++trial) {
      SCOPED_TRACE(testing::Message() << seed << ' ' << trial);
      const Pose pose = {world.random_point(trial % 3 == 0 ? 40 : 16), world.random_rotation()};
      const Cloud cloud(world, pose);
      Vec3 motion = vector_cast<float>(world.random_point() - pose.position);
      if (trial % 4 == 0) motion[trial % 3] = 0;
      const Point travel = vector_cast<double>(motion) * (1 / voxel);
      const std::optional<Hit> hit = cast_convex(world.terrain, cloud.shape, pose, motion);
      if (hit && hit->inside) {
        EXPECT_LT(cloud.clearance(box_of(hit->cell)), kSlack);
        continue;
      }
      const double t = hit ? hit->t : 1;
      for (int step = 0; step <= 12; ++step) {
        EXPECT_GT(cloud.clearance(world, travel * (t * (1 - step * step / 144.0)), 0), -kSlack);
      }
      if (!hit) continue;
      ++hits;
      const Point point = world.to_voxels(hit->point);
      const Point normal = vector_cast<double>(hit->normal);
      EXPECT_LT(cloud.clearance({point, point}, travel * t), 0.01);
      EXPECT_LT(dot_of(normal, travel), 0);
      expect_on_surface(world, hit->point, hit->normal, hit->cell, hit->material);

      // A little short of there, and a little past it.
      for (const double depth : {-0.02, 0.02}) {
        const Point by = travel * t - normal * depth;
        if (depth < 0 && cloud.clearance(world, by, 0) < -kSlack) continue;
        const auto contacts = find_convex_contacts(
            world.terrain, cloud.shape, {pose.position + by * voxel, pose.rotation},
            {.margin = depth < 0 ? static_cast<float>(0.05 * voxel) : 0});
        ASSERT_FALSE(contacts.empty()) << depth;
        EXPECT_LT(contacts.front().depth / voxel, depth < 0 ? kSlack : 0.15);
        EXPECT_GT(contacts.front().depth / voxel, std::min(depth, 0.0) - 0.001);
        EXPECT_TRUE(std::ranges::is_sorted(contacts, std::greater(), &Contact::depth));
        for (const Contact& contact : contacts) {
          expect_on_surface(world, contact.point, contact.normal, contact.cell, contact.material);
          const Point on_shape =
              world.to_voxels(contact.point - vector_cast<double>(contact.normal) * contact.depth);
          // Where a face ends under a leaning capsule, the point is under its axis, not its skin.
          const double clearance = cloud.clearance({on_shape, on_shape}, by);
          EXPECT_TRUE(clearance < 0.001 && clearance > (cloud.radius > 0 ? -0.06 : -0.001))
              << clearance;
        }
      }
    }
  }
  EXPECT_GT(hits, kWorlds * 40);
}

TEST(Convex, BatchesAndStreamedWorldsGiveTheSameBits) {
  for (int seed = 0; seed < 4; ++seed) {
    ListedWorld world(seed);
    VoxelTerrainCollider streamed = world.streamed();
    const auto voxel = static_cast<float>(world.terrain.voxel_size());
    Poses poses;
    Array3<float> motion;
    Array3<float> half;
    std::vector<float> radius;
    for (int i = 0; i < 150; ++i) {
      poses.push_back({world.random_point(), world.random_rotation()});
      motion.push_back(vector_cast<float>(random_point(world.random, 8 * voxel)));
      half.push_back(Vec3{i % 2 * 1.3F, 2, i % 2 * 0.4F} * voxel);
      radius.push_back(i % 2 == 0 ? voxel : 0);
    }
    const ConvexBatch shapes = {.half_extents = half, .radius = radius};
    for (VoxelTerrainCollider* terrain : {&world.terrain, &streamed}) {
      std::vector<OverlapStatus> overlaps(poses.size());
      std::vector<OverlapStatus> touching(poses.size());
      std::vector<MaterialSet> materials(poses.size());
      Hits hits(poses.size());
      Contacts contacts(poses.size(), 2);
      parallel::find_convex_overlaps(*terrain, shapes, poses, overlaps);
      parallel::cast_convexes(*terrain, shapes, poses, motion, hits);
      simd::find_convex_contacts(*terrain, shapes, poses, contacts);
      simd::find_materials(*terrain, shapes, poses, touching, materials);
      for (std::size_t i = 0; i < poses.size(); ++i) {
        Shape shape = Box{half[i]};
        shape.radius = radius[i];
        ASSERT_EQ(overlaps[i] == OverlapStatus::kOverlapping,
                  convex_overlaps(world.terrain, shape, poses[i]));
        ASSERT_EQ(hits[i], cast_convex(world.terrain, shape, poses[i], motion[i]));
        ASSERT_EQ(materials[i], find_materials(world.terrain, shape, poses[i]));
        ASSERT_EQ(touching[i] == OverlapStatus::kClear, materials[i] == MaterialSet());
        const std::vector<Contact> all = find_convex_contacts(world.terrain, shape, poses[i]);
        ASSERT_EQ(contacts.status[i], all.size() > 2 ? ListStatus::kFull : ListStatus::kComplete);
        for (std::size_t j = 0; j < contacts.count[i]; ++j) ASSERT_EQ(contacts.at(i, j), all[j]);
      }
    }
  }
}

TEST(Convex, MaterialsAreThoseOfTheCellsThatItTouches) {
  for (int seed = 0; seed < 5; ++seed) {
    ListedWorld world(seed);
    for (int trial = 0; trial < 40; ++trial) {
      const Pose pose = {world.random_point(), world.random_rotation()};
      const Cloud cloud(world, pose);
      std::vector<Material> touched;
      double to_water = 1;
      for (const Cell& cell : world.cells) {
        if (norm_of(vector_cast<double>(cell) - world.to_voxels(pose.position)) > 8) continue;
        const double clearance = cloud.clearance(box_of(cell));
        const Material material = world.terrain.octree().material_at(cell);
        if (clearance < 1e-3) touched.push_back(material);
        if (material == kRoughWater) to_water = std::min(to_water, clearance);
      }
      EXPECT_EQ(find_materials(world.terrain, cloud.shape, pose), MaterialSet(touched));
      const bool is_wet =
          convex_overlaps(world.terrain, cloud.shape, pose, {MaterialSet{kRoughWater}});
      EXPECT_TRUE(is_wet ? to_water < kSlack : to_water > -kSlack);
    }
  }
}

TEST(Convex, LandsOnItsLowestPointAndSlidesOverSeams) {
  const VoxelTerrainCollider terrain = patchwork_floor();
  const Hull spike(std::vector<Vec3>{{0, -2, 0}, {1, 1, 0}, {-1, 1, 1}, {-1, 1, -1}, {0, 0, 0}});
  for (const double x : {3.5, 3.0, 4.0, 0.0}) {
    const Hit hit = cast_convex(terrain, spike, {{x, 5, x}}, {0, -10, 0}).value();
    EXPECT_NEAR(hit.t, 0.3, 1e-6);
    EXPECT_LT(norm_of(hit.point - Point{x, 0, x}), 1e-3);
    EXPECT_EQ(hit.normal, (Vec3{0, 1, 0}));
  }
  const Quaternion on_edge = about({0, 0, 1}, 45);
  EXPECT_NEAR(cast_convex(terrain, Box{{1, 1, 1}}, {{0.3, 5, 0.3}, on_edge}, {0, -10, 0}).value().t,
              0.35857864, 1e-6);
  for (const Convex& shape :
       {Convex(Box{{1, 2, 1}}), Convex(Capsule{0.5, 2}), Convex(spike), Convex(Box{{0, 1, 0}})}) {
    for (const Quaternion& rotation : {Quaternion{}, on_edge, about({0.6F, 0, 0.8F}, 90)}) {
      Pose pose = {{0, 900, 0}, rotation};
      pose.position.y -= 1000.0 * cast_convex(terrain, shape, pose, {0, -1000, 0}).value().t;
      EXPECT_FALSE(convex_overlaps(terrain, shape, pose));
      pose.position.y += 1;
      pose.position.y -= 2.0 * cast_convex(terrain, shape, pose, {0, -2, 0}).value().t;
      EXPECT_FALSE(cast_convex(terrain, shape, pose, {12, 0, -9}));
      EXPECT_FALSE(cast_convex(terrain, shape, pose, {0, 1, 0}));
      EXPECT_EQ(cast_convex(terrain, shape, pose, {5, -1, 0}).value().normal, (Vec3{0, 1, 0}));
    }
  }
}

TEST(Convex, RestsOnItsOwnCornersAndNeverOnSeams) {
  VoxelTerrainCollider terrain = patchwork_floor();
  const auto expect_resting = [&](const Convex& shape, const Pose& pose, std::size_t count) {
    const std::vector<Contact> contacts = find_convex_contacts(terrain, shape, pose);
    EXPECT_EQ(contacts.size(), count);
    for (const Contact& contact : contacts) {
      EXPECT_EQ(contact.normal, (Vec3{0, 1, 0}));
      EXPECT_NEAR(contact.depth, 0.05, 1e-5);
    }
  };
  expect_resting(Capsule{0.5, 3}, {{0.2, 0.45, 0.1}, about({1, 0, 0}, 90)}, 2);
  expect_resting(Box{{5, 1, 2}}, {{0, 0.95, 0}, about({0, 1, 0}, 30)}, 4);
  expect_resting(Box{{1, 1, 3}}, {{0, std::numbers::sqrt2 - 0.05, 0}, about({0, 0, 1}, 45)}, 2);
  // Half over the floor's edge, whose side must not push.
  expect_resting(Box{{5, 1, 2}}, {{19, 0.95, 0}, about({0, 1, 0}, 30)}, 4);
  terrain.fill_box({{-20, -9, -20}, {20, -1, 20}}, 3);
  const std::vector<Contact> buried =
      find_convex_contacts(terrain, Box{{1, 1, 1}}, {{0, -3, 0}, about({0, 1, 0}, 30)});
  ASSERT_EQ(buried.size(), 1U);
  EXPECT_EQ(buried[0].normal, (Vec3{0, 1, 0}));
  EXPECT_NEAR(buried[0].depth, 4, 1e-5);
}

TEST(Convex, APlankFitsWhereItsBoundsDoNot) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  terrain.fill_box({{2, -3, 2}, {9, 3, 9}}, 1);
  EXPECT_FALSE(convex_overlaps(terrain, Box{{6, 0.2F, 0.2F}}, {{}, about({0, 1, 0}, 45)}));
  EXPECT_TRUE(convex_overlaps(terrain, Box{{6, 0.2F, 0.2F}}, {{}, about({0, 1, 0}, -45)}));
}

TEST(Convex, MarksBadItemsAndRefusesBadHulls) {
  const VoxelTerrainCollider terrain = patchwork_floor();
  Poses poses;
  for (const Pose& pose : {Pose{}, {{std::nan(""), 0, 0}}, {{}, {0, 0, 0, 0}}, {{}, {1, 1, 0, 0}}})
    poses.push_back(pose);
  std::vector<OverlapStatus> status(4);
  simd::find_convex_overlaps(terrain, {Sphere{1}}, poses, status);
  using enum OverlapStatus;
  EXPECT_EQ(status, (std::vector{kOverlapping, kInvalid, kInvalid, kInvalid}));
  EXPECT_NE(error_of([&] { convex_overlaps(terrain, Sphere{-1}, {}); }), "");
  EXPECT_NE(error_of([&] { convex_overlaps(terrain, Box{{1, -1, 1}}, {}); }), "");
  EXPECT_NE(error_of([&] { cast_convex(terrain, Sphere{1}, {}, {std::nanf(""), 0, 0}); }), "");
  for (const std::vector<Vec3>& points :
       {std::vector<Vec3>(), std::vector<Vec3>(kMaxHullPoints + 1), {{0, std::nanf(""), 0}}}) {
    EXPECT_NE(error_of([&] { Hull{points}; }).find("hull"), std::string::npos);
  }
}

TEST(Robots, StopAtTheFirstPartThatOverlaps) {
  int overlapping = 0;
  for (int seed = 0; seed < 6; seed += 2) {
    ListedWorld world(seed, 15);
    VoxelTerrainCollider streamed = world.streamed();
    const auto voxel = static_cast<float>(world.terrain.voxel_size());
    std::vector<RobotPart> parts;
    for (std::uint32_t i = 0; i < 9; ++i) {
      parts.push_back({vector_cast<float>(random_point(world.random, 3 * voxel)),
                       0.6F * voxel,
                       {0, i % 2 * voxel, 0},
                       i / 6});
    }
    Poses links;
    for (int i = 0; i < 600; ++i) links.push_back({world.random_point(), world.random_rotation()});
    links.w[3] = 5;
    for (VoxelTerrainCollider* terrain : {&world.terrain, &streamed}) {
      std::vector<OverlapStatus> status(300);
      std::vector<std::int32_t> first(300);
      parallel::find_robot_overlaps(*terrain, parts, links, {status, first});
      EXPECT_EQ(status[1], OverlapStatus::kInvalid);
      for (std::size_t robot = 2; robot < status.size(); ++robot) {
        const auto found = std::ranges::find_if(parts, [&](const RobotPart& part) {
          const Pose link = links[2 * robot + part.link];
          return convex_overlaps(
              world.terrain, Capsule{part.radius, part.half_axis.y},
              {link.position + rotated(link.rotation, vector_cast<double>(part.centre)),
               link.rotation});
        });
        overlapping += found != parts.end() ? 1 : 0;
        ASSERT_EQ(first[robot], found == parts.end() ? -1 : found - parts.begin());
        ASSERT_EQ(status[robot] == OverlapStatus::kClear, found == parts.end());
      }
    }
    EXPECT_NE(error_of([&] {
                find_robot_overlap(world.terrain, parts, PoseBatch::of({}));
              }).find("link 1"),
              std::string::npos);
  }
  EXPECT_NEAR(overlapping, 900, 700);
  const std::vector<RobotPart> arm = {{{0, 2, 0}, 1}, {{0, 0.5, 0}, 1}, {{}, 1}};
  EXPECT_EQ(find_robot_overlap(patchwork_floor(), arm, PoseBatch::of({})), 1U);
  EXPECT_FALSE(find_robot_overlap(patchwork_floor(), arm, PoseBatch::of({{0, 1, 0}})));
}

TEST(UprightShapes, OverlapExactlyWhereTheyHaveContacts) {
  for (int seed = 0; seed < 6; ++seed) {
    ListedWorld world(seed);
    world.terrain.update_triangle_bvh(
        {world.to_world(vector_cast<double>(world.centre - Cell{30, 30, 30})),
         world.to_world(vector_cast<double>(world.centre + Cell{30, 30, 30}))});
    const auto size = [&] {
      const double nudge = world.random.chance(0.5) ? 0 : world.random.real(0, 3e-5);
      return static_cast<float>((world.random.integer(0, 3) / 2.0 + nudge) *
                                world.terrain.voxel_size());
    };
    for (int trial = 0; trial < 4000; ++trial) {
      Shape shape =
          trial % 2 == 0 ? Shape(Box{{size(), size(), size()}}) : Shape(Capsule{size(), size()});
      if (trial % 10 == 0) shape.radius = size();
      const Point at = world.random_point();
      ASSERT_EQ(shape_overlaps(world.terrain, shape, at),
                !find_contacts(world.terrain, shape, at).empty())
          << seed << ' ' << trial;
    }
  }
}

}  // namespace
}  // namespace talus::test
