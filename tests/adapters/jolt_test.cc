// Jolt's queries, characters and soft bodies on the terrain.
#include "talus/bench/peers/jolt.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/TriangleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <gtest/gtest.h>

#include "talus/bench/engines/jolt_world.h"
#include "talus/bench/peers/jolt_vector.h"
#include "talus/core/error.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/queries.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

using bench::JoltWorld;
using bench::narrow;
using bench::wide;

/// Eight windows meet here.
constexpr Cell kCorner = {512, 128, -512};

class InJolt : public ::testing::Test {
 protected:
  static void SetUpTestSuite() { bench::start_jolt(); }

  void attach_rough_ground() {
    terrain = VoxelTerrainCollider(test::rough_octree(random, 18, 16, 80, kCorner));
    terrain.update_triangle_bvh(terrain.compute_local_aabb());
    world.attach(terrain);
    ASSERT_EQ(world.adapter().bodies().size(), 8U);
  }

  /// Its start is the same as floats and as doubles.
  Path random_path(double length) {
    const Point from = vector_cast<double>(kCorner) + test::random_point(random, 22);
    return {vector_cast<double>(vector_cast<float>(from)),
            vector_cast<float>(test::random_point(random, length))};
  }

  static JPH::Vec3 start_of(const Path& path) { return wide(vector_cast<float>(path.from)); }
  const JPH::NarrowPhaseQuery& query() { return world.system().GetNarrowPhaseQuery(); }

  JPH::TransformedShape shape_of(const JPH::BodyID& body) {
    return world.system().GetBodyInterface().GetTransformedShape(body);
  }

  test::Random random{10};
  VoxelTerrainCollider terrain{VoxelOctree()};
  JoltWorld world;
};

TEST_F(InJolt, RaysAgreeWithTalusAndLeadBackToTheirVoxels) {
  attach_rough_ground();
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    const Path path = random_path(40);
    const JPH::RRayCast ray(start_of(path), wide(path.motion));
    const std::optional<Hit> expected = cast_ray(terrain, path);
    JPH::RayCastResult nearest;
    JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> collected;
    query().CastRay(ray, {}, collected);
    ASSERT_EQ(query().CastRay(ray, nearest), expected.has_value()) << i;
    ASSERT_EQ(collected.HadHit(), expected.has_value()) << i;
    if (!expected) continue;
    ++hits;
    for (const JPH::RayCastResult& hit : {nearest, collected.mHit}) {
      ASSERT_NEAR(hit.mFraction, expected->t, 1e-4) << i;
      const JPH::Vec3 point = ray.GetPointOnRay(hit.mFraction);
      EXPECT_EQ(world.adapter().voxel_at(hit.mBodyID, hit.mSubShapeID2, point),
                (Voxel{expected->cell, expected->material}))
          << i;
      if (expected->inside) continue;
      EXPECT_EQ(narrow(shape_of(hit.mBodyID).GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)),
                expected->normal);
    }
  }
  EXPECT_GT(hits, 500);
}

TEST_F(InJolt, NoRaySlipsBetweenTwoWindows) {
  terrain.fill_box({{500, -1, -9}, {524, 0, 9}}, 1);
  terrain.update_triangle_bvh(terrain.compute_local_aabb());
  world.attach(terrain);
  for (int i = 0; i < 2000; ++i) {
    const Point from = Point{300, 50, 0} + test::random_point(random, 40);
    const Point on_seam = {512 + random.real(-5e-5, 5e-5), 0, random.real(-5, 5)};
    const JPH::RRayCast ray(start_of({from}), wide(vector_cast<float>((on_seam - from) * 2.0)));
    JPH::RayCastResult nearest;
    JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> collected;
    query().CastRay(ray, nearest);
    query().CastRay(ray, {}, collected);
    ASSERT_NEAR(nearest.mFraction, 0.5, 1e-5) << i;
    ASSERT_NEAR(collected.mHit.mFraction, 0.5, 1e-5) << i;
  }
}

TEST_F(InJolt, ARayCollectsEachWallOnceAndItsBackOnRequest) {
  for (const int x : {3, 40, 511, 600}) terrain.fill_box({{x, -9, -9}, {x + 1, 9, 9}}, 1);
  world.attach(terrain);
  JPH::RayCastSettings settings;
  for (const std::size_t count : {4, 8}) {
    JPH::AllHitCollisionCollector<JPH::CastRayCollector> all;
    query().CastRay({{0, 0.5F, 0.5F}, {5000, 1, 2}}, settings, all);
    EXPECT_EQ(all.mHits.size(), count);
    settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  }
}

