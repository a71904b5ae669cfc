// What the peers share. They work in `float`, near the origin.
#pragma once

#include "talus/core/geometry/vector.h"

namespace talus::bench {

struct PeerPath {
  Vec3 from;
  Vec3 motion;
};

/// A miss has `t` 1.
struct PeerHit {
  bool hit = false;
  float t = 1;
  Vec3 point;
  /// Of any length.
  Vec3 normal;
};

/// A peer's structure over a mesh.
class RayTarget {
 public:
  virtual ~RayTarget() = default;
  virtual PeerHit cast_ray(const PeerPath& ray) const = 0;
};

/// Whether a peer's structure is built for the fastest queries, or as fast as it can be.
enum class BuildFor : bool { kQueries, kBuildSpeed };

}  // namespace talus::bench
