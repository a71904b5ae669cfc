// Pieces as bodies, in each real engine.
#include <cmath>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "talus/adapters/bullet/piece.h"
#include "talus/adapters/jolt/piece.h"
#include "talus/bench/engines/bullet_world.h"
#include "talus/bench/engines/jolt_world.h"
#include "talus/bench/peers/bullet_vector.h"
#include "talus/bench/peers/jolt.h"
#include "talus/bench/peers/jolt_vector.h"
#include "talus/core/error.h"
#include "talus/tests/support/cells.h"

// Jolt's own headers must follow Jolt.h.
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace talus {
namespace {

using bench::kRigidStep;

struct Jolt {
  using Body = JoltPiece;
  using Options = JoltPieceOptions;

  auto& host() { return world.system(); }
  auto& bodies() { return host().GetBodyInterface(); }
  static Options options() { return {.layer = bench::JoltWorld::kMoving, .friction = 0.5F}; }
  void spin(Body& piece, float rate) { bodies().SetAngularVelocity(piece.body(), {0, rate, 0}); }
  void raise(Body& piece, float by) {
    bodies().SetLinearVelocity(piece.body(), {0, by / kRigidStep, 0});
  }
  Vec3 velocity(Body& piece) { return bench::narrow(bodies().GetLinearVelocity(piece.body())); }

  std::optional<Voxel> voxel_under(const Body& piece, const Vec3& from) {
    const JPH::RRayCast ray({from.x, from.y, from.z}, {0, -20, 0});
    JPH::RayCastResult hit;
    if (!host().GetNarrowPhaseQuery().CastRay(ray, hit) || hit.mBodyID != piece.body()) return {};
    return piece.voxel_at(ray.GetPointOnRay(hit.mFraction));
  }

  bench::JoltWorld world{(bench::start_jolt(), 0)};
};

struct Bullet {
  using Body = BulletPiece;
  using Options = BulletPieceOptions;

  auto& host() { return world.world(); }
  static Options options() { return {}; }
  static void spin(Body& piece, float rate) { piece.body().setAngularVelocity({0, rate, 0}); }
  static void raise(Body& piece, float by) {
    piece.body().getWorldTransform().getOrigin() += {0, by, 0};
  }
  static Vec3 velocity(Body& piece) { return bench::narrow(piece.body().getLinearVelocity()); }

  std::optional<Voxel> voxel_under(const Body& piece, const Vec3& from) {
    btCollisionWorld::ClosestRayResultCallback hit({from.x, from.y, from.z},
                                                   {from.x, from.y - 20, from.z});
    host().rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
    if (hit.m_collisionObject != &piece.body()) return {};
    return piece.voxel_at(hit.m_hitPointWorld);
  }

  bench::BulletWorld world;
};

/// On voxels of 0.25.
template <class Engine>
class Pieces : public ::testing::Test {
 protected:
  using Body = Engine::Body;

  Pieces() {
    terrain.fill_box({{-200, -8, -200}, {200, 0, 200}}, 1);
    engine.world.attach(terrain);
  }

  static LiftedPiece block(const Cell& size, const Point& position, double voxel_size = 0.25) {
    LiftedPiece piece = {VoxelTerrainCollider(VoxelOctree(), {.voxel_size = voxel_size}),
                         {position}};
    piece.voxels.fill_box({{}, size}, 2);
    return piece;
  }

  Body add(LiftedPiece&& piece, const Engine::Options& options = Engine::options()) {
    return {engine.host(), std::move(piece), options};
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) engine.world.step(true);
  }

  VoxelTerrainCollider terrain{VoxelOctree(), {.voxel_size = 0.25}};
  Engine engine;
};

using Engines = ::testing::Types<Jolt, Bullet>;
TYPED_TEST_SUITE(Pieces, Engines);

TYPED_TEST(Pieces, ABeamThatIsCutLooseFallsAndAHitLeadsBackToItsVoxel) {
  this->terrain.fill_box({{0, 0, 0}, {2, 14, 4}}, 1);
  this->terrain.fill_box({{2, 12, 0}, {23, 14, 4}}, 2);
  this->terrain.set({13, 13, 1}, 7);
  const auto loose =
      find_pieces_around(this->terrain, this->terrain.fill_box({{2, 12, 0}, {3, 14, 4}}, kAir));
  ASSERT_EQ(loose.size(), 1U);
  const typename TestFixture::Body beam(this->engine.world.adapter(), loose[0],
                                        TypeParam::options());
  EXPECT_EQ(this->terrain.octree().material_at({13, 13, 1}), kAir);
  this->run(200);
  EXPECT_NEAR(beam.pose().position.y, 0, 0.03);
  EXPECT_EQ(this->engine.voxel_under(beam, {3.375F, 9, 0.375F}), (Voxel{{10, 1, 1}, 7}));
  EXPECT_EQ(stamp(this->terrain, beam.voxels(), beam.pose()), (CellBox{{3, 0, 0}, {23, 2, 4}}));
}

TYPED_TEST(Pieces, TheyStackAndFallWhenTheOneBeneathGoes) {
  for (const double size : {0.05, 0.25, 1.0}) {
    const int metre = static_cast<int>(std::round(1 / size));
    std::optional lower = this->add(this->block({2 * metre, metre, 2 * metre}, {0, 0.1, 0}, size));
    const auto upper = this->add(this->block({metre, metre, metre}, {0.5, 1.3, 0.5}, size));
    this->run(300);
    EXPECT_NEAR(upper.pose().position.y, 1, 0.05) << size;
    lower.reset();
    this->run(120);
    EXPECT_NEAR(upper.pose().position.y, 0, 0.03) << size;
  }
}

TYPED_TEST(Pieces, DensityDecidesWhichWayAPlankTips) {
  this->engine.world.on_edit(this->terrain.fill_box({{-1, 0, -9}, {1, 2, 9}}, 1));
  LiftedPiece plank = this->block({24, 1, 4}, {-2, 0.5, 0});
  plank.voxels.fill_box({{0, 0, 0}, {2, 1, 4}}, 3);
  auto options = TypeParam::options();
  options.mass = {.density = 500, .densities = {{3, 11000}}};
  const auto body = this->add(std::move(plank), options);
  this->run(200);
  EXPECT_NEAR(body.pose().position.y, 0, 0.03) << "the short end is the heavy one";
}

TYPED_TEST(Pieces, AKinematicLiftCarriesACrate) {
  auto options = TypeParam::options();
  options.kinematic = true;
  auto lift = this->add(this->block({12, 1, 12}, {-1.5, 0, -1.5}), options);
  this->engine.world.set_bodies({{{.kind = bench::RigidKind::kCrate, .position = {0, 0.55F, 0}}}});
  for (int step = 0; step < 200; ++step) {
    this->engine.raise(lift, 0.01F);
    this->run(1);
  }
  EXPECT_NEAR(lift.pose().position.y, 2, 0.01);
  EXPECT_NEAR(this->engine.world.position(0).y, 2.55, 0.04);
  EXPECT_NEAR(this->engine.world.velocity(0).y, 0.6, 0.1);
}

TYPED_TEST(Pieces, ASpinningBarThatIsCutFliesApartWithItsMomentum) {
  auto bar = this->add(this->block({25, 2, 2}, {0, 50, 0}));
  this->engine.spin(bar, 2);
  const Point before = bar.pose().position;
  auto parts = bar.on_edit(bar.voxels().fill_box({{16, 0, 0}, {17, 2, 2}}, kAir));
  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(bar.voxels().octree().solid_count(), 64U);
  EXPECT_EQ(parts[0].voxels().octree().solid_count(), 32U);
  EXPECT_NEAR(bar.pose().position.x, before.x, 1e-4);
  EXPECT_NEAR(parts[0].pose().position.x, 4.25, 1e-4);
  EXPECT_NEAR(this->engine.velocity(bar).z, 2 * 1.125, 1e-3);
  EXPECT_NEAR(this->engine.velocity(parts[0]).z, -2 * 2.125, 1e-3);
  this->run(500);
  EXPECT_LT(std::abs(bar.pose().position.y - 0.25) + std::abs(parts[0].pose().position.y - 0.25),
            0.6);

  const Point end = parts[0].to_piece(parts[0].pose().position);
  EXPECT_TRUE(parts[0].on_edit(parts[0].voxels().fill_sphere(end, 9, kAir)).empty());
  EXPECT_TRUE(parts[0].empty());
  this->run(10);
}

TYPED_TEST(Pieces, OneWithTooManyBoxesIsRefusedAndStaysInTheTerrain) {
  // A plate with a forest of posts.
  this->terrain.fill_box({{0, 9, 0}, {260, 10, 260}}, 1);
  test::for_each_cell({{}, {130, 1, 130}},
                      [&](const Cell& at) { this->terrain.set(at * 2 + Cell{0, 10, 0}, 1); });
  const std::uint64_t voxels = this->terrain.octree().solid_count();
  const Piece piece = find_pieces(this->terrain, {{0, 5, 0}, {300, 20, 300}}).at(0);
  using Body = TestFixture::Body;
  EXPECT_THROW(Body(this->engine.world.adapter(), piece), Error);
  EXPECT_EQ(this->terrain.octree().solid_count(), voxels);
  EXPECT_THROW(this->add(this->block({}, {})), Error);
  EXPECT_THROW(this->add(this->block({1, 1, 1}, {NAN, 0, 0})), Error);
}

using JoltPieces = Pieces<Jolt>;

TEST_F(JoltPieces, AVirtualCharacterRidesALift) {
  const JoltPiece lift = add(block({12, 1, 12}, {-1.5, 0, -1.5}), {.layer = 1, .kinematic = true});
  engine.bodies().SetLinearVelocity(lift.body(), {0.5F, 1, 0});
  const bench::JoltShape capsule = bench::to_jolt(Capsule{0.3F, 0.6F});
  JPH::CharacterVirtualSettings settings;
  settings.mShape = capsule.get();
  JPH::CharacterVirtual rider(&settings, {0, 1.16F, 0}, JPH::Quat::sIdentity(), &engine.host());
  for (int step = 0; step < 120; ++step) {
    rider.SetLinearVelocity(rider.GetGroundVelocity() + JPH::Vec3(0, -0.2F, 0));
    rider.Update(kRigidStep, {0, -9.81F, 0}, {}, {}, {}, {}, engine.world.scratch());
    run(1);
  }
  EXPECT_NEAR(rider.GetPosition().GetX(), 1, 0.05);
  EXPECT_NEAR(rider.GetPosition().GetY(), 3.17, 0.05);
  EXPECT_EQ(lift.voxel_at(rider.GetGroundPosition()).value().material, 2);
}

}  // namespace
}  // namespace talus
