#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "talus/bench/peers/mesh.h"
#include "talus/bench/peers/peer.h"
#include "talus/core/geometry/columns.h"
#include "talus/core/voxel/pose.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace talus::bench {

using EmbreeDevice = std::shared_ptr<RTCDeviceTy>;

/// While it lives, oneTBB runs this whole process on one thread.
EmbreeDevice start_embree();

/// A sensor's beams, in packets of 1, 8 or 16.
struct EmbreeBeams {
  int packet = 1;
  float range = 0;
  Array3<float> motion = Array3<float>();
  /// Where each one's range goes.
  std::vector<std::uint32_t> index = {};
};

/// A mesh of quads, which Embree traces faster than their triangles.
class EmbreeMesh : public RayTarget {
 public:
  EmbreeMesh(const EmbreeDevice& device, const Mesh& mesh, BuildFor purpose);

  PeerHit cast_ray(const PeerPath& ray) const override;

  /// With denormals flushed, as Embree asks. The count is a multiple of 16.
  void cast_singly(std::span<const PeerPath> rays, std::span<PeerHit> hits) const;
  void cast_in_packets(std::span<const PeerPath> rays, std::span<PeerHit> hits) const;

  /// The pose turns about Y alone. A miss has an infinite range.
  void scan(const EmbreeBeams& beams, const Pose& pose, std::span<float> ranges) const;

  /// The nearest point of `mesh`, which this was built from, to the start of each path. `t` is its
  /// distance, or `reach`.
  void find_nearest(const Mesh& mesh, std::span<const PeerPath> places, float reach,
                    std::span<PeerHit> hits) const;

 private:
  /// Must outlive the scene, which uses it after dropping its own reference.
  EmbreeDevice device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace talus::bench
