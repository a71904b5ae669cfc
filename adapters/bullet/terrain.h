// Voxel terrain as a static object in Bullet. docs/engines.md shows the set-up.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <btBulletCollisionCommon.h>

#include "talus/adapters/voxel.h"
#include "talus/core/voxel/collider.h"

namespace talus {

namespace internal {
struct Access;
struct BulletState;
}  // namespace internal

struct BulletTerrainOptions {
  /// Bullet's filter bits. By default, those of any static body.
  int collision_group = btBroadphaseProxy::StaticFilter;
  int collision_mask = btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter;

  /// Finite and not negative. The defaults are Bullet's own.
  btScalar friction = 0.5F;
  btScalar restitution = 0;

  /// How far around each awake body regions are activated, in voxels. Finite and not negative. It
  /// changes only the speed.
  double margin_voxels = 4;
};

/// Adds terrain to a collision or dynamics world, for as long as it lives. Bullet's coordinates are
/// the terrain's world units, and triangles are made on demand. It takes the shape type
/// `FAST_CONCAVE_MESH_PROXYTYPE`, which Bullet does not use, and registers an algorithm for it.
///
/// Bullet, and the `const` calls here, may read the terrain on any number of threads at once. Make
/// and destroy this, make its other calls, and change the terrain only while nothing does.
class BulletTerrain {
 public:
  /// `terrain` and `world` must outlive this, and be neither moved nor assigned to. Throws `Error`
  /// if an option is out of range, if the world's dispatcher is no `btCollisionDispatcher`, or if
  /// Bullet has floats and the solid reaches past 8,192 world units or 65,536 voxels.
  BulletTerrain(VoxelTerrainCollider& terrain, btCollisionWorld& world,
                const BulletTerrainOptions& options = {});
  BulletTerrain(const BulletTerrain&) = delete;
  BulletTerrain& operator=(const BulletTerrain&) = delete;
  ~BulletTerrain();

  /// Call it once a frame, before the step. It activates the regions around the awake bodies and
  /// around `others`, in world units, on the caller's oneTBB arena. Elsewhere collisions are the
  /// same, but slower. Throws what has gone wrong inside Bullet since the last call: an `Error` if
  /// the terrain's shape was moved, scaled or given a margin, or what a streamed world's `fill`
  /// threw.
  void activate_regions(std::span<const Aabb> others = {});

  /// Call it with what an edit returns. It drops the stale contacts of the bodies near it, and
  /// wakes them. Then it throws `Error` if the solid now reaches too far.
  void on_edit(const CellBox& changed);

  /// The voxel of a hit or contact at `point`. The two numbers are those that Bullet gives with it:
  /// in a `LocalShapeInfo`, or as a `btManifoldPoint`'s `m_partId1` and `m_index1`. Nothing if
  /// `object` is not the terrain's, or for a predictive contact, which has no such numbers.
  std::optional<Voxel> voxel_at(const btCollisionObject* object, int part, int triangle,
                                const btVector3& point) const;

  /// The terrain's object, a `btRigidBody` which this owns. Set its user pointer, flags or
  /// friction, but leave it in the world, static and where it is: at the terrain's origin.
  btCollisionObject& object();
  const btCollisionObject& object() const;

 private:
  friend struct internal::Access;

  std::unique_ptr<internal::BulletState> state_;
};

}  // namespace talus
