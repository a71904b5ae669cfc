#include "talus/bench/engines/jolt_world.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "talus/bench/peers/jolt.h"
#include "talus/bench/peers/jolt_vector.h"
#include "talus/core/error.h"

namespace talus::bench {
namespace {

constexpr float kGroundFriction = 0.5F;

}  // namespace

std::unique_ptr<RigidWorld> make_jolt_world(int workers) {
  start_jolt();
  return std::make_unique<JoltWorld>(workers);
}

JoltWorld::JoltWorld(int workers, JPH::uint max_bodies) {
  constexpr JPH::uint kMaxPairs = 16384;
  layers_.MapObjectToBroadPhaseLayer(kStill, JPH::BroadPhaseLayer(0));
  layers_.MapObjectToBroadPhaseLayer(kMoving, JPH::BroadPhaseLayer(1));
  system_.Init(max_bodies, 0, kMaxPairs, kMaxPairs, layers_, every_layer_, every_pair_);
  if (workers == 0) {
    jobs_ = std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
  } else {
    jobs_ = std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs,
                                                       JPH::cMaxPhysicsBarriers, workers);
  }
}

JPH::RefConst<JPH::Shape> JoltWorld::shape_of(const RigidBody& body) {
  const float size = body.size;
  switch (body.kind) {
    case RigidKind::kBall:
      return new JPH::SphereShape(size);
    case RigidKind::kCrate:
      return new JPH::BoxShape(JPH::Vec3::sReplicate(size));
    case RigidKind::kCapsule:
      return new JPH::CapsuleShape(0.4F * size, 0.6F * size);
    case RigidKind::kCylinder:
      return new JPH::CylinderShape(size, size);
    case RigidKind::kHull: {
      JPH::ConvexHullShapeSettings hull;
      for (const Vec3& corner : hull_points(body, 0)) hull.mPoints.push_back(wide(corner));
      return hull.Create().Get().GetPtr();
    }
    case RigidKind::kDumbbell:
      break;
  }
  JPH::StaticCompoundShapeSettings pair;
  pair.AddShape({-size / 2, 0, 0}, JPH::Quat::sIdentity(), new JPH::SphereShape(size / 2));
  pair.AddShape({size / 2, 0, 0}, JPH::Quat::sIdentity(),
                new JPH::BoxShape(JPH::Vec3::sReplicate(size / 2)));
  return pair.Create().Get().GetPtr();
}

void JoltWorld::attach(VoxelTerrainCollider& terrain) {
  adapter_.emplace(terrain, system_,
                   JoltTerrainOptions{.layer = kStill, .friction = kGroundFriction});
}

void JoltWorld::remove(const JPH::BodyID& body) {
  system_.GetBodyInterface().RemoveBody(body);
  system_.GetBodyInterface().DestroyBody(body);
}

void JoltWorld::set_mesh(std::size_t key, const Mesh& mesh, BuildFor purpose) {
  const auto known = meshes_.find(key);
  if (mesh.empty()) {
    if (known != meshes_.end()) remove(meshes_.extract(known).mapped());
    return;
  }
  const JoltMesh built(mesh, purpose);
  JPH::BodyInterface& bodies = system_.GetBodyInterface();
  if (known != meshes_.end()) {
    bodies.SetShape(known->second, built.shape().get(), false, JPH::EActivation::DontActivate);
    return;
  }
  JPH::BodyCreationSettings settings(built.shape().get(), JPH::RVec3::sZero(),
                                     JPH::Quat::sIdentity(), JPH::EMotionType::Static, kStill);
  settings.mFriction = kGroundFriction;
  meshes_[key] = bodies.CreateAndAddBody(settings, JPH::EActivation::DontActivate);
  if (meshes_[key].IsInvalid()) throw Error("the world has too many chunks for Jolt's bodies");
}

void JoltWorld::on_edit(const CellBox& changed) {
  if (adapter_) adapter_->on_edit(changed);
}

void JoltWorld::set_bodies(std::span<const RigidBody> bodies) {
  for (const JPH::BodyID& body : bodies_) {
    if (pieces_.erase(body) == 0) remove(body);
  }
  bodies_.clear();
  for (const RigidBody& body : bodies) {
    if (body.is_piece()) {
      JoltPiece piece(system_, piece_of(body), {.layer = kMoving, .friction = body.friction});
      const JPH::BodyID id = bodies_.emplace_back(piece.body());
      system_.GetBodyInterface().SetLinearAndAngularVelocity(id, wide(body.velocity),
                                                             wide(body.spin));
      pieces_.emplace(id, std::move(piece));
      continue;
    }
    JPH::BodyCreationSettings settings(shape_of(body), wide(body.position), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Dynamic, kMoving);
    settings.mLinearVelocity = wide(body.velocity);
    settings.mAngularVelocity = wide(body.spin);
    settings.mFriction = body.friction;
    settings.mLinearDamping = settings.mAngularDamping = body.damping;
    settings.mAllowSleeping = body.can_sleep;
    if (body.continuous) settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
    bodies_.push_back(
        system_.GetBodyInterface().CreateAndAddBody(settings, JPH::EActivation::Activate));
  }
  system_.OptimizeBroadPhase();
}

void JoltWorld::step(bool activate) {
  if (adapter_ && activate) adapter_->activate_regions();
  if (system_.Update(kRigidStep, 1, &scratch_, jobs_.get()) != JPH::EPhysicsUpdateError::None) {
    throw Error("Jolt ran out of room for contacts");
  }
}

Vec3 JoltWorld::position(std::size_t body) const {
  return narrow(system_.GetBodyInterface().GetCenterOfMassPosition(bodies_[body]));
}

Vec3 JoltWorld::velocity(std::size_t body) const {
  return narrow(system_.GetBodyInterface().GetLinearVelocity(bodies_[body]));
}

bool JoltWorld::is_asleep(std::size_t body) const {
  return !system_.GetBodyInterface().IsActive(bodies_[body]);
}

}  // namespace talus::bench