TEST_F(InJolt, ShapeCastsAndContactsAgreeWithTalus) {
  attach_rough_ground();
  int casts = 0;
  int contacts = 0;
  for (int i = 0; i < 1500; ++i) {
    const Shape shapes[] = {Sphere{0.6F}, Capsule{0.4F, 0.7F}, Box{{0.3F, 0.9F, 0.5F}}};
    const Shape& shape = shapes[i % 3];
    const bench::JoltShape convex = bench::to_jolt(shape);
    const Path path = random_path(25);
    const JPH::Mat44 start = JPH::Mat44::sTranslation(start_of(path));
    const std::vector<Contact> touching = find_contacts(terrain, shape, path.from);

    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    query().CollideShape(convex.get(), JPH::Vec3::sOne(), start, {}, JPH::Vec3::sZero(), deepest);
    ASSERT_EQ(deepest.HadHit(), !touching.empty()) << i;
    if (!touching.empty()) {
      if (touching[0].depth >= shape.radius) continue;
      EXPECT_NEAR(deepest.mHit.mPenetrationDepth, touching[0].depth, 1e-3) << i;
      ++contacts;
      continue;
    }
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    query().CastShape({convex.get(), JPH::Vec3::sOne(), start, wide(path.motion)}, {},
                      JPH::Vec3::sZero(), first);
    const std::optional<Hit> expected = cast_shape(terrain, shape, path);
    ASSERT_EQ(first.HadHit(), expected.has_value()) << i;
    if (!expected) continue;
    EXPECT_NEAR(first.mHit.mFraction, expected->t, 1e-3) << i;
    ++casts;
  }
  EXPECT_GT(casts, 200);
  EXPECT_GT(contacts, 30);
}

TEST_F(InJolt, EveryKindOfShapeIsCastAndCollidedInBothOrders) {
  terrain.fill_box({{-9, -2, -9}, {9, 0, 9}}, 1);
  world.attach(terrain);
  const JPH::RefConst<JPH::Shape> ground = shape_of(world.adapter().bodies()[0]).mShape;
  const JPH::Vec3 one = JPH::Vec3::sOne();
  for (int kind = 0; kind < bench::kRigidKinds; ++kind) {
    const auto shape = JoltWorld::shape_of({.kind = static_cast<bench::RigidKind>(kind)});
    const float below = -shape->GetLocalBounds().mMin.GetY();
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    query().CastShape({shape, one, JPH::Mat44::sTranslation({0, below + 1, 0}), {0, -4, 0}}, {},
                      JPH::Vec3::sZero(), first);
    EXPECT_NEAR(first.mHit.mFraction, 0.25, 0.02) << kind;

    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    JPH::CollisionDispatch::sCollideShapeVsShape(ground, shape, one, one, JPH::Mat44::sIdentity(),
                                                 JPH::Mat44::sTranslation({0, below - 0.1F, 0}), {},
                                                 {}, {}, deepest);
    ASSERT_TRUE(deepest.HadHit()) << kind;
    EXPECT_GT(deepest.mHit.mPenetrationAxis.Normalized().GetY(), 0.999) << kind;
  }
}

TEST_F(InJolt, AVirtualCharacterWalksOverSeamsAndUpAStepToAWall) {
  terrain.fill_box({{490, -2, -9}, {540, 0, 9}}, 1);
  terrain.fill_box({{520, 0, -9}, {540, 1, 9}}, 2);
  terrain.fill_box({{530, 0, -9}, {531, 9, 9}}, 1);
  world.attach(terrain);
  const bench::JoltShape capsule = bench::to_jolt(Capsule{0.3F, 0.6F});
  JPH::CharacterVirtualSettings settings;
  settings.mShape = capsule.get();
  JPH::CharacterVirtual walker(&settings, {495, 0.95F, 0}, JPH::Quat::sIdentity(), &world.system());
  for (int step = 0; step < 600; ++step) {
    walker.SetLinearVelocity({4, -1, 0});
    walker.ExtendedUpdate(bench::kRigidStep, {0, -9.81F, 0}, {.mWalkStairsStepUp = {0, 1.1F, 0}},
                          {}, {}, {}, {}, world.scratch());
    if (step == 359) {
      EXPECT_NEAR(walker.GetPosition().GetX(), 519, 0.02);
    }
  }
  EXPECT_NEAR(walker.GetPosition().GetX(), 529.7, 0.03);
  EXPECT_NEAR(walker.GetPosition().GetY(), 1.9, 0.03);
  EXPECT_EQ(world.adapter()
                .voxel_at(walker.GetGroundBodyID(), walker.GetGroundSubShapeID(),
                          walker.GetGroundPosition())
                .value()
                .material,
            2);
}

