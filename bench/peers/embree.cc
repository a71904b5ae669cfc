#include "talus/bench/peers/embree.h"

#include <cstring>
#include <numeric>

#include <embree4/rtcore.h>
#include <xmmintrin.h>

#include "talus/core/error.h"

namespace talus::bench {
namespace {

class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(before_ | kFlushBits); }
  ~FlushDenormals() { _mm_setcsr(before_); }

 private:
  static constexpr unsigned kFlushBits = 0x8040;
  unsigned before_ = _mm_getcsr();
};

RTCIntersectArguments quads_only() {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.feature_mask = RTC_FEATURE_FLAG_QUAD;
  return arguments;
}

PeerHit to_hit(const PeerPath& ray, unsigned geometry, float t, const Vec3& normal) {
  if (geometry == RTC_INVALID_GEOMETRY_ID) return {};
  return {true, t, ray.from + ray.motion * t, normal};
}

}  // namespace

EmbreeDevice start_embree() {
  RTCDevice device = rtcNewDevice("threads=1");
  if (device == nullptr) throw Error("Embree does not start on this machine");
  return {device, rtcReleaseDevice};
}

EmbreeMesh::EmbreeMesh(const EmbreeDevice& device, const Mesh& mesh, BuildFor purpose)
    : device_(device), scene_(rtcNewScene(device.get()), rtcReleaseScene) {
  const RTCBuildQuality quality =
      purpose == BuildFor::kQueries ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_LOW;
  RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_QUAD);
  void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                           sizeof(Vec3), 4 * mesh.size());
  std::memcpy(vertices, mesh.data(), mesh.size() * sizeof(Quad));
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(unsigned), mesh.size()));
  std::iota(indices, indices + 4 * mesh.size(), 0U);
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneBuildQuality(scene_.get(), quality);
  rtcCommitScene(scene_.get());
}

PeerHit EmbreeMesh::cast_ray(const PeerPath& ray) const {
  RTCRayHit query = {.ray = {.org_x = ray.from.x,
                             .org_y = ray.from.y,
                             .org_z = ray.from.z,
                             .dir_x = ray.motion.x,
                             .dir_y = ray.motion.y,
                             .dir_z = ray.motion.z,
                             .tfar = 1,
                             .mask = ~0U},
                     .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  RTCIntersectArguments arguments = quads_only();
  rtcIntersect1(scene_.get(), &query, &arguments);
  return to_hit(ray, query.hit.geomID, query.ray.tfar,
                {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z});
}

void EmbreeMesh::cast_singly(std::span<const PeerPath> rays, std::span<PeerHit> hits) const {
  const FlushDenormals flush;
  for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = EmbreeMesh::cast_ray(rays[i]);
}

void EmbreeMesh::cast_in_packets(std::span<const PeerPath> rays, std::span<PeerHit> hits) const {
  constexpr int kLanes = 16;
  const FlushDenormals flush;
  RTCIntersectArguments arguments = quads_only();
  alignas(64) std::array<int, kLanes> valid;
  valid.fill(-1);
  RTCRayHit16 packet = {};
  for (std::size_t first = 0; first < rays.size(); first += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const PeerPath& ray = rays[first + lane];
      packet.ray.org_x[lane] = ray.from.x;
      packet.ray.org_y[lane] = ray.from.y;
      packet.ray.org_z[lane] = ray.from.z;
      packet.ray.dir_x[lane] = ray.motion.x;
      packet.ray.dir_y[lane] = ray.motion.y;
      packet.ray.dir_z[lane] = ray.motion.z;
      packet.ray.tfar[lane] = 1;
      packet.ray.mask[lane] = ~0U;
      packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect16(valid.data(), scene_.get(), &packet, &arguments);
    for (int lane = 0; lane < kLanes; ++lane) {
      hits[first + lane] =
          to_hit(rays[first + lane], packet.hit.geomID[lane], packet.ray.tfar[lane],
                 {packet.hit.Ng_x[lane], packet.hit.Ng_y[lane], packet.hit.Ng_z[lane]});
    }
  }
}

}  // namespace talus::bench
