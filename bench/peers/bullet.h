#pragma once

#include <memory>
#include <span>

#include "talus/bench/peers/mesh.h"
#include "talus/bench/peers/peer.h"
#include "talus/core/geometry/shape.h"

class btCollisionObject;  // NOLINT(readability-identifier-naming)

namespace talus::bench {

/// A `btBvhTriangleMeshShape`. Queries go to it directly, with no world and no broad phase.
class BulletMesh : public RayTarget {
 public:
  explicit BulletMesh(const Mesh& mesh);
  ~BulletMesh() override;

  PeerHit cast_ray(const PeerPath& ray) const override;
  void cast_shapes(const Shape& shape, std::span<const PeerPath> paths,
                   std::span<PeerHit> hits) const;

  /// A static object with this shape, to add to a world.
  btCollisionObject& object();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus::bench
