// The adapters for Jolt and Bullet, as release 0.1 declared them.

#include "talus/adapters/bullet/terrain.h"
#include "talus/adapters/jolt/terrain.h"
#include "talus/adapters/voxel.h"
#include "talus/tests/release/pin.h"

// Jolt's own headers must follow Jolt.h.
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/RegisterTypes.h>

namespace talus::test {
namespace {

static_assert(Comparable<Voxel>);

/// A floor of material 7 below y = 0.
struct Engines : testing::Test {
  Engines() { terrain.fill_box({{-8, -4, -8}, {8, 0, 8}}, 7); }

  template <class Adapter>
  void keep_up(Adapter& adapter) {
    adapter.activate_regions();
    adapter.activate_regions(std::vector<Aabb>{{{0, 0, 0}, {1, 1, 1}}});
    PIN(terrain.cache_stats().cached_regions > 0);
    adapter.on_edit(terrain.set({0, -1, 0}, 9));
  }

  VoxelTerrainCollider terrain{VoxelOctree()};
};

TEST_F(Engines, Jolt) {
  PIN_STRUCT(Voxel, (cell, Cell), (material, Material));
  PIN_STRUCT(JoltTerrainOptions, (layer, JPH::ObjectLayer), (friction, float, 0.2F),
             (restitution, float), (margin_voxels, double, 4),
             (materials, std::vector<JPH::RefConst<JPH::PhysicsMaterial>>),
             (sub_type, JPH::EShapeSubType, JPH::EShapeSubType::User1));
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  const JPH::ObjectVsBroadPhaseLayerFilter trees;
  const JPH::ObjectLayerPairFilter pairs;
  JPH::PhysicsSystem system;
  system.Init(64, 0, 64, 64, layers, trees, pairs);
  const auto friction_of = [&](const JoltTerrain& adapter) {
    return system.GetBodyInterface().GetFriction(
        as<std::span<const JPH::BodyID>>(adapter.bodies()).front());
  };
  PIN(friction_of({terrain, system, {.friction = 1}}) == 1);

  JoltTerrain ground(terrain, system);
  keep_up(ground);
  JPH::RayCastResult hit;
  PIN(system.GetNarrowPhaseQuery().CastRay({{0.5F, 1, 0.5F}, {0, -2, 0}}, hit));
  const auto voxel = as<std::optional<Voxel>>(
      std::as_const(ground).voxel_at(hit.mBodyID, hit.mSubShapeID2, {0.5F, 0, 0.5F}));
  PIN(voxel.value().material == 9 && friction_of(ground) == 0.2F);
}

TEST_F(Engines, Bullet) {
  PIN_STRUCT(BulletTerrainOptions, (collision_group, int, 2), (collision_mask, int, ~2),
             (friction, btScalar, 0.5F), (restitution, btScalar), (margin_voxels, double, 4));
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btCollisionWorld world(&dispatcher, &broadphase, &configuration);
  PIN(BulletTerrain(terrain, world, {.friction = 1}).object().getFriction() == 1);

  BulletTerrain ground(terrain, world);
  keep_up(ground);
  struct Ray : btCollisionWorld::RayResultCallback {
    btScalar addSingleResult(btCollisionWorld::LocalRayResult& result, bool) override {
      ids = *result.m_localShapeInfo;
      return result.m_hitFraction;
    }
    btCollisionWorld::LocalShapeInfo ids = {};
  } ray;
  world.rayTest({0.5F, 1, 0.5F}, {0.5F, -1, 0.5F}, ray);
  const BulletTerrain& reader = ground;
  const btCollisionObject* object = &as<const btCollisionObject&>(reader.object());
  const auto voxel = as<std::optional<Voxel>>(
      reader.voxel_at(object, ray.ids.m_shapePart, ray.ids.m_triangleIndex, {0.5F, 0, 0.5F}));
  PIN(voxel.value().material == 9 && as<btCollisionObject&>(ground.object()).getFriction() == 0.5F);
}

}  // namespace
}  // namespace talus::test
