#include "talus/adapters/bullet/internal/sweep.h"

#include <LinearMath/btTransformUtil.h>

#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// Runs the same sweep as `out`, and corrects each hit before `out` hears of it.
class SeamlessSweep final : public btTriangleConvexcastCallback {
 public:
  SeamlessSweep(const BulletShape& terrain, btTriangleConvexcastCallback& out)
      : btTriangleConvexcastCallback(out), terrain_(terrain), out_(out) {
    btTransformUtil::calculateVelocity(m_convexShapeFrom, m_convexShapeTo, 1, motion_, turn_);
  }

  void run(double padding) {
    const btMatrix3x3& basis = m_triangleToWorld.getBasis();
    btVector3 low;
    btVector3 high;
    m_convexShape->calculateTemporalAabb(m_triangleToWorld.inverseTimes(m_convexShapeFrom),
                                         {0, 0, 0}, turn_, 1, low, high);
    terrain_.surface().visit_along(grow({from_bullet(low), from_bullet(high)}, padding),
                                   from_bullet(motion_ * basis), m_hitFraction,
                                   [&](const Face& face, double /*time*/) {
                                     face_ = face;
                                     terrain_.feed({face}, *this);
                                     return m_hitFraction;
                                   });
  }

  /// `found` and `point` are in the world's coordinates.
  btScalar reportHit(const btVector3& found, const btVector3& point, btScalar time, int part,
                     int triangle) override {
    const btMatrix3x3& basis = m_triangleToWorld.getBasis();
    const btVector3 allowed =
        terrain_.allowed_part(face_, found * basis, m_triangleToWorld.invXform(point));
    const btVector3 normal =
        basis * (allowed.length2() > SIMD_EPSILON ? allowed.normalized()
                                                  : bullet_normal(face_.direction()));
    const btVector3 arm = point - (m_convexShapeFrom.getOrigin() + motion_ * time);
    if ((motion_ + turn_.cross(arm)).dot(normal) >= -SIMD_EPSILON) return m_hitFraction;
    // Bullet ignores what this returns, so a host's callback may return anything.
    out_.reportHit(normal, point, time, part, triangle);
    m_hitFraction = out_.m_hitFraction;
    return m_hitFraction;
  }

 private:
  const BulletShape& terrain_;
  btTriangleConvexcastCallback& out_;
  btVector3 motion_;
  btVector3 turn_;
  Face face_;
};

}  // namespace

void sweep_along(const BulletShape& terrain, double padding, btTriangleConvexcastCallback& sweep) {
  SeamlessSweep(terrain, sweep).run(padding);
}

}  // namespace talus::internal
