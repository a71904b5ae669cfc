// Bullet's queries on the terrain.
#include <optional>
#include <vector>

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <gtest/gtest.h>

#include "talus/bench/engines/bullet_world.h"
#include "talus/bench/peers/bullet_vector.h"
#include "talus/core/error.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/queries.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

using bench::at;
using bench::narrow;
using bench::wide;

struct RayWithPart : btCollisionWorld::ClosestRayResultCallback {
  using ClosestRayResultCallback::ClosestRayResultCallback;

  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool in_world) override {
    part = *hit.m_localShapeInfo;
    return ClosestRayResultCallback::addSingleResult(hit, in_world);
  }

  btCollisionWorld::LocalShapeInfo part = {};
};

struct AllContacts : btCollisionWorld::ContactResultCallback {
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper*, int, int,
                           const btCollisionObjectWrapper*, int, int) override {
    points.push_back(point);
    return 0;
  }

  std::vector<btManifoldPoint> points;
};

class InBullet : public ::testing::Test {
 protected:
  void attach_rough_ground() {
    terrain = VoxelTerrainCollider(test::rough_octree(random, 18, 16, 80));
    terrain.update_triangle_bvh(terrain.compute_local_aabb());
    world.attach(terrain);
  }

  Vec3 random_vector(double reach) { return vector_cast<float>(test::random_point(random, reach)); }

  std::vector<btManifoldPoint> contacts_of(btCollisionShape& shape, const Vec3& position) {
    btCollisionObject probe;
    probe.setCollisionShape(&shape);
    probe.setWorldTransform(at(position));
    AllContacts all;
    world.world().contactTest(&probe, all);
    return all.points;
  }

  test::Random random{11};
  VoxelTerrainCollider terrain{VoxelOctree()};
  bench::BulletWorld world;
};

TEST_F(InBullet, RaysAgreeWithTalusAndLeadBackToTheirVoxels) {
  attach_rough_ground();
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 from = random_vector(22);
    const Vec3 motion = random_vector(40);
    const std::optional<Hit> expected = cast_ray(terrain, {vector_cast<double>(from), motion});
    if (expected && expected->inside) continue;
    RayWithPart hit(wide(from), wide(from + motion));
    world.world().rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
    ASSERT_EQ(hit.hasHit(), expected.has_value()) << i;
    if (!expected) continue;
    ++hits;
    EXPECT_NEAR(hit.m_closestHitFraction, expected->t, 1e-4) << i;
    EXPECT_GT(hit.m_hitNormalWorld.dot(wide(expected->normal)), 0.9999) << i;
    EXPECT_EQ(world.adapter().voxel_at(hit.part.m_shapePart, hit.part.m_triangleIndex,
                                       hit.m_hitPointWorld),
              (Voxel{expected->cell, expected->material}))
        << i;
  }
  EXPECT_GT(hits, 400);
}

TEST_F(InBullet, SweepsAndContactsAgreeWithTalus) {
  attach_rough_ground();
  btSphereShape ball(0.6F);
  btCapsuleShape capsule(0.4F, 1.4F);
  int sweeps = 0;
  int contacts = 0;
  for (int i = 0; i < 1500; ++i) {
    btConvexShape& convex = i % 2 == 0 ? static_cast<btConvexShape&>(ball) : capsule;
    const Shape shape = i % 2 == 0 ? Shape(Sphere{0.6F}) : Shape(Capsule{0.4F, 0.7F});
    const Vec3 from = random_vector(22);
    const Vec3 motion = random_vector(25);
    const std::vector<Contact> touching = find_contacts(terrain, shape, vector_cast<double>(from));
    if (!touching.empty()) {
      if (touching[0].depth >= shape.radius) continue;
      btScalar depth = 0;
      for (const auto& point : contacts_of(convex, from)) btSetMax(depth, -point.getDistance());
      EXPECT_NEAR(depth, touching[0].depth, 1e-3) << i;
      ++contacts;
      continue;
    }
    btCollisionWorld::ClosestConvexResultCallback hit(wide(from), wide(from + motion));
    world.world().convexSweepTest(&convex, at(from), at(from + motion), hit);
    // Bullet counts a near miss as a hit, so its time is between those of two sizes.
    const auto time_with = [&](float more_radius) {
      Shape sized = shape;
      sized.radius += more_radius;
      return cast_shape(terrain, sized, {vector_cast<double>(from), motion}).value_or(Hit{1}).t;
    };
    EXPECT_GE(hit.m_closestHitFraction, time_with(0.01F)) << i;
    EXPECT_LE(hit.m_closestHitFraction, time_with(-0.01F)) << i;
    sweeps += hit.hasHit() ? 1 : 0;
  }
  EXPECT_GT(sweeps, 200);
  EXPECT_GT(contacts, 30);
}

TEST_F(InBullet, ContactsOnASeamPointUpAndLeadBackToTheirVoxels) {
  terrain.fill_box({{-9, -2, -9}, {9, 0, 9}}, 1);
  terrain.fill_box({{0, -2, -9}, {9, 0, 9}}, 2);
  world.attach(terrain);
  btSphereShape ball(0.5F);
  btBoxShape box({0.5F, 0.5F, 0.5F});
  for (btConvexShape* shape : std::initializer_list<btConvexShape*>{&ball, &box}) {
    const std::vector<btManifoldPoint> points = contacts_of(*shape, {0.1F, 0.45F, 3.5F});
    ASSERT_FALSE(points.empty());
    for (const btManifoldPoint& point : points) {
      EXPECT_EQ(narrow(point.m_normalWorldOnB), (Vec3{0, 1, 0}));
      const Voxel voxel =
          world.adapter().voxel_at(point.m_partId1, point.m_index1, point.m_positionWorldOnB);
      EXPECT_EQ(voxel.cell.y, -1);
      EXPECT_NEAR(voxel.cell.z, 3, 1);
      EXPECT_EQ(voxel.material, voxel.cell.x < 0 ? 1 : 2);
    }
  }
}

TEST_F(InBullet, ALongRayCostsItsPathAndNotItsBounds) {
  terrain.fill_box({{-8192, -8192, -8192}, {8192, 0, 8192}}, 1);
  world.attach(terrain);
  struct Counter : btTriangleRaycastCallback {
    using btTriangleRaycastCallback::btTriangleRaycastCallback;
    void processTriangle(btVector3*, int, int) override { ++count; }
    btScalar reportHit(const btVector3&, btScalar fraction, int, int) override { return fraction; }
    int count = 0;
  } counter({-4000, 90, -3000}, {4000, -30, 3100});
  static_cast<const btConcaveShape*>(world.adapter().object().getCollisionShape())
      ->processAllTriangles(&counter, {-4000, -30, -3000}, {4000, 90, 3100});
  EXPECT_GE(counter.count, 2);
  EXPECT_LE(counter.count, 8);
}

TEST_F(InBullet, TheTerrainRefusesToMoveOrBeScaled) {
  world.attach(terrain);
  btCollisionShape* const shape = world.adapter().object().getCollisionShape();
  btVector3 inertia;
  EXPECT_THROW(shape->calculateLocalInertia(1, inertia), Error);
  EXPECT_THROW(shape->setLocalScaling({2, 2, 2}), Error);
  btRigidBody moving(1, nullptr, shape, {1, 1, 1});
  world.world().addRigidBody(&moving);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  world.world().removeRigidBody(&moving);
}

}  // namespace
}  // namespace talus
