#include "talus/adapters/bullet/terrain.h"

#include <type_traits>
#include <vector>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/adapters/internal/upkeep.h"
#include "talus/core/error.h"

namespace talus {

struct internal::BulletState {
  BulletState(VoxelTerrainCollider& terrain, btCollisionWorld& host, double margin_voxels)
      : upkeep(terrain, margin_voxels, {"Bullet", std::is_same_v<btScalar, float>}),
        world(host),
        shape(upkeep.surface()) {}

  Upkeep upkeep;
  btCollisionWorld& world;
  BulletShape shape;
  btCollisionObject object;
};

namespace {

/// Makes each object that it is shown collide with the terrain afresh.
class Waker : public btBroadphaseAabbCallback {
 public:
  Waker(btCollisionWorld& world, btBroadphaseProxy* terrain) : world_(world), terrain_(terrain) {}

  bool process(const btBroadphaseProxy* proxy) override {
    auto& body = *static_cast<btCollisionObject*>(proxy->m_clientObject);
    drop_contacts(body, *world_.getPairCache());
    if (auto* const ghost = dynamic_cast<btPairCachingGhostObject*>(&body)) {
      drop_contacts(body, *ghost->getOverlappingPairCache());
    }
    if (body.isStaticObject()) return true;
    body.activate(true);
    // A multibody keeps a state of its own, which would put the link straight back to sleep.
    if (auto* const link = btMultiBodyLinkCollider::upcast(&body)) link->m_multiBody->wakeUp();
    return true;
  }

 private:
  void drop_contacts(btCollisionObject& body, btOverlappingPairCache& pairs) const {
    if (btBroadphasePair* const pair = pairs.findPair(body.getBroadphaseHandle(), terrain_)) {
      pairs.cleanOverlappingPair(*pair, world_.getDispatcher());
    }
  }

  btCollisionWorld& world_;
  btBroadphaseProxy* terrain_;
};

}  // namespace

BulletTerrain::BulletTerrain(VoxelTerrainCollider& terrain, btCollisionWorld& world,
                             const BulletTerrainOptions& options)
    : state_(std::make_unique<internal::BulletState>(terrain, world, options.margin_voxels)) {
  internal::require_friction_and_restitution(options.friction, options.restitution);
  auto* const dispatcher = dynamic_cast<btCollisionDispatcher*>(world.getDispatcher());
  if (dispatcher == nullptr) throw Error("give the world a btCollisionDispatcher, or a subclass");
  internal::register_terrain_algorithm(*dispatcher);
  btCollisionObject& ground = object();
  ground.setCollisionShape(&state_->shape);
  ground.getWorldTransform().setOrigin(internal::to_bullet(terrain.origin()));
  ground.setCollisionFlags(btCollisionObject::CF_STATIC_OBJECT);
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
      if (body.getCollisionShape() == &state_->shape) internal::refuse_to_move();
      const btBroadphaseProxy& proxy = *body.getBroadphaseHandle();
      boxes.push_back(
          {internal::from_bullet(proxy.m_aabbMin), internal::from_bullet(proxy.m_aabbMax)});
    }
  });
}

void BulletTerrain::on_edit(const CellBox& changed) {
  if (changed.empty()) return;
  btCollisionWorld& world = state_->world;
  const Aabb disturbed = state_->upkeep.disturbed_by(changed);
  Waker waker(world, object().getBroadphaseHandle());
  world.getBroadphase()->aabbTest(internal::to_bullet(disturbed.min),
                                  internal::to_bullet(disturbed.max), waker);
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
