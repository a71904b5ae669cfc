// For files that include Bullet.
#pragma once

#include <LinearMath/btTransform.h>

#include "talus/core/geometry/vector.h"

namespace talus::bench {
// The other engine has functions of the same names.
inline namespace for_bullet {

inline btVector3 wide(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 narrow(const btVector3& v) {
  return vector_cast<float>(Vector3<btScalar>{v.x(), v.y(), v.z()});
}

inline btTransform at(const Vec3& position) {
  return btTransform(btMatrix3x3::getIdentity(), wide(position));
}

}  // namespace for_bullet
}  // namespace talus::bench
