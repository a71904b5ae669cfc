#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/Character.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "talus/bench/engines/jolt_world.h"
#include "talus/bench/peers/jolt.h"
#include "talus/bench/peers/jolt_vector.h"
#include "talus/tests/adapters/features/features.h"

namespace talus::test {
namespace {

using bench::JoltWorld;
using bench::narrow;

struct Scene {
  explicit Scene(Ground& floor) : ground(floor), world((bench::start_jolt(), 0)) {
    ground.is_mesh ? world.set_mesh(0, ground.mesh(), bench::BuildFor::kQueries)
                   : world.attach(ground.terrain);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) world.step(true);
  }

  void dig(const Aabb& box) {
    world.on_edit(ground.dig(box));
    if (!ground.is_mesh) return;
    world.set_mesh(0, ground.mesh(), bench::BuildFor::kQueries);
    bodies().ActivateBodiesInAABox({JPH::Vec3::sZero(), 99.0F}, {}, {});
  }

  JPH::BodyInterface& bodies() { return world.system().GetBodyInterface(); }

  static JPH::BodyCreationSettings box(JPH::Vec3Arg half, JPH::Vec3Arg at,
                                       JPH::EMotionType motion = JPH::EMotionType::Dynamic) {
    return {new JPH::BoxShape(half), at, JPH::Quat::sIdentity(), motion, JoltWorld::kMoving};
  }

  Ground& ground;
  JoltWorld world;
};

/// It faces +x.
struct Car {
  Car(Scene& host, JPH::VehicleCollisionTester* tester) : scene(host) {
    JPH::BodyCreationSettings settings = Scene::box({0.9F, 0.2F, 2}, {-20, 1.2F, 0});
    settings.mRotation = JPH::Quat::sRotation(JPH::Vec3::sAxisY(), JPH::JPH_PI / 2);
    chassis = scene.bodies().CreateBody(settings);
    scene.bodies().AddBody(chassis->GetID(), JPH::EActivation::Activate);
    JPH::VehicleConstraintSettings car;
    for (const float z : {1.4F, -1.4F}) {
      for (const float x : {0.9F, -0.9F}) {
        car.mWheels.push_back(new JPH::WheelSettingsWV);
        car.mWheels.back()->mPosition = {x, -0.2F, z};
      }
    }
    auto* const controller = new JPH::WheeledVehicleControllerSettings;
    controller->mDifferentials.push_back({});
    controller->mDifferentials[0].mLeftWheel = 0;
    controller->mDifferentials[0].mRightWheel = 1;
    car.mController = controller;
    vehicle = new JPH::VehicleConstraint(*chassis, car);
    vehicle->SetVehicleCollisionTester(tester);
    scene.world.system().AddConstraint(vehicle);
    scene.world.system().AddStepListener(vehicle);
  }

  void drive(float gas, int steps) {
    static_cast<JPH::WheeledVehicleController*>(vehicle->GetController())
        ->SetDriverInput(gas, 0, gas == 0 ? 1 : 0, 0);
    scene.run(steps);
  }

