// Jolt as a peer. Its headers need flags of their own, so they stay inside the jolt*.cc files.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "talus/bench/peers/mesh.h"
#include "talus/bench/peers/peer.h"
#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/pose.h"

namespace JPH {  // NOLINT(readability-identifier-naming)
class Shape;
}

namespace talus::bench {

/// Registers Jolt's allocator and types, the first time that it is called.
void start_jolt();

/// A counted reference to one of Jolt's shapes.
using JoltShape = std::shared_ptr<const JPH::Shape>;

/// Jolt's box, sphere or capsule. A box's corners are rounded by `box_radius`.
JoltShape to_jolt(const Shape& shape, float box_radius = 0);

/// A `MeshShape`. Queries go to it directly, with no body and no broad phase.
class JoltMesh : public RayTarget {
 public:
  JoltMesh(const Mesh& mesh, BuildFor purpose);

  PeerHit cast_ray(const PeerPath& ray) const override;

  /// With `shrunken`, Jolt sweeps a round shape's core and adds the radius after.
  void cast_shapes(const Shape& shape, bool shrunken, std::span<const PeerPath> paths,
                   std::span<PeerHit> hits) const;

  /// Collects every contact of a shape at the start of each path, and gives the deepest one's
  /// depth.
  void collide_shapes(const Shape& shape, std::span<const PeerPath> places,
                      std::span<float> depths) const;

  /// Each takes a sharp box at any rotation. An overlap stops at the first triangle that it meets.
  void overlap_turned(const Box& box, const PoseBatch& poses, std::span<PeerHit> hits) const;
  void cast_turned(const Box& box, const PoseBatch& poses, const Columns3<const float>& motion,
                   std::span<PeerHit> hits) const;

  std::size_t memory_bytes() const;
  const JoltShape& shape() const { return shape_; }

 private:
  JoltShape shape_;
};

/// A `CharacterVirtual` for each start, on a mesh. They do not collide with each other.
class JoltWalkers {
 public:
  JoltWalkers(const JoltMesh& terrain, const Shape& shape, std::span<const PeerPath> starts);
  ~JoltWalkers();

  /// Walker i wants the level velocity `wishes[i].motion * sign`.
  void step(std::span<const PeerPath> wishes, float sign, float dt, const Vec3& gravity,
            float step_height);

  Point centre(std::size_t index) const;
  bool is_grounded(std::size_t index) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus::bench