TEST_F(InJolt, ASoftBodyRestsOnTheTerrainAndComesBackUpIfBuried) {
  terrain.fill_box({{-9, -6, -9}, {9, 0, 9}}, 1);
  world.attach(terrain);
  JPH::SoftBodyCreationSettings jelly(JPH::SoftBodySharedSettings::sCreateCube(3, 0.5F),
                                      {0, 1.5F, 0}, JPH::Quat::sIdentity(), JoltWorld::kMoving);
  jelly.mAllowSleeping = false;
  JPH::BodyInterface& bodies = world.system().GetBodyInterface();
  const JPH::BodyID body = bodies.CreateAndAddSoftBody(jelly, JPH::EActivation::Activate);
  for (int step = 0; step < 120; ++step) world.step(true);
  EXPECT_NEAR(bodies.GetPosition(body).GetY(), 0.5, 0.1);
  world.on_edit(terrain.fill_box({{-9, 0, -9}, {9, 2, 9}}, 1));
  for (int step = 0; step < 400; ++step) world.step(true);
  EXPECT_NEAR(bodies.GetPosition(body).GetY(), 2.5, 0.1);
}

TEST_F(InJolt, ATriangleInTheAirIsNotInSolidWithItsOrigin) {
  terrain.fill_box({{-9, -2, -9}, {9, 0, 9}}, 1);
  terrain.set({2, 1, 2}, 1);
  world.attach(terrain);
  const JPH::RefConst<JPH::Shape> triangle =
      new JPH::TriangleShape({0, 2.5F, 0}, {0, 2.5F, 3}, {3, 2.5F, 0});
  JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> all;
  query().CollideShape(triangle, JPH::Vec3::sOne(), JPH::Mat44::sTranslation({0, -1, 0}), {},
                       JPH::Vec3::sZero(), all);
  EXPECT_TRUE(all.mHits.empty());
}

TEST_F(InJolt, ScaledAndMirroredShapesMeetTheirScaledSurfaces) {
  terrain.fill_box({{1, -2, -9}, {9, 1, 9}}, 1);
  world.attach(terrain);
  const JPH::RefConst<JPH::Shape> ground =
      new JPH::ScaledShape(shape_of(world.adapter().bodies()[0]).mShape, {-2, 3, 1});
  const JPH::TransformedShape placed(JPH::Vec3::sZero(), JPH::Quat::sIdentity(), ground, {});
  const JPH::Vec3 twice = JPH::Vec3::sReplicate(2);
  for (const Shape& shape : {Shape(Sphere{0.5F}), Shape(Box{{0.5F, 0.5F, 0.5F}})}) {
    const bench::JoltShape convex = bench::to_jolt(shape);
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    placed.CollideShape(convex.get(), twice, JPH::Mat44::sTranslation({-9, 3.9F, 0}), {},
                        JPH::Vec3::sZero(), deepest);
    ASSERT_TRUE(deepest.HadHit());
    EXPECT_NEAR(deepest.mHit.mPenetrationDepth, 0.1, 1e-3);
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    placed.CastShape({convex.get(), twice, JPH::Mat44::sTranslation({3, 0, 0}), {-8, 0, 0}}, {},
                     JPH::Vec3::sZero(), first);
    ASSERT_TRUE(first.HadHit());
    EXPECT_NEAR(first.mHit.mFraction, 0.5, 1e-3);
  }
}

