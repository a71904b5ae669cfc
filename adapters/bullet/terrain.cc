#include "talus/adapters/bullet/terrain.h"

#include <type_traits>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/error.h"
#include "talus/core/voxel/internal/region_cells.h"
#include "talus/parallel/voxel/faces.h"

namespace talus {
namespace {

using internal::BulletShape;

void require_range(const VoxelTerrainCollider& terrain, const CellBox& cells) {
  if constexpr (std::is_same_v<btScalar, float>) {
    internal::require_float_range(terrain, cells, "Bullet");
  }
}

class Waker : public btBroadphaseAabbCallback {
 public:
  Waker(btCollisionWorld& world, btBroadphaseProxy* terrain) : world_(world), terrain_(terrain) {}

  bool process(const btBroadphaseProxy* proxy) override {
    auto& body = *static_cast<btCollisionObject*>(proxy->m_clientObject);
    if (body.isStaticObject()) return true;
    body.activate(true);
    btOverlappingPairCache& pairs = *world_.getPairCache();
    if (btBroadphasePair* pair = pairs.findPair(body.getBroadphaseHandle(), terrain_)) {
      pairs.cleanOverlappingPair(*pair, world_.getDispatcher());
    }
    return true;
  }

 private:
  btCollisionWorld& world_;
  btBroadphaseProxy* terrain_;
};

}  // namespace

BulletTerrain::BulletTerrain(VoxelTerrainCollider& terrain, btCollisionWorld& world,
                             const BulletTerrainOptions& options)
    : terrain_(terrain),
      world_(world),
      margin_(options.margin_voxels * terrain.voxel_size()),
      shape_(std::make_unique<BulletShape>(terrain)) {
  internal::require_margin(margin_);
  require_range(terrain, internal::view_of(terrain).voxels.bounds);
  auto* const dispatcher = dynamic_cast<btCollisionDispatcher*>(world.getDispatcher());
  if (dispatcher == nullptr) throw Error("give the world a btCollisionDispatcher, or a subclass");
  internal::register_terrain_algorithm(*dispatcher);
  object_.setCollisionShape(shape_.get());
  object_.setCollisionFlags(btCollisionObject::CF_STATIC_OBJECT);
  // Awake, it would be collided with sleeping bodies too.
  object_.setActivationState(ISLAND_SLEEPING);
  world.addCollisionObject(&object_, options.collision_group, options.collision_mask);
}

BulletTerrain::~BulletTerrain() { world_.removeCollisionObject(&object_); }

void BulletTerrain::activate_regions(std::span<const Aabb> others) {
  boxes_.assign(others.begin(), others.end());
  const btCollisionObjectArray& objects = world_.getCollisionObjectArray();
  for (int i = 0; i < objects.size(); ++i) {
    const btCollisionObject& body = *objects[i];
    // A sleeping body can be woken within a step, when it is too late to load its ground.
    if (body.isStaticObject() || !(body.isActive() || terrain_.streamed_bounds())) continue;
    if (body.getCollisionShape() == shape_.get()) BulletShape::refuse_to_move();
    const btBroadphaseProxy& proxy = *body.getBroadphaseHandle();
    boxes_.push_back(
        {internal::from_bullet(proxy.m_aabbMin), internal::from_bullet(proxy.m_aabbMax)});
  }
  parallel::activate_around(terrain_, boxes_, margin_);
}

void BulletTerrain::on_edit(const CellBox& changed) {
  if (changed.empty()) return;
  const Aabb disturbed = internal::disturbed_by(terrain_, changed);
  Waker waker(world_, object_.getBroadphaseHandle());
  world_.getBroadphase()->aabbTest(internal::to_bullet(disturbed.min),
                                   internal::to_bullet(disturbed.max), waker);
  world_.updateSingleAabb(&object_);
  require_range(terrain_, changed);
}

Voxel BulletTerrain::voxel_at(int part, int triangle, const btVector3& point) const {
  const internal::BulletPart named = internal::BulletPart::from_ids(part, triangle);
  return shape_->surface().voxel_at(named.cell, named.direction, internal::from_bullet(point));
}

}  // namespace talus
