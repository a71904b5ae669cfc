#pragma once

#include <memory>
#include <span>

#include "talus/bench/peers/mesh.h"
#include "talus/bench/peers/peer.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace talus::bench {

using EmbreeDevice = std::shared_ptr<RTCDeviceTy>;

/// While it lives, oneTBB runs this whole process on one thread.
EmbreeDevice start_embree();

/// A mesh of quads, which Embree traces faster than their triangles.
class EmbreeMesh : public RayTarget {
 public:
  EmbreeMesh(const EmbreeDevice& device, const Mesh& mesh, BuildFor purpose);

  PeerHit cast_ray(const PeerPath& ray) const override;

  /// With denormals flushed, as Embree asks. The count is a multiple of 16.
  void cast_singly(std::span<const PeerPath> rays, std::span<PeerHit> hits) const;
  void cast_in_packets(std::span<const PeerPath> rays, std::span<PeerHit> hits) const;

 private:
  /// Must outlive the scene, which uses it after dropping its own reference.
  EmbreeDevice device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace talus::bench