TEST_F(InJolt, RaysAndPointsReachGroundThatIsNotLoaded) {
  const auto fill = [](const CellBox& /*chunk*/, std::span<Material> voxels) {
    std::ranges::fill(voxels, 7);
  };
  terrain =
      VoxelTerrainCollider({.fill = fill, .bounds = CellBox{{-8192, -9, -8192}, {8192, 0, 8192}}});
  world.attach(terrain);
  EXPECT_EQ(world.adapter().bodies().size(), 17U * 17U);
  const JPH::RRayCast ray({0.5F, 10, 0.5F}, {1200, -20, 0});
  JPH::RayCastResult nearest;
  JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> collected;
  query().CastRay(ray, nearest);
  query().CastRay(ray, {}, collected);
  for (const JPH::RayCastResult& hit : {nearest, collected.mHit}) {
    EXPECT_EQ(world.adapter().voxel_at(hit.mBodyID, hit.mSubShapeID2, ray.GetPointOnRay(0.5F)),
              (Voxel{{600, -1, 0}, 7}));
  }
  JPH::AllHitCollisionCollector<JPH::CollidePointCollector> inside;
  query().CollidePoint({-8000, -1, 8000}, inside);
  EXPECT_EQ(inside.mHits.size(), 1U);
  EXPECT_EQ(terrain.stream_stats().loaded_chunks, 0U);
}

TEST_F(InJolt, PointsMaterialsAndFacesComeFromTheVoxels) {
  terrain.fill_box({{0, -1, 0}, {2, 0, 3}}, 2);
  const JPH::RefConst<JPH::PhysicsMaterial> ice = new JPH::PhysicsMaterialSimple();
  const JoltTerrain ground(terrain, world.system(), {.materials = {nullptr, nullptr, ice}});
  JPH::AllHitCollisionCollector<JPH::CollidePointCollector> inside;
  query().CollidePoint({1, 0.5F, 1}, inside);
  query().CollidePoint({1, -0.5F, 1}, inside);
  EXPECT_EQ(inside.mHits.size(), 1U);

  JPH::RayCastResult hit;
  ASSERT_TRUE(query().CastRay({{1.5F, 1, 2.5F}, {0, -2, 0}}, hit));
  EXPECT_EQ(shape_of(hit.mBodyID).GetMaterial(hit.mSubShapeID2), ice.GetPtr());
  JPH::Shape::SupportingFace face;
  shape_of(hit.mBodyID).GetSupportingFace(hit.mSubShapeID2, {0, -1, 0}, JPH::Vec3::sZero(), face);
  ASSERT_EQ(face.size(), 4U);
  EXPECT_EQ(narrow((face[1] - face[0]).Cross(face[2] - face[0])), (Vec3{0, 6, 0}));
  EXPECT_EQ(ground.voxel_at(JPH::BodyID(), hit.mSubShapeID2, {0, 0, 0}), std::nullopt);
}

TEST_F(InJolt, ListedTrianglesCoverTheSurfaceOnceAcrossAllBodies) {
  attach_rough_ground();
  double area = 0;
  for (const JPH::BodyID& body : world.adapter().bodies()) {
    JPH::Shape::GetTrianglesContext context;
    const JPH::TransformedShape shape = shape_of(body);
    shape.GetTrianglesStart(context, {JPH::Vec3::sZero(), 5000.0F}, JPH::Vec3::sZero());
    JPH::Float3 vertices[3 * 33];
    while (const int count = shape.GetTrianglesNext(context, 33, vertices)) {
      for (int i = 0; i < 3 * count; i += 3) {
        const JPH::Vec3 first(vertices[i]);
        area += (JPH::Vec3(vertices[i + 1]) - first)
                    .Cross(JPH::Vec3(vertices[i + 2]) - first)
                    .Length() /
                2;
      }
    }
  }
  EXPECT_EQ(area, static_cast<double>(terrain.exposed_area()));
}

TEST_F(InJolt, TheTerrainRefusesToMove) {
  terrain.set({0, 0, 0}, 1);
  world.attach(terrain);
  JPH::BodyCreationSettings settings(shape_of(world.adapter().bodies()[0]).mShape, {0, 9, 0},
                                     JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic,
                                     JoltWorld::kMoving);
  world.set_bodies({{{.position = {0, 9, 0}}}});
  JPH::BodyInterface& bodies = world.system().GetBodyInterface();
  JPH::BodyIDVector awake;
  world.system().GetActiveBodies(JPH::EBodyType::RigidBody, awake);
  // Jolt asks for its mass while it holds the body's lock.
  bodies.SetShape(awake[0], settings.GetShape(), true, JPH::EActivation::Activate);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
  EXPECT_THROW(world.adapter().activate_regions(), Error) << "for as long as it has the shape";
  bodies.SetShape(awake[0], JoltWorld::shape_of({}), true, JPH::EActivation::Activate);
  EXPECT_NO_THROW(world.step(true));

  JPH::StateRecorderImpl saved;
  settings.GetShape()->SaveBinaryState(saved);
  EXPECT_THROW(world.adapter().activate_regions(), Error);
}

