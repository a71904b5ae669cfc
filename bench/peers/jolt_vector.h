// For files that are compiled with Jolt's flags.
#pragma once

#include <Jolt/Jolt.h>

#include "talus/core/geometry/vector.h"

namespace talus::bench {
// The other engine has functions of the same names.
inline namespace for_jolt {

inline JPH::Vec3 wide(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 narrow(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

}  // namespace for_jolt
}  // namespace talus::bench
