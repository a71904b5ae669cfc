// Scans, nearest points, turned shapes and overlaps.

#include <cmath>

#include "talus/bench/peers/embree.h"
#include "talus/bench/voxel/workloads.h"
#include "talus/simd/voxel/contacts.h"
#include "talus/simd/voxel/convex.h"
#include "talus/simd/voxel/nearest.h"
#include "talus/simd/voxel/queries.h"
#include "talus/simd/voxel/scan.h"

namespace talus::bench {
namespace {

constexpr float kScanRange = 256;
constexpr std::size_t kScans = 32;
constexpr std::size_t kPoints = 1 << 15;
constexpr float kNearestReach = 50;
constexpr std::size_t kVehicles = 1 << 13;
constexpr Box kVehicle = {{5, 2, 3.5F}};

/// Builds Embree's scene when it is first used.
class LazyEmbree {
 public:
  explicit LazyEmbree(PeerMeshes& peers) : peers_(peers) {}
  const EmbreeMesh& get() {
    return built_ ? *built_ : built_.emplace(start_embree(), peers_.mesh(), BuildFor::kQueries);
  }

 private:
  PeerMeshes& peers_;
  std::optional<EmbreeMesh> built_;
};

template <class Differ>
void require_agreement(Comparison& comparison, std::size_t count, Differ differ) {
  double differing = 0;
  for (std::size_t i = 0; i < count; ++i) differing += differ(i) ? 1 : 0;
  comparison.require_at_most("the share of answers that differ", differing / count, 0.002);
}

/// The pattern's beams in tiles of `width` by `height`, as a peer's packets take them.
EmbreeBeams in_tiles(const VoxelScene& scene, const ScanPattern& pattern, int width, int height) {
  EmbreeBeams beams = {.packet = width * height, .range = pattern.range()};
  for (std::size_t top = 0; top < pattern.rows(); top += height) {
    for (std::size_t left = 0; left < pattern.columns(); left += width) {
      for (int place = 0; place < beams.packet; ++place) {
        const std::size_t beam = (top + place / width) * pattern.columns() + left + place % width;
        beams.motion.push_back(pattern.ray(scene.terrain, {}, beam).motion);
        beams.index.push_back(static_cast<std::uint32_t>(beam));
      }
    }
  }
  return beams;
}

/// With `edits`, a voxel by each sensor is filled and cleared again, and then its scan is a call of
/// its own. Embree is spared the edits.
void race_scans(Comparison& comparison, VoxelScene& scene, LazyEmbree& embree,
                const std::string& workload, const ScanPattern& pattern, float height, bool edits) {
  const Poses poses = scene.sensors(kScans, height);
  const std::size_t size = pattern.size();
  std::vector<float> ranges(kScans * size);
  std::vector<float> peer_ranges(ranges.size());
  const auto talus = [&] {
    if (!edits) return simd::scan(scene.terrain, pattern, poses, {ranges}, {}, comparison.batch());
    for (std::size_t i = 0; i < kScans; ++i) {
      const Pose pose = poses[i];
      const Cell cell = cells_under(pose.position, pose.position).min;
      for (const Material material : {Material{1}, kAir}) scene.terrain.set(cell, material);
      simd::scan(scene.terrain, pattern, PoseBatch::of(pose),
                 {std::span(ranges).subspan(i * size, size)}, {}, comparison.batch());
    }
  };
  std::vector<Contender> setups;
  for (const auto& [width, rows] : {std::pair(1, 1), {4, 2}, {4, 4}, {8, 2}}) {
    const auto cast = [&, &mesh = embree.get(), beams = in_tiles(scene, pattern, width, rows)] {
      for (std::size_t i = 0; i < kScans; ++i) {
        mesh.scan(beams, poses[i], std::span(peer_ranges).subspan(i * size, size));
      }
    };
    const std::string tile = std::to_string(width) + " by " + std::to_string(rows);
    setups.push_back({cast, width == 1 ? "single rays" : "coherent packets of " + tile});
  }
  comparison.race({workload, scene.name, "Embree", ranges.size()}, {talus}, setups);
  require_agreement(comparison, ranges.size(), [&](std::size_t i) {
    return ranges[i] != peer_ranges[i] && !(std::abs(ranges[i] - peer_ranges[i]) <= 0.01F);
  });
}

/// `height` is that of the sensors over a floor.
void compare_scans(Comparison& comparison, VoxelScene& scene, LazyEmbree& embree, float height) {
  const std::string lidar = scene.name == "hills" ? "scan_rough" : "scan_lidar";
  for (const std::string& workload :
       {lidar, std::string("scan_camera"), std::string("scan_edited")}) {
    if (!comparison.wants(workload)) continue;
    race_scans(comparison, scene, embree, workload,
               workload == "scan_camera" ? ScanPattern::camera({.range = kScanRange})
                                         : ScanPattern::lidar({.range = kScanRange}),
               height, workload == "scan_edited");
  }
}

void race_nearest(Comparison& comparison, VoxelScene& scene, const Mesh& mesh,
                  const EmbreeMesh& embree) {
  const Paths points = scene.long_rays(kPoints);
  Hits found(kPoints);
  std::vector<PeerHit> peer(kPoints);
  const NearestBatch nearest = {found.status, found.t,    found.point,
                                found.normal, found.cell, found.material};
  comparison.race({"nearest", scene.name, "Embree", kPoints}, {[&] {
                    simd::find_nearest(scene.terrain, points.from, kNearestReach, nearest,
                                       comparison.batch());
                  }},
                  {{[&] { embree.find_nearest(mesh, points.for_peers, kNearestReach, peer); }}});
  require_agreement(comparison, kPoints,
                    [&](std::size_t i) { return !(std::abs(found.t[i] - peer[i].t) <= 0.01F); });
}

void race_turned_overlaps(Comparison& comparison, VoxelScene& scene, const JoltMesh& jolt) {
  const Poses poses = scene.turned(kVehicles, kVehicle, false);
  std::vector<OverlapStatus> status(kVehicles);
  std::vector<PeerHit> peer(kVehicles);
  comparison.race({"overlap_turned", scene.name, "Jolt", kVehicles}, {[&] {
                    simd::find_convex_overlaps(scene.terrain, {kVehicle}, poses, status, {},
                                               comparison.batch());
                  }},
                  {{[&] { jolt.overlap_turned(kVehicle, poses, peer); }}});
  require_agreement(comparison, kVehicles, [&](std::size_t i) {
    return (status[i] == OverlapStatus::kOverlapping) != peer[i].hit;
  });
}

void race_turned_casts(Comparison& comparison, VoxelScene& scene, const JoltMesh& jolt) {
  const Poses poses = scene.turned(kVehicles, kVehicle, true);
  const Paths paths = scene.casts(kVehicles);
  Hits hits(kVehicles);
  std::vector<PeerHit> peer(kVehicles);
  comparison.race({"cast_turned", scene.name, "Jolt", kVehicles}, {[&] {
                    simd::cast_convexes(scene.terrain, {kVehicle}, poses, paths.motion, hits, {},
                                        comparison.batch());
                  }},
                  {{[&] { jolt.cast_turned(kVehicle, poses, paths.motion, peer); }}});
  require_same_hits(comparison, paths, hits, peer);
}

/// Upright boxes, about half of them a little into the ground, on terrain with no active regions.
void race_overlaps(Comparison& comparison, const VoxelScene& scene, const JoltMesh& jolt) {
  const Paths places = scene.sunk(kPoints);
  Poses poses;
  for (std::size_t i = 0; i < kPoints; ++i)
    poses.push_back({places.from[i] + Point{0, i % 2 * 0.07, 0}});
  std::vector<OverlapStatus> status(kPoints);
  std::vector<PeerHit> peer(kPoints);
  comparison.race({"overlap_box", scene.name, "Jolt", kPoints}, {[&] {
                    simd::find_overlaps(scene.terrain, {kBox}, poses.position, status,
                                        comparison.batch());
                  }},
                  {{[&] { jolt.overlap_turned(kBox, poses, peer); }}});
  require_agreement(comparison, kPoints, [&](std::size_t i) {
    return (status[i] == OverlapStatus::kOverlapping) != peer[i].hit;
  });
}

}  // namespace

void compare_sensors(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  constexpr float kHeight = 1.8F;
  constexpr int kEnlarged = 10;
  LazyEmbree embree(peers);
  compare_scans(comparison, scene, embree, kHeight);
  if (comparison.wants("nearest")) race_nearest(comparison, scene, peers.mesh(), embree.get());
  if (comparison.wants("overlap_box")) race_overlaps(comparison, scene, peers.jolt());
  if (comparison.wants("overlap_turned")) race_turned_overlaps(comparison, scene, peers.jolt());
  if (comparison.wants("cast_turned")) race_turned_casts(comparison, scene, peers.jolt());
  if (scene.name == "building" &&
      (comparison.wants("scan_lidar") || comparison.wants("scan_camera") ||
       comparison.wants("scan_edited"))) {
    VoxelScene large("building x10", scene.enlarged(kEnlarged));
    PeerMeshes large_peers(large.grid);
    LazyEmbree large_embree(large_peers);
    compare_scans(comparison, large, large_embree, kHeight * kEnlarged);
  }
}

}  // namespace talus::bench
