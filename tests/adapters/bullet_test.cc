// Bullet's queries on the terrain.
#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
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

  /// Flat at y = 0, with a seam at every third voxel of x.
  void attach_striped_ground() {
    terrain.fill_box({{-40, -2, -40}, {40, 0, 40}}, 1);
    for (int x = -36; x < 36; x += 6) terrain.fill_box({{x, -2, -40}, {x + 3, 0, 40}}, 2);
    world.attach(terrain);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) world.step(true);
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
    EXPECT_EQ(world.adapter().voxel_at(hit.m_collisionObject, hit.part.m_shapePart,
                                       hit.part.m_triangleIndex, hit.m_hitPointWorld),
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
      const BulletTerrain& ground = world.adapter();
      const btVector3& place = point.m_positionWorldOnB;
      EXPECT_EQ(ground.voxel_at(nullptr, point.m_partId1, point.m_index1, place), std::nullopt);
      EXPECT_EQ(ground.voxel_at(&ground.object(), -1, -1, place), std::nullopt);
      const Voxel voxel =
          ground.voxel_at(&ground.object(), point.m_partId1, point.m_index1, place).value();
      EXPECT_EQ(voxel.cell.y, -1);
      EXPECT_NEAR(voxel.cell.z, 3, 1);
      EXPECT_EQ(voxel.material, voxel.cell.x < 0 ? 1 : 2);
    }
  }
}

TEST_F(InBullet, ASweepSlidesOverSeamsAndStopsAtAWallOrTheFloor) {
  attach_striped_ground();
  world.adapter().on_edit(terrain.fill_box({{30, 0, -40}, {31, 9, 40}}, 1));
  btSphereShape ball(0.5F);
  btCapsuleShape capsule(0.3F, 0.4F);
  btBoxShape box({0.5F, 0.5F, 0.5F});
  for (btConvexShape* shape : std::initializer_list<btConvexShape*>{&ball, &capsule, &box}) {
    const auto first_normal = [&](const Vec3& from, const Vec3& to) {
      btCollisionWorld::ClosestConvexResultCallback hit(wide(from), wide(to));
      world.world().convexSweepTest(shape, at(from), at(to), hit);
      return hit.hasHit() ? narrow(hit.m_hitNormalWorld) : Vec3{};
    };
    for (int i = 0; i < 20; ++i) {
      const Vec3 from = {-20, static_cast<float>(random.real(0.45, 0.5)), random_vector(9).z};
      ASSERT_EQ(first_normal(from, {40, from.y, 5}), (Vec3{-1, 0, 0})) << shape->getName();
      ASSERT_EQ(first_normal({3, 4, from.z}, {3, -4, from.z}), (Vec3{0, 1, 0})) << shape->getName();
    }
  }
}

TEST_F(InBullet, NoSweepOfABoxOrABallPassesThroughSmallVoxels) {
  constexpr float kVoxel = 1.0F / 32;
  terrain = VoxelTerrainCollider(test::rough_octree(random, 10, 16, 80), {.world_size = 32});
  world.attach(terrain);
  btSphereShape ball(0.1F);
  btBoxShape box({0.1F, 0.1F, 0.1F});
  int hits = 0;
  for (int i = 0; i < 600; ++i) {
    const Vec3 from = random_vector(30 * kVoxel);
    const Vec3 motion = random_vector(10 * kVoxel) - from;
    if (!find_contacts(terrain, Box{{0.1F, 0.1F, 0.1F}}, vector_cast<double>(from)).empty())
      continue;
    // It fits inside either shape.
    const auto inner = cast_shape(terrain, Sphere{0.095F}, {vector_cast<double>(from), motion});
    if (!inner) continue;
    ++hits;
    for (btConvexShape* shape : std::initializer_list<btConvexShape*>{&ball, &box}) {
      btCollisionWorld::ClosestConvexResultCallback hit(wide(from), wide(from + motion));
      world.world().convexSweepTest(shape, at(from), at(from + motion), hit);
      EXPECT_LE(hit.m_closestHitFraction, inner->t) << shape->getName() << i;
    }
  }
  EXPECT_GT(hits, 100);
}

TEST_F(InBullet, ACharacterWalksOverSeamsAtFullSpeedAndFallsIntoANewPit) {
  attach_striped_ground();
  btGhostPairCallback ghost_pairs;
  world.world().getPairCache()->setInternalGhostPairCallback(&ghost_pairs);
  btBoxShape box({0.3F, 0.9F, 0.3F});
  btPairCachingGhostObject ghost;
  ghost.setCollisionShape(&box);
  ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
  // With no height of step, it slides along the ground.
  btKinematicCharacterController walker(&ghost, &box, 0, {0, 1, 0});
  ghost.setWorldTransform(at({-20, 0.9F, 0.5F}));
  world.world().addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                   btBroadphaseProxy::AllFilter);
  world.world().addAction(&walker);
  walker.setWalkDirection({0.1F, 0, 0});
  run(300);
  EXPECT_NEAR(ghost.getWorldTransform().getOrigin().x(), 10, 0.01);
  EXPECT_NEAR(ghost.getWorldTransform().getOrigin().y(), 0.9, 0.05);

  const btBroadphasePair& pair = ghost.getOverlappingPairCache()->getOverlappingPairArray()[0];
  EXPECT_NE(pair.m_algorithm, nullptr);
  world.adapter().on_edit(terrain.fill_box({{8, -1, -2}, {12, 0, 2}}, kAir));
  EXPECT_EQ(pair.m_algorithm, nullptr) << "its own contacts are stale too";
  walker.setWalkDirection({0, 0, 0});
  run(60);
  EXPECT_NEAR(ghost.getWorldTransform().getOrigin().y(), -0.1, 0.05);
  world.world().removeAction(&walker);
  world.world().removeCollisionObject(&ghost);
  world.world().getPairCache()->setInternalGhostPairCallback(nullptr);
}

