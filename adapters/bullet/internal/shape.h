#pragma once

#include <new>
#include <utility>

#include <BulletCollision/CollisionDispatch/btConvexConcaveCollisionAlgorithm.h>
#include <btBulletCollisionCommon.h>

#include "talus/core/voxel/internal/surface/surface.h"

namespace talus::internal {

inline btVector3 to_bullet(const Point& v) {
  const auto narrow = vector_cast<btScalar>(v);
  return {narrow.x, narrow.y, narrow.z};
}
inline Point from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline btVector3 bullet_normal(FaceDirection direction) {
  return to_bullet(vector_cast<double>(outward_of(direction)));
}

/// What Bullet's part and triangle numbers name: a triangle, by one of its face's voxels.
struct BulletPart {
  Cell cell;
  FaceDirection direction = FaceDirection::kTop;
  int half = 0;

  /// Neither is negative.
  std::pair<int, int> ids() const;
  static BulletPart from_ids(int part, int triangle);
};

/// The whole terrain. Its local coordinates are world units from the terrain's origin.
class BulletShape final : public btConcaveShape {
 public:
  /// Bullet treats `CUSTOM_CONCAVE_SHAPE_TYPE` as its own distance field.
  static constexpr int kType = FAST_CONCAVE_MESH_PROXYTYPE;

  explicit BulletShape(const Surface& surface);

  static bool is_terrain(const btCollisionObjectWrapper& object) {
    return object.getCollisionShape()->getShapeType() == kType;
  }

  const Surface& surface() const { return surface_; }

  void feed(const FaceHalves& wanted, btTriangleCallback& callback) const;

  /// What the real surface keeps of a normal that Bullet found at `point` on one triangle of a
  /// face. It may lean only over a convex edge, and only from a point that is on it.
  btVector3 allowed_part(const Face& face, btVector3 normal, const btVector3& point) const;

  /// For Bullet's own rays and sweeps, it passes only the triangles along the path.
  void processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                           const btVector3& high) const override;

  void getAabb(const btTransform& placement, btVector3& low, btVector3& high) const override;
  const char* getName() const override { return "TalusTerrain"; }
  const btVector3& getLocalScaling() const override { return unscaled_; }

  /// Any scale but one, and any margin or mass but zero, is ignored. Bullet may be the caller, so
  /// each leaves an `Error` for `activate_regions` to throw.
  void setLocalScaling(const btVector3& scale) override;
  void setMargin(btScalar margin) override;
  void calculateLocalInertia(btScalar mass, btVector3& inertia) const override;

 private:
  Surface surface_;
  btVector3 unscaled_ = {1, 1, 1};
};

/// These tell `dispatcher` how convex shapes, and soft bodies, collide with a `BulletShape`.
void register_convex_algorithm(btCollisionDispatcher& dispatcher);
void register_soft_body_algorithm(btCollisionDispatcher& dispatcher);

template <class Algorithm>
void register_pair(btCollisionDispatcher& dispatcher, int other_type) {
  static_assert(sizeof(Algorithm) <= sizeof(btConvexConcaveCollisionAlgorithm),
                "Bullet's pool has room only for its own algorithms");
  struct Factory : btCollisionAlgorithmCreateFunc {
    btCollisionAlgorithm* CreateCollisionAlgorithm(
        btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* first,
        const btCollisionObjectWrapper* second) override {
      void* const memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(Algorithm));
      return new (memory) Algorithm(info, first, second);
    }
  };
  static Factory factory;
  dispatcher.registerCollisionCreateFunc(other_type, BulletShape::kType, &factory);
  dispatcher.registerCollisionCreateFunc(BulletShape::kType, other_type, &factory);
  dispatcher.registerClosestPointsCreateFunc(other_type, BulletShape::kType, &factory);
  dispatcher.registerClosestPointsCreateFunc(BulletShape::kType, other_type, &factory);
}

}  // namespace talus::internal
