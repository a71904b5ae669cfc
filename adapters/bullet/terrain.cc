#include "talus/adapters/bullet/terrain.h"

#include <type_traits>
#include <vector>

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "talus/adapters/bullet/internal/bodies.h"
#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/error.h"
#include "talus/core/internal/access.h"

namespace talus {

struct internal::BulletState {
  BulletState(VoxelTerrainCollider& terrain, btCollisionWorld& host, double margin_voxels)
      : upkeep(terrain, margin_voxels, {"Bullet", std::is_same_v<btScalar, float>}),
        world(host),
        shape(upkeep.surface()) {}

  Upkeep upkeep;
  btCollisionWorld& world;
  BulletShape shape;
  /// Bullet's vehicles ignore ground that is only a `btCollisionObject`.
  btRigidBody object{0, nullptr, &shape};
};

btCollisionWorld& internal::world_of(BulletTerrain& ground) { return state_of(ground).world; }
const internal::Upkeep& internal::upkeep_of(BulletTerrain& ground) {
  return state_of(ground).upkeep;
}

BulletTerrain::BulletTerrain(VoxelTerrainCollider& terrain, btCollisionWorld& world,
                             const BulletTerrainOptions& options)
    : state_(std::make_unique<internal::BulletState>(terrain, world, options.margin_voxels)) {
  internal::require_friction_and_restitution(options.friction, options.restitution);
  auto* const dispatcher = dynamic_cast<btCollisionDispatcher*>(world.getDispatcher());
  if (dispatcher == nullptr) throw Error("give the world a btCollisionDispatcher, or a subclass");
  internal::register_convex_algorithm(*dispatcher);
  internal::register_soft_body_algorithm(*dispatcher);
  btCollisionObject& ground = object();
  ground.getWorldTransform().setOrigin(internal::to_bullet(terrain.origin()));
  ground.setInterpolationWorldTransform(ground.getWorldTransform());
  ground.setFriction(options.friction);
  ground.setRestitution(options.restitution);
  // Awake, it would be collided with sleeping bodies too.
  ground.setActivationState(ISLAND_SLEEPING);
  world.addCollisionObject(&ground, options.collision_group, options.collision_mask);
}

BulletTerrain::~BulletTerrain() { state_->world.removeCollisionObject(&object()); }

btCollisionObject& BulletTerrain::object() { return state_->object; }
const btCollisionObject& BulletTerrain::object() const { return state_->object; }

void BulletTerrain::activate_regions(std::span<const Aabb> others) {
  state_->upkeep.activate_regions(others, [&](std::vector<Aabb>& boxes) {
    const btCollisionObjectArray& objects = state_->world.getCollisionObjectArray();
    for (int i = 0; i < objects.size(); ++i) {
      const btCollisionObject& body = *objects[i];
      if (body.isStaticObject() || !body.isActive()) continue;
      if (body.getCollisionShape() == &state_->shape) throw Error(internal::kCannotMove);
      const btBroadphaseProxy& proxy = *body.getBroadphaseHandle();
      boxes.push_back(
          {internal::from_bullet(proxy.m_aabbMin), internal::from_bullet(proxy.m_aabbMax)});
    }
  });
}

void BulletTerrain::on_edit(const CellBox& changed) {
  if (changed.empty()) return;
  btCollisionWorld& world = state_->world;
  internal::wake_around(world, object(), state_->upkeep.disturbed_by(changed));
  world.updateSingleAabb(&object());
  state_->upkeep.require_in_range(changed);
}

std::optional<Voxel> BulletTerrain::voxel_at(const btCollisionObject* object, int part,
                                             int triangle, const btVector3& point) const {
  if (object != &state_->object || part < 0 || triangle < 0) return std::nullopt;
  const internal::BulletPart named = internal::BulletPart::from_ids(part, triangle);
  const internal::Surface& surface = state_->shape.surface();
  const Cell cell = surface.cell_under(named.cell, named.direction,
                                       internal::from_bullet(point) - surface.origin());
  return Voxel{cell, surface.material_at(cell)};
}

}  // namespace talus