  Scene& scene;
  JPH::Body* chassis;
  JPH::Ref<JPH::VehicleConstraint> vehicle;
};

template <class Tester, auto... kArguments>
Vec3 drive_to_the_wall(Ground& ground) {
  Scene scene(ground);
  Car car(scene, new Tester(JoltWorld::kMoving, kArguments...));
  car.drive(0.5F, 900);
  return narrow(car.chassis->GetPosition());
}

Vec3 dig_under_a_sleeping_car(Ground& ground) {
  Scene scene(ground);
  Car car(scene, new JPH::VehicleCollisionTesterRay(JoltWorld::kMoving));
  car.drive(0, 400);
  if (car.chassis->IsActive()) return {};
  scene.dig({{-24, -4, -3}, {-16, 0, 3}});
  car.drive(0, 300);
  return narrow(car.chassis->GetPosition());
}

Vec3 drop_a_ragdoll(Ground& ground) {
  Scene scene(ground);
  const JPH::Ref<JPH::RagdollSettings> settings = new JPH::RagdollSettings;
  settings->mSkeleton = new JPH::Skeleton;
  for (int link = 0; link < 6; ++link) {
    const float x = -9 + 0.6F * static_cast<float>(link);
    settings->mSkeleton->AddJoint("link", link - 1);
    JPH::RagdollSettings::Part& part = settings->mParts.emplace_back();
    static_cast<JPH::BodyCreationSettings&>(part) = Scene::box({0.25F, 0.1F, 0.1F}, {x, 2, 0});
    if (link == 0) continue;
    auto* const joint = new JPH::SwingTwistConstraintSettings;
    joint->mPosition1 = joint->mPosition2 = {x - 0.3F, 2, 0};
    joint->mNormalHalfConeAngle = joint->mPlaneHalfConeAngle = 1;
    part.mToParent = joint;
  }
  settings->DisableParentChildCollisions();
  const JPH::Ref<JPH::Ragdoll> ragdoll = settings->CreateRagdoll(0, 0, &scene.world.system());
  ragdoll->AddToPhysicsSystem(JPH::EActivation::Activate);
  scene.run(200);
  const Vec3 end = narrow(scene.bodies().GetPosition(ragdoll->GetBodyID(5)));
  ragdoll->RemoveFromPhysicsSystem();
  return end;
}

/// Where it first senses the ground.
Vec3 lower_a_sensor(Ground& ground) {
  struct Listener : JPH::ContactListener {
    void OnContactAdded(const JPH::Body&, const JPH::Body&, const JPH::ContactManifold&,
                        JPH::ContactSettings&) override {
      touched = true;
    }
    bool touched = false;
  } listener;
  Scene scene(ground);
  scene.world.system().SetContactListener(&listener);
  JPH::BodyCreationSettings settings =
      Scene::box({0.5F, 0.5F, 0.5F}, {-5, 2, 0}, JPH::EMotionType::Kinematic);
  settings.mIsSensor = settings.mCollideKinematicVsNonDynamic = true;
  settings.mLinearVelocity = {0, -1, 0};
  const JPH::BodyID sensor = scene.bodies().CreateAndAddBody(settings, JPH::EActivation::Activate);
  for (int step = 0; step < 200 && !listener.touched; ++step) scene.run(1);
  return narrow(scene.bodies().GetPosition(sensor));
}

Vec3 walk_a_rigid_character(Ground& ground) {
  Scene scene(ground);
  JPH::CharacterSettings settings;
  settings.mShape = new JPH::CapsuleShape(0.6F, 0.3F);
  settings.mLayer = JoltWorld::kMoving;
  settings.mFriction = 0;
  JPH::Character walker(&settings, {-20, 0.9F, 0}, JPH::Quat::sIdentity(), 0,
                        &scene.world.system());
  walker.AddToPhysicsSystem();
  for (int step = 0; step < 300; ++step) {
    walker.SetLinearVelocity({4, walker.GetLinearVelocity().GetY(), 0});
    scene.run(1);
    walker.PostSimulation(0.05F);
  }
  walker.RemoveFromPhysicsSystem();
  return walker.IsSupported() ? narrow(walker.GetPosition()) : Vec3{};
}

Vec3 slide_a_virtual_character_along_the_wall(Ground& ground) {
  Scene scene(ground);
  JPH::CharacterVirtualSettings settings;
  settings.mShape = new JPH::CapsuleShape(0.6F, 0.3F);
  JPH::CharacterVirtual walker(&settings, {20, 1, -10}, JPH::Quat::sIdentity(),
                               &scene.world.system());
  for (int step = 0; step < 300; ++step) {
    walker.SetLinearVelocity({3, -1, 4});
    walker.ExtendedUpdate(bench::kRigidStep, {0, -9.81F, 0}, {}, {}, {}, {}, {},
                          scene.world.scratch());
  }
  return narrow(walker.GetPosition());
}

Vec3 drop_a_soft_body(Ground& ground) {
  Scene scene(ground);
  const JPH::BodyID jelly = scene.bodies().CreateAndAddSoftBody(
      JPH::SoftBodyCreationSettings(JPH::SoftBodySharedSettings::sCreateCube(3, 0.5F),
                                    {-9, 1.5F, 0}, JPH::Quat::sIdentity(), JoltWorld::kMoving),
      JPH::EActivation::Activate);
  scene.run(120);
  return narrow(scene.bodies().GetPosition(jelly));
}

/// How far a replay ends from the first run.
Vec3 save_and_restore_the_state(Ground& ground) {
  Scene scene(ground);
  scene.world.set_bodies({{{.kind = bench::RigidKind::kCrate,
                            .position = {-9, 0.5F, 0},
                            .velocity = {6, 0, 1},
                            .spin = {3, 1, 2}}}});
  scene.run(20);
  JPH::StateRecorderImpl saved;
  scene.world.system().SaveState(saved);
  scene.run(60);
  const Vec3 first = scene.world.position(0);
  scene.world.system().RestoreState(saved);
  scene.run(60);
  return scene.world.position(0) - first;
}

}  // namespace

std::vector<Feature> jolt_features() {
  constexpr Vec3 kAtTheWall = {22, 0.9F, 0};
  constexpr Vec3 kCarTolerance = {0.1F, 0.1F, 1};
  return {
      {"CarOnRays", drive_to_the_wall<JPH::VehicleCollisionTesterRay>, kAtTheWall, kCarTolerance},
      {"CarOnSpheres", drive_to_the_wall<JPH::VehicleCollisionTesterCastSphere, 0.1F>, kAtTheWall,
       kCarTolerance},
      {"CarOnCylinders", drive_to_the_wall<JPH::VehicleCollisionTesterCastCylinder>, kAtTheWall,
       kCarTolerance},
      {"SleepingCarOverANewPit", dig_under_a_sleeping_car, {-20, -3.1F, 0}, {0.5F, 0.1F, 0.5F}},
      {"Ragdoll", drop_a_ragdoll, {-6, 0.1F, 0}, {0.2F, 0.03F, 0.2F}},
      {"Sensor", lower_a_sensor, {-5, 0.48F, 0}, {0, 0.03F, 0}},
      {"Character", walk_a_rigid_character, {0, 0.9F, 0}, {0.1F, 0.03F, 0.05F}},
      {"CharacterVirtual",
       slide_a_virtual_character_along_the_wall,
       {23.68F, 0.92F, 10},
       {0.03F, 0.03F, 0.05F}},
      {"SoftBody", drop_a_soft_body, {-9, 0.5F, 0}, {0.2F, 0.1F, 0.2F}},
      {"SavedState", save_and_restore_the_state, {}, {}},
  };
}

}  // namespace talus::test