TEST_F(InBullet, AHullRestsOnAThinFloorWhereverItsOriginIs) {
  terrain.fill_box({{-20, -1, -20}, {20, 0, 20}}, 1);
  world.attach(terrain);
  for (const float bottom : {-0.5F, 0.5F, 3.0F}) {
    btConvexHullShape hull;
    for (const float x : {-0.5F, 0.5F}) {
      for (const float y : {bottom, bottom + 1}) {
        for (const float z : {-0.5F, 0.5F}) hull.addPoint({x, y, z});
      }
    }
    // With no inertia, it cannot turn.
    btRigidBody body(1, nullptr, &hull);
    body.setCenterOfMassTransform(at({0, 1 - bottom, 0}));
    world.world().addRigidBody(&body);
    run(90);
    world.world().removeRigidBody(&body);
    EXPECT_NEAR(body.getCenterOfMassPosition().y() + bottom, hull.getMargin(), 0.02) << bottom;
  }
}

TEST_F(InBullet, ASleepingMultibodyFallsWhenItsSupportIsRemoved) {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btMultiBodyConstraintSolver solver;
  btMultiBodyDynamicsWorld robots(&dispatcher, &broadphase, &solver, &configuration);
  terrain.fill_box({{-9, -6, -9}, {9, 0, 9}}, 1);
  BulletTerrain ground(terrain, robots);
  btBoxShape box({0.5F, 0.5F, 0.5F});
  btMultiBody robot(0, 1, {1, 1, 1}, false, true);
  robot.setBasePos({0, 0.5F, 0});
  robot.finalizeMultiDof();
  btMultiBodyLinkCollider base(&robot, -1);
  base.setCollisionShape(&box);
  base.setWorldTransform(at({0, 0.5F, 0}));
  robot.setBaseCollider(&base);
  robots.addMultiBody(&robot);
  robots.addCollisionObject(&base, btBroadphaseProxy::DefaultFilter, btBroadphaseProxy::AllFilter);
  robots.stepSimulation(4, 240);
  EXPECT_FALSE(base.isActive());
  ground.on_edit(terrain.fill_box({{-2, -3, -2}, {2, 0, 2}}, kAir));
  // In steps this short, it cannot gain enough speed to wake itself.
  for (int step = 0; step < 480; ++step) robots.stepSimulation(1.0F / 240, 0);
  EXPECT_NEAR(robot.getBasePos().y(), -2.5, 0.05);
  robots.removeCollisionObject(&base);
  robots.removeMultiBody(&robot);
}

TEST_F(InBullet, ARayReachesGroundThatIsNotLoaded) {
  const auto fill = [](const CellBox& /*chunk*/, std::span<Material> voxels) {
    std::ranges::fill(voxels, 7);
  };
  terrain = VoxelTerrainCollider({.fill = fill, .bounds = CellBox{{-99, -9, -99}, {99, 0, 99}}});
  world.attach(terrain);
  RayWithPart hit({0.5F, 10, 0.5F}, {120.5F, -10, 0.5F});
  world.world().rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
  EXPECT_EQ(world.adapter().voxel_at(hit.m_collisionObject, hit.part.m_shapePart,
                                     hit.part.m_triangleIndex, hit.m_hitPointWorld),
            (Voxel{{60, -1, 0}, 7}));
}

TEST_F(InBullet, GroundAtTheWorldsEdgeHoldsACrateIfBulletHasDoubles) {
  terrain.fill_box({{129'990, -2, -9}, {130'010, 0, 9}}, 1);
  if (std::is_same_v<btScalar, float>) {
    EXPECT_THROW(world.attach(terrain), Error);
    return;
  }
  world.attach(terrain);
  world.set_bodies({{{.kind = bench::RigidKind::kCrate, .position = {130'000, 1, 0}}}});
  run(120);
  EXPECT_NEAR(world.position(0).y, 0.3, 0.01);
}

TEST_F(InBullet, BadOptionsAreRefusedAndGoodOnesReachTheObject) {
  EXPECT_THROW(BulletTerrain(terrain, world.world(), {.friction = -1}), Error);
  EXPECT_THROW(BulletTerrain(terrain, world.world(), {.margin_voxels = -1}), Error);
  EXPECT_EQ(BulletTerrain(terrain, world.world(), {.friction = 2}).object().getFriction(), 2);
  EXPECT_EQ(world.world().getNumCollisionObjects(), 0);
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
  shape->calculateLocalInertia(1, inertia);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  shape->setLocalScaling({2, 2, 2});
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  shape->setMargin(0.04F);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  EXPECT_NO_THROW(world.adapter().activate_regions());
  btRigidBody moving(1, nullptr, shape, {1, 1, 1});
  world.world().addRigidBody(&moving);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  world.world().removeRigidBody(&moving);
}

}  // namespace
}  // namespace talus
