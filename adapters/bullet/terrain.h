// Voxel terrain as a static object in Bullet. docs/engines.md shows the set-up.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <btBulletCollisionCommon.h>

#include "talus/adapters/voxel.h"
#include "talus/core/voxel/collider.h"

namespace talus {

namespace internal {
class BulletShape;
}

struct BulletTerrainOptions {
  int collision_group = btBroadphaseProxy::StaticFilter;
  int collision_mask = btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter;

  /// How far around each moving body regions are activated, in voxels.
  double margin_voxels = 4;
};

/// Adds terrain to a collision or dynamics world, for as long as it lives. Triangles are made on
/// demand. It takes the shape type `FAST_CONCAVE_MESH_PROXYTYPE`, which Bullet does not use, and
/// registers an algorithm for it that keeps bodies from catching on seams.
///
/// Edit the terrain, and make calls that are not `const`, only while Bullet is neither stepping nor
/// answering a query.
class BulletTerrain {
 public:
  /// `terrain` and `world` must outlive this, and stay where they are. Throws `Error` if an option
  /// is out of range, if the world's dispatcher is no `btCollisionDispatcher`, or if the solid
  /// reaches too far for Bullet's floats: 8,192 world units, or 65,536 voxels.
  BulletTerrain(VoxelTerrainCollider& terrain, btCollisionWorld& world,
                const BulletTerrainOptions& options = {});
  BulletTerrain(const BulletTerrain&) = delete;
  BulletTerrain& operator=(const BulletTerrain&) = delete;
  ~BulletTerrain();

  /// Call it once a frame, before the step. It activates the regions around the awake bodies, and
  /// around `others`. Elsewhere collisions are as right, but slower. Throws `Error` if a moving
  /// body has been given the terrain's shape.
  void activate_regions(std::span<const Aabb> others = {});

  /// Call it with what an edit returns. It drops the stale contacts of the bodies near it, and
  /// wakes them. Throws `Error` if the solid now reaches too far.
  void on_edit(const CellBox& changed);

  /// The voxel of a hit or contact on `object()` at `point`. The two numbers are those that Bullet
  /// gives with it: in a `LocalShapeInfo`, or as a `btManifoldPoint`'s `m_partId1` and `m_index1`.
  Voxel voxel_at(int part, int triangle, const btVector3& point) const;

  /// Set friction and restitution on this. Leave it static, and at the origin.
  btCollisionObject& object() { return object_; }
  const btCollisionObject& object() const { return object_; }

 private:
  VoxelTerrainCollider& terrain_;
  btCollisionWorld& world_;
  double margin_;
  std::unique_ptr<internal::BulletShape> shape_;
  btCollisionObject object_;
  std::vector<Aabb> boxes_;
};

}  // namespace talus
