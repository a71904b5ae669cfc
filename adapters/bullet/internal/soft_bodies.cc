// Bullet's soft bodies against the terrain.
//
// Bullet's own algorithm keeps a thin hull for each triangle that it has ever seen, under 31 bits
// of its ids, which cannot tell the terrain's apart. This one shows a soft body the solid as boxes.
#include <array>
#include <map>
#include <memory>
#include <utility>

#include <BulletSoftBody/btSoftBody.h>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// Half extents, in world units. Bullet samples distances too coarsely to see a thinner box, and
/// makes the triangles of its own meshes this thick.
constexpr btScalar kThinnest = 0.1F;

class SoftBodyAlgorithm final : public btCollisionAlgorithm {
 public:
  SoftBodyAlgorithm(const btCollisionAlgorithmConstructionInfo& info,
                    const btCollisionObjectWrapper* first, const btCollisionObjectWrapper* second)
      : btCollisionAlgorithm(info),
        soft_(const_cast<btSoftBody&>(*btSoftBody::upcast(
            (BulletShape::is_terrain(*first) ? second : first)->getCollisionObject()))) {}

  ~SoftBodyAlgorithm() override { drop_unused(); }

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                        btManifoldResult* out) override {
    const btCollisionObjectWrapper& ground = BulletShape::is_terrain(*first) ? *first : *second;
    const btCollisionObjectWrapper& body = BulletShape::is_terrain(*first) ? *second : *first;
    const Surface& surface = static_cast<const BulletShape*>(ground.getCollisionShape())->surface();
    btVector3 low;
    btVector3 high;
    soft_.getAabb(low, high);
    const Aabb bounds = shifted(Aabb{from_bullet(low), from_bullet(high)}, -surface.origin());
    surface.visit_boxes(grow(bounds, kThinnest), [&](const CellBox& box) {
      const Point centre = vector_cast<double>(box.min + box.max) * (surface.voxel_size() / 2);
      const btTransform place(btMatrix3x3::getIdentity(), to_bullet(surface.origin() + centre));
      const btCollisionObjectWrapper solid(&ground,
                                           &shape_of(box.max - box.min, surface.voxel_size()),
                                           ground.getCollisionObject(), place, -1, -1);
      btCollisionAlgorithm* const algorithm =
          m_dispatcher->findAlgorithm(&body, &solid, nullptr, BT_CONTACT_POINT_ALGORITHMS);
      algorithm->processCollision(&body, &solid, info, out);
      algorithm->~btCollisionAlgorithm();
      m_dispatcher->freeCollisionAlgorithm(algorithm);
    });
    drop_unused();
  }

  btScalar calculateTimeOfImpact(btCollisionObject*, btCollisionObject*, const btDispatcherInfo&,
                                 btManifoldResult*) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& /*manifolds*/) override {}

 private:
  struct Kept {
    std::unique_ptr<btBoxShape> shape;
    bool is_used = false;
  };

  btBoxShape& shape_of(const Cell& size, double voxel_size) {
    Kept& kept = shapes_[{size.x, size.y, size.z}];
    kept.is_used = true;
    if (kept.shape == nullptr) {
      btVector3 half = to_bullet(vector_cast<double>(size) * (voxel_size / 2));
      half.setMax({kThinnest, kThinnest, kThinnest});
      kept.shape = std::make_unique<btBoxShape>(half);
    }
    return *kept.shape;
  }

  /// Those not used since the last call.
  void drop_unused() {
    for (auto kept = shapes_.begin(); kept != shapes_.end();) {
      if (std::exchange(kept->second.is_used, false)) {
        ++kept;
      } else {
        soft_.getWorldInfo()->m_sparsesdf.RemoveReferences(kept->second.shape.get());
        kept = shapes_.erase(kept);
      }
    }
  }

  btSoftBody& soft_;
  /// By size. Bullet caches each one's distance field by its address, so they outlast a step.
  std::map<std::array<int, 3>, Kept> shapes_;
};

}  // namespace

void register_soft_body_algorithm(btCollisionDispatcher& dispatcher) {
  register_pair<SoftBodyAlgorithm>(dispatcher, SOFTBODY_SHAPE_PROXYTYPE);
}

}  // namespace talus::internal
