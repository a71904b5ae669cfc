#pragma once

#include <utility>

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

  /// These throw `Error` for any scale but one, and any margin or mass but zero.
  void setLocalScaling(const btVector3& scale) override;
  void setMargin(btScalar margin) override;
  void calculateLocalInertia(btScalar mass, btVector3& inertia) const override;

 private:
  Surface surface_;
  btVector3 unscaled_ = {1, 1, 1};
};

/// Tells `dispatcher` how each convex shape collides with a `BulletShape`.
void register_terrain_algorithm(btCollisionDispatcher& dispatcher);

}  // namespace talus::internal
