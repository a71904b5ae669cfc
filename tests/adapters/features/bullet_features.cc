#include <memory>
#include <optional>
#include <type_traits>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/Gimpact/btGImpactCollisionAlgorithm.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include "talus/adapters/bullet/terrain.h"
#include "talus/bench/peers/bullet.h"
#include "talus/bench/peers/bullet_vector.h"
#include "talus/tests/adapters/features/features.h"

namespace talus::test {
namespace {

using bench::at;
using bench::narrow;

template <class World = btSoftRigidDynamicsWorld>
struct Scene {
  explicit Scene(Ground& floor) : ground(floor) {
    world.setGravity({0, -9.81F, 0});
    world.getPairCache()->setInternalGhostPairCallback(&ghost_pairs);
    btGImpactCollisionAlgorithm::registerAlgorithm(&dispatcher);
    ground.is_mesh ? add_mesh() : static_cast<void>(adapter.emplace(ground.terrain, world));
  }

  ~Scene() {
    adapter.reset();
    while (world.getNumCollisionObjects() > 0)
      world.removeCollisionObject(world.getCollisionObjectArray()[0]);
  }

  void add_mesh() {
    if (mesh_body) world.removeRigidBody(&*mesh_body);
    mesh.emplace(ground.mesh());
    world.addRigidBody(&mesh_body.emplace(0, nullptr, mesh->object().getCollisionShape()));
  }

  template <class Kind, class... Arguments>
  Kind& own(Arguments&&... arguments) {
    auto made = std::shared_ptr<Kind>(new Kind(std::forward<Arguments>(arguments)...));
    owned.push_back(made);
    return *made;
  }

  btRigidBody& add(btCollisionShape& shape, btScalar mass, const Vec3& position) {
    btVector3 inertia;
    shape.calculateLocalInertia(mass, inertia);
    auto& body = own<btRigidBody>(mass, nullptr, &shape, inertia);
    body.setCenterOfMassTransform(at(position));
    world.addRigidBody(&body);
    return body;
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      if (adapter) adapter->activate_regions();
      world.stepSimulation(1.0F / 60, 0);
    }
  }

  void dig(const Aabb& box) {
    const CellBox changed = ground.dig(box);
    if (adapter) return adapter->on_edit(changed);
    add_mesh();
    for (int i = 0; i < world.getNumCollisionObjects(); ++i)
      world.getCollisionObjectArray()[i]->activate();
  }