TEST_F(InJolt, AVirtualCharacterKeepsItsPaceAlongTheSideOfAStair) {
  const auto real = [&](double low, double high) {
    return static_cast<float>(random.real(low, high));
  };
  for (int trial = 0; trial < 120; ++trial) {
    const int metre = std::array{1, 2, 4, 10}[trial % 4];
    const int tread = 1 + trial / 4 % 3;
    terrain = VoxelTerrainCollider(VoxelOctree(), {.voxel_size = 1.0 / metre});
    terrain.fill_box({{-9 * metre, -1, -9 * metre}, {20 * metre, 0, 9 * metre}}, 1);
    // Its side is the plane z = 0. It goes up, and down again.
    for (int step = 0; step < 3 * metre; ++step)
      terrain.fill_box(
          {{tread * step - metre, step, -2 * metre}, {18 * metre - tread * step, step + 1, 0}}, 1);
    const JoltTerrain ground(terrain, world.system());
    const float radius = real(0.2, 0.6);
    const float height = radius + real(0.3, 0.8);
    const bench::JoltShape shape =
        bench::to_jolt(trial < 40 ? Shape(Capsule{radius, height - radius})
                                  : Shape(Box{{radius, height, radius}}));
    JPH::CharacterVirtualSettings settings;
    settings.mShape = shape.get();
    JPH::CharacterVirtual walker(&settings, {0, height, radius + real(0, 0.04)},
                                 JPH::Quat::sIdentity(), &world.system());
    const JPH::Vec3 velocity = {real(2, 8), -0.2F, trial % 5 == 0 ? 0 : -real(0, 3)};
    for (int step = 0; step < static_cast<int>(15 / velocity.GetX() / bench::kRigidStep); ++step) {
      walker.SetLinearVelocity(velocity);
      walker.Update(bench::kRigidStep, {0, -9.81F, 0}, {}, {}, {}, {}, world.scratch());
    }
    EXPECT_GT(walker.GetPosition().GetX(), 14.5) << trial;
  }
}

TEST_F(InJolt, ACastIsAsWideAsItsExtraConvexRadiusWhereJoltHasOne) {
  terrain.fill_box({{0, -2, -9}, {9, 0, 9}}, 1);
  world.attach(terrain);
  const auto hits = [&](auto settings) {
    if constexpr (requires { settings.mExtraConvexRadius; }) settings.mExtraConvexRadius = 0.5F;
    JPH::AnyHitCollisionCollector<JPH::CastShapeCollector> any;
    query().CastShape({JoltWorld::shape_of({}),
                       JPH::Vec3::sOne(),
                       JPH::Mat44::sTranslation({-4, 0.6F, 0}),
                       {8, 0, 0}},
                      settings, JPH::Vec3::sZero(), any);
    EXPECT_EQ(any.HadHit(), requires { settings.mExtraConvexRadius; });
  };
  hits(JPH::ShapeCastSettings());
}

TEST_F(InJolt, BadOptionsOrNoRoomAreRefusedAndLeaveNoBodies) {
  terrain.fill_box({{-2000, 0, 0}, {2000, 1, 1}}, 1);
  JoltWorld cramped(0, 3);
  EXPECT_THROW(cramped.attach(terrain), Error);
  EXPECT_EQ(cramped.system().GetNumBodies(), 0U);
  EXPECT_THROW(JoltTerrain(terrain, world.system(), {.friction = NAN}), Error);
  EXPECT_THROW(JoltTerrain(terrain, world.system(), {.margin_voxels = -1}), Error);
  EXPECT_THROW(JoltTerrain(terrain, world.system(), {.sub_type = JPH::EShapeSubType::Mesh}), Error);
  EXPECT_EQ(JoltTerrain(terrain, world.system()).bodies().size(), 5U);
  EXPECT_EQ(world.system().GetNumBodies(), 0U);
}

}  // namespace
}  // namespace talus
