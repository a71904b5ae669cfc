#include "talus/bench/engines/bullet_world.h"

#include "talus/bench/peers/bullet_vector.h"

namespace talus::bench {

std::unique_ptr<RigidWorld> make_bullet_world() { return std::make_unique<BulletWorld>(); }

BulletWorld::BulletWorld() {
  world_.setGravity({0, -9.81F, 0});
  world_.setForceUpdateAllAabbs(false);
}

BulletWorld::~BulletWorld() {
  set_bodies({});
  for (const auto& [key, mesh] : meshes_) world_.removeCollisionObject(&mesh->object());
}

btCollisionShape* BulletWorld::shape_of(const RigidBody& body) {
  const float size = body.size;
  const btVector3 cube(size, size, size);
  switch (body.kind) {
    case RigidKind::kBall:
      return own<btSphereShape>(size);
    case RigidKind::kCrate:
      return own<btBoxShape>(cube);
    case RigidKind::kCapsule:
      return own<btCapsuleShape>(0.6F * size, 0.8F * size);
    case RigidKind::kCylinder:
      return own<btCylinderShape>(cube);
    case RigidKind::kHull: {
      auto* const hull = own<btConvexHullShape>();
      for (const Vec3& corner : hull_points(body, static_cast<float>(hull->getMargin())))
        hull->addPoint(wide(corner));
      hull->optimizeConvexHull();
      return hull;
    }
    case RigidKind::kDumbbell:
      break;
  }
  auto* const pair = own<btCompoundShape>();
  pair->addChildShape(at({-size / 2, 0, 0}), own<btSphereShape>(size / 2));
  pair->addChildShape(at({size / 2, 0, 0}), own<btBoxShape>(cube / 2));
  return pair;
}

void BulletWorld::attach(VoxelTerrainCollider& terrain) { adapter_.emplace(terrain, world_); }

void BulletWorld::set_mesh(std::size_t key, const Mesh& mesh, BuildFor /*purpose*/) {
  if (const auto old = meshes_.extract(key)) world_.removeCollisionObject(&old.mapped()->object());
  if (mesh.empty()) return;
  btCollisionObject& object = (meshes_[key] = std::make_unique<BulletMesh>(mesh))->object();
  object.setActivationState(ISLAND_SLEEPING);
  world_.addCollisionObject(&object);
}

void BulletWorld::on_edit(const CellBox& changed) {
  if (adapter_) adapter_->on_edit(changed);
}

btRigidBody& BulletWorld::add(const RigidBody& body) {
  if (body.is_piece()) return pieces_.emplace_back(world_, piece_of(body)).body();
  btRigidBody::btRigidBodyConstructionInfo info(1, nullptr, shape_of(body));
  info.m_collisionShape->calculateLocalInertia(info.m_mass, info.m_localInertia);
  info.m_startWorldTransform = at(body.position);
  btRigidBody& added = *owned_.emplace_back(std::make_unique<btRigidBody>(info));
  world_.addRigidBody(&added);
  return added;
}

void BulletWorld::set_bodies(std::span<const RigidBody> bodies) {
  for (const auto& body : owned_) world_.removeRigidBody(body.get());
  bodies_.clear();
  pieces_.clear();
  owned_.clear();
  shapes_.clear();
  for (const RigidBody& body : bodies) {
    btRigidBody& added = *bodies_.emplace_back(&add(body));
    added.setFriction(body.friction);
    added.setDamping(body.damping, body.damping);
    added.setLinearVelocity(wide(body.velocity));
    added.setAngularVelocity(wide(body.spin));
    if (!body.can_sleep) added.setActivationState(DISABLE_DEACTIVATION);
    if (body.continuous) {
      added.setCcdMotionThreshold(body.size);
      added.setCcdSweptSphereRadius(body.size / 2);
    }
  }
}

void BulletWorld::step(bool activate) {
  if (adapter_ && activate) adapter_->activate_regions();
  world_.stepSimulation(kRigidStep, 0);
}

Vec3 BulletWorld::position(std::size_t body) const {
  return narrow(bodies_[body]->getCenterOfMassPosition());
}

Vec3 BulletWorld::velocity(std::size_t body) const {
  return narrow(bodies_[body]->getLinearVelocity());
}

bool BulletWorld::is_asleep(std::size_t body) const { return !bodies_[body]->isActive(); }

}  // namespace talus::bench
