#include "talus/bench/peers/embree.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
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

constexpr float kMiss = std::numeric_limits<float>::infinity();

/// A turn about Y.
struct Yaw {
  float cosine;
  float sine;

  explicit Yaw(const Quaternion& turn)
      : cosine(1 - 2 * turn.y * turn.y), sine(2 * turn.y * turn.w) {}
  Vec3 operator()(const Vec3& v) const {
    return {cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
  }
};

template <int kLanes, class Packet, class Intersect>
void scan_in_packets(RTCScene scene, const EmbreeBeams& beams, const Pose& pose,
                     std::span<float> ranges, Intersect intersect) {
  RTCIntersectArguments arguments = quads_only();
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  alignas(64) std::array<int, kLanes> valid;
  valid.fill(-1);
  const Yaw yaw(pose.rotation);
  Packet packet = {};
  std::ranges::fill(packet.ray.org_x, static_cast<float>(pose.position.x));
  std::ranges::fill(packet.ray.org_y, static_cast<float>(pose.position.y));
  std::ranges::fill(packet.ray.org_z, static_cast<float>(pose.position.z));
  std::ranges::fill(packet.ray.mask, ~0U);
  for (std::size_t first = 0; first < beams.index.size(); first += kLanes) {
#pragma GCC ivdep
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3 motion = yaw(beams.motion[first + lane]);
      packet.ray.dir_x[lane] = motion.x;
      packet.ray.dir_y[lane] = motion.y;
      packet.ray.dir_z[lane] = motion.z;
      packet.ray.tfar[lane] = 1;
    }
    intersect(valid.data(), scene, &packet, &arguments);
    for (int lane = 0; lane < kLanes; ++lane) {
      const float t = packet.ray.tfar[lane];
      ranges[beams.index[first + lane]] = t < 1 ? t * beams.range : kMiss;
    }
  }
}

struct NearestSoFar {
  const Mesh& mesh;
  PeerHit& hit;
};

/// Every quad is along the axes, so its nearest point is a clamp.
bool offer_quad(RTCPointQueryFunctionArguments* arguments) {
  const auto& [mesh, hit] = *static_cast<NearestSoFar*>(arguments->userPtr);
  RTCPointQuery& query = *arguments->query;
  const Quad& quad = mesh[arguments->primID];
  const auto clamp = [](float at, float a, float b) {
    return std::min(std::max(at, std::min(a, b)), std::max(a, b));
  };
  const Vec3 point = {clamp(query.x, quad[0].x, quad[2].x), clamp(query.y, quad[0].y, quad[2].y),
                      clamp(query.z, quad[0].z, quad[2].z)};
  const Vec3 apart = Vec3{query.x, query.y, query.z} - point;
  const float squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
  if (squared >= query.radius * query.radius) return false;
  query.radius = std::sqrt(squared);
  hit = {true, query.radius, point, apart};
  return true;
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

void EmbreeMesh::scan(const EmbreeBeams& beams, const Pose& pose, std::span<float> ranges) const {
  const FlushDenormals flush;
  if (beams.packet == 8)
    return scan_in_packets<8, RTCRayHit8>(scene_.get(), beams, pose, ranges, rtcIntersect8);
  if (beams.packet == 16)
    return scan_in_packets<16, RTCRayHit16>(scene_.get(), beams, pose, ranges, rtcIntersect16);
  const Yaw yaw(pose.rotation);
  for (std::size_t i = 0; i < beams.index.size(); ++i) {
    const PeerHit hit =
        EmbreeMesh::cast_ray({vector_cast<float>(pose.position), yaw(beams.motion[i])});
    ranges[beams.index[i]] = hit.hit ? hit.t * beams.range : kMiss;
  }
}

void EmbreeMesh::find_nearest(const Mesh& mesh, std::span<const PeerPath> places, float reach,
                              std::span<PeerHit> hits) const {
  const FlushDenormals flush;
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec3& at = places[i].from;
    RTCPointQuery query = {.x = at.x, .y = at.y, .z = at.z, .radius = reach};
    hits[i] = {.t = reach};
    NearestSoFar nearest = {mesh, hits[i]};
    rtcPointQuery(scene_.get(), &query, &context, offer_quad, &nearest);
  }
}

}  // namespace talus::bench