  Ground& ground;
  std::vector<std::shared_ptr<void>> owned;
  btGhostPairCallback ghost_pairs;
  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  std::conditional_t<std::is_same_v<World, btMultiBodyDynamicsWorld>, btMultiBodyConstraintSolver,
                     btSequentialImpulseConstraintSolver>
      solver;
  World world{&dispatcher, &broadphase, &solver, &configuration};
  std::optional<BulletTerrain> adapter;
  std::optional<bench::BulletMesh> mesh;
  std::optional<btRigidBody> mesh_body;
};

/// It faces +z.
btRaycastVehicle& add_car(Scene<>& scene) {
  btRigidBody& chassis =
      scene.add(scene.own<btBoxShape>(btVector3(1, 0.3F, 2)), 800, {-9, 1.3F, -20});
  btRaycastVehicle::btVehicleTuning tuning;
  tuning.m_suspensionStiffness = 20;
  tuning.m_suspensionDamping = tuning.m_suspensionCompression = 3;
  auto& car = scene.own<btRaycastVehicle>(tuning, &chassis,
                                          &scene.own<btDefaultVehicleRaycaster>(&scene.world));
  car.setCoordinateSystem(0, 1, 2);
  for (const btScalar z : {1.5F, -1.5F}) {
    for (const btScalar x : {1.0F, -1.0F})
      car.addWheel({x, -0.2F, z}, {0, -1, 0}, {-1, 0, 0}, 0.6F, 0.5F, tuning, z > 0);
  }
  scene.world.addVehicle(&car);
  return car;
}

Vec3 drive_a_car(Ground& ground) {
  Scene scene(ground);
  btRaycastVehicle& car = add_car(scene);
  car.getRigidBody()->setActivationState(DISABLE_DEACTIVATION);
  for (const int wheel : {2, 3}) car.applyEngineForce(800, wheel);
  scene.run(300);
  return narrow(car.getRigidBody()->getCenterOfMassPosition());
}

Vec3 dig_under_a_sleeping_car(Ground& ground) {
  Scene scene(ground);
  const btRigidBody& chassis = *add_car(scene).getRigidBody();
  scene.run(300);
  if (chassis.isActive()) return {};
  scene.dig({{-12, -4, -24}, {-6, 0, -16}});
  scene.run(300);
  return narrow(chassis.getCenterOfMassPosition());
}

btSoftBody& add_cloth(Scene<>& scene, Vec3 centre) {
  btSoftBodyWorldInfo& info = scene.world.getWorldInfo();
  const auto corner = [&](float x, float z) { return bench::wide(centre + Vec3{x, 0, z}); };
  const std::shared_ptr<btSoftBody> cloth(btSoftBodyHelpers::CreatePatch(
      info, corner(-1, -1), corner(1, -1), corner(-1, 1), corner(1, 1), 7, 7, 0, true));
  scene.owned.push_back(cloth);
  cloth->setTotalMass(1);
  scene.world.addSoftBody(cloth.get());
  return *cloth;
}

Vec3 middle_of(const btSoftBody& cloth) { return narrow(cloth.m_nodes[24].m_x); }

/// The lowest of many.
Vec3 drop_cloths(Ground& ground) {
  Scene scene(ground);
  std::vector<btSoftBody*> cloths;
  for (const Vec3& place : {Vec3{10, 1, 3}, {3, 1, 10}, {-9, 1, -9}, {0, 1, 0}, {16, 1, -16}})
    cloths.push_back(&add_cloth(scene, place));
  scene.run(120);
  float lowest = 1;
  for (const btSoftBody* cloth : cloths) lowest = std::min(lowest, middle_of(*cloth).y);
  return {0, lowest, 0};
}

Vec3 dig_under_a_cloth(Ground& ground) {
  Scene scene(ground);
  const btSoftBody& cloth = add_cloth(scene, {10, 1, 3});
  scene.run(60);
  scene.dig({{7, -2, 0}, {13, 0, 6}});
  scene.run(120);
  return middle_of(cloth);
}

Vec3 drop_a_cloth_of_clusters(Ground& ground) {
  Scene scene(ground);
  btSoftBody& cloth = add_cloth(scene, {10, 1, 3});
  cloth.m_cfg.collisions = btSoftBody::fCollision::CL_RS;
  cloth.generateClusters(8);
  scene.run(120);
  return middle_of(cloth);
}

Vec3 drop_a_ragdoll(Ground& ground) {
  Scene scene(ground);
  auto& limb = scene.own<btCapsuleShapeX>(0.1F, 0.3F);
  btRigidBody* last = nullptr;
  for (int link = 0; link < 6; ++link) {
    btRigidBody& next = scene.add(limb, 1, {-9 + 0.6F * static_cast<float>(link), 2, 0});
    next.setDamping(0.05F, 0.85F);
    if (last != nullptr) {
      auto& joint =
          scene.own<btConeTwistConstraint>(*last, next, at({0.3F, 0, 0}), at({-0.3F, 0, 0}));
      joint.setLimit(1, 1, 1);
      scene.world.addConstraint(&joint, true);
    }
    last = &next;
  }
  scene.run(200);
  while (scene.world.getNumConstraints() > 0)
    scene.world.removeConstraint(scene.world.getConstraint(0));
  return narrow(last->getCenterOfMassPosition());
}

Vec3 drop_a_multibody(Ground& ground) {
  Scene<btMultiBodyDynamicsWorld> scene(ground);
  auto& box = scene.own<btBoxShape>(btVector3(0.4F, 0.2F, 0.2F));
  const btVector3 inertia(0.1F, 0.1F, 0.1F);
  auto& arm = scene.own<btMultiBody>(2, 1, inertia, false, false);
  arm.setBasePos({-9, 1, 0});
  for (const int link : {0, 1})
    arm.setupRevolute(link, 1, inertia, link - 1, btQuaternion::getIdentity(), {0, 0, 1},
                      {0.5F, 0, 0}, {0.5F, 0, 0}, true);
  arm.finalizeMultiDof();
  scene.world.addMultiBody(&arm);
  for (const int link : {-1, 0, 1}) {
    auto& collider = scene.own<btMultiBodyLinkCollider>(&arm, link);
    collider.setCollisionShape(&box);
    collider.setWorldTransform(at({static_cast<float>(link) - 8, 1, 0}));
    link < 0 ? arm.setBaseCollider(&collider)
             : static_cast<void>(arm.getLink(link).m_collider = &collider);
    scene.world.addCollisionObject(&collider, btBroadphaseProxy::DefaultFilter,
                                   btBroadphaseProxy::AllFilter);
  }
  scene.run(200);
  return narrow(arm.getLink(1).m_collider->getWorldTransform().getOrigin());
}

btPairCachingGhostObject& add_ghost(Scene<>& scene, btConvexShape& shape, const Vec3& position,
                                    int flags) {
  auto& ghost = scene.own<btPairCachingGhostObject>();
  ghost.setCollisionShape(&shape);
  ghost.setCollisionFlags(flags);
  ghost.setWorldTransform(at(position));
  scene.world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                 btBroadphaseProxy::AllFilter);
  return ghost;
}

