#include "talus/adapters/bullet/internal/bodies.h"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// A vehicle's wheels are no part of its bounds, and Bullet does not say which bodies have any. So
/// a body is taken to reach as far as half its length beyond them, up to this many world units.
constexpr btScalar kLongestLeg = 4;

class Waker : public btBroadphaseAabbCallback {
 public:
  Waker(btCollisionWorld& world, btCollisionObject& support, const Aabb& box)
      : world_(world), support_(support), low_(to_bullet(box.min)), high_(to_bullet(box.max)) {}

  bool process(const btBroadphaseProxy* proxy) override {
    auto& body = *static_cast<btCollisionObject*>(proxy->m_clientObject);
    const auto reaches = [&](btScalar leg) {
      const btVector3 margin(leg, leg, leg);
      return TestAabbAgainstAabb2(proxy->m_aabbMin - margin, proxy->m_aabbMax + margin, low_,
                                  high_);
    };
    if (&body != &support_ && reaches(0)) {
      drop_contacts(body, *world_.getPairCache());
      // Bullet's own cast comes first, since the host's other objects may lack RTTI.
      if (auto* const ghost = dynamic_cast<btPairCachingGhostObject*>(btGhostObject::upcast(&body)))
        drop_contacts(body, *ghost->getOverlappingPairCache());
    }
    const btVector3 size = proxy->m_aabbMax - proxy->m_aabbMin;
    if (body.isStaticObject() || !reaches(size[size.maxAxis()] / 2)) return true;
    body.activate(true);
    // A multibody keeps a state of its own, which would put the link straight back to sleep.
    if (auto* const link = btMultiBodyLinkCollider::upcast(&body)) link->m_multiBody->wakeUp();
    return true;
  }

 private:
  void drop_contacts(btCollisionObject& body, btOverlappingPairCache& pairs) const {
    if (btBroadphasePair* const pair =
            pairs.findPair(body.getBroadphaseHandle(), support_.getBroadphaseHandle())) {
      pairs.cleanOverlappingPair(*pair, world_.getDispatcher());
    }
  }

  btCollisionWorld& world_;
  btCollisionObject& support_;
  btVector3 low_;
  btVector3 high_;
};

}  // namespace

void wake_around(btCollisionWorld& world, btCollisionObject& support, const Aabb& box) {
  Waker waker(world, support, box);
  const Aabb near = grow(box, kLongestLeg);
  world.getBroadphase()->aabbTest(to_bullet(near.min), to_bullet(near.max), waker);
}

}  // namespace talus::internal