/// Where it first senses the ground.
Vec3 lower_a_sensor(Ground& ground) {
  Scene scene(ground);
  btGhostObject& sensor = add_ghost(scene, scene.own<btSphereShape>(0.5F), {-5, 1, 0},
                                    btCollisionObject::CF_NO_CONTACT_RESPONSE);
  sensor.setActivationState(DISABLE_DEACTIVATION);
  const auto touches = [&] {
    return scene.dispatcher.getNumManifolds() > 0 &&
           scene.dispatcher.getManifoldByIndexInternal(0)->getNumContacts() > 0;
  };
  for (int step = 0; step < 200 && !touches(); ++step) {
    sensor.getWorldTransform().getOrigin() -= {0, 0.01F, 0};
    scene.run(1);
  }
  return narrow(sensor.getWorldTransform().getOrigin());
}

Vec3 walk_a_character_to_the_wall(Ground& ground) {
  Scene scene(ground);
  auto& capsule = scene.own<btCapsuleShapeZ>(0.3F, 1.2F);
  auto& ghost = add_ghost(scene, capsule, {-20, 1, 0}, btCollisionObject::CF_CHARACTER_OBJECT);
  auto& walker =
      scene.own<btKinematicCharacterController>(&ghost, &capsule, 0.35F, btVector3(0, 1, 0));
  scene.world.addAction(&walker);
  walker.setWalkDirection({0.1F, 0, 0});
  scene.run(500);
  return narrow(ghost.getWorldTransform().getOrigin());
}

Vec3 drop_a_moving_mesh(Ground& ground) {
  Scene scene(ground);
  auto& triangles = scene.own<btTriangleMesh>();
  const btVector3 corners[] = {{1, -0.3F, 0}, {-0.5F, -0.3F, 1}, {-0.5F, -0.3F, -1}, {0, 0.9F, 0}};
  for (int i = 0; i < 4; ++i)
    triangles.addTriangle(corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]);
  auto& shape = scene.own<btGImpactMeshShape>(&triangles);
  shape.updateBound();
  const btRigidBody& body = scene.add(shape, 1, {-9, 0.5F, 3});
  scene.run(200);
  return narrow(body.getCenterOfMassPosition());
}

}  // namespace

std::vector<Feature> bullet_features() {
  return {
      {"RaycastVehicle", drive_a_car, {-9, 1.18F, 5}, {0.2F, 0.05F, 1}},
      {"SleepingCarOverANewPit", dig_under_a_sleeping_car, {-9, -2.82F, -20}, {0.3F, 0.05F, 0.3F}},
      {"Cloth", drop_cloths, {0, 0.3F, 0}, {0, 0.1F, 0}},
      {"ClothOverANewPit", dig_under_a_cloth, {10, -1.7F, 3}, {0.3F, 0.1F, 0.3F}},
      {"ClothOfClusters", drop_a_cloth_of_clusters, {10, 0.45F, 3}, {0.5F, 0.2F, 0.5F}},
      {"Ragdoll", drop_a_ragdoll, {-6, 0.1F, 0}, {0.3F, 0.03F, 0.5F}},
      {"Multibody", drop_a_multibody, {-7, 0.2F, 0}, {0.2F, 0.03F, 0.2F}},
      {"Sensor", lower_a_sensor, {-5, 0.5F, 0}, {0, 0.03F, 0}},
      {"Character", walk_a_character_to_the_wall, {23.7F, 0.9F, 0}, {0.1F, 0.1F, 0.3F}},
      {"GImpactMesh", drop_a_moving_mesh, {-9, 0.3F, 3}, {0.3F, 0.05F, 0.3F}},
  };
}

}  // namespace talus::test
