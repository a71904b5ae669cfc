// Rays and shape casts.

#include "talus/bench/peers/embree.h"
#include "talus/bench/voxel/workloads.h"
#include "talus/simd/voxel/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kRays = 1 << 18;
constexpr std::size_t kCasts = 1 << 16;
/// Bullet is given fewer, to keep the whole run short.
constexpr std::size_t kBulletPaths = 1 << 15;

/// One row: its paths, and where Talus and the peer put their answers.
struct PathRace {
  Comparison& comparison;
  const VoxelScene& scene;
  Paths paths;
  Hits hits{paths.size()};
  std::vector<PeerHit> peer_hits = std::vector<PeerHit>(paths.size());

  Contender talus_rays(const VoxelTerrainCollider& terrain) {
    return {[&] { simd::cast_rays(terrain, paths.batch(), hits, comparison.batch()); }};
  }

  Contender talus_casts(const Shape& shape) {
    return {[this, shape] {
      simd::cast_shapes(scene.terrain, {shape}, paths.batch(), hits, comparison.batch());
    }};
  }

  /// Talus's one-item call, `cast`, on each path.
  template <class Cast>
  Contender talus_singly(Cast cast) {
    return {[this, cast] {
      for (std::size_t i = 0; i < paths.size(); ++i) {
        const std::optional<Hit> hit = cast(paths[i]);
        hits.t[i] = hit ? hit->t : 1;
      }
    }};
  }

  template <class Target>
  Contender peer_rays(const Target& target) {
    return {[&] {
      for (std::size_t i = 0; i < paths.size(); ++i) {
        peer_hits[i] = target.cast_ray(paths.for_peers[i]);
      }
    }};
  }

  /// One ray at a time, then packets.
  std::vector<Contender> embree_rays(const EmbreeMesh& embree) {
    return {{[&] { embree.cast_singly(paths.for_peers, peer_hits); }, "single rays"},
            {[&] { embree.cast_in_packets(paths.for_peers, peer_hits); }, "16-ray packets"}};
  }

  std::vector<Contender> jolt_casts(const JoltMesh& jolt, const Shape& shape) {
    const auto with = [&, shape](bool shrunken) {
      return
          [&, shape, shrunken] { jolt.cast_shapes(shape, shrunken, paths.for_peers, peer_hits); };
    };
    // Shrinking changes nothing for a sharp box, and spheres have a routine of their own.
    if (shape.radius == 0 || shape.half_extents.y == 0) return {{with(false)}};
    return {{with(false), "whole shape"}, {with(true), "shrunken shape"}};
  }

  void run(const std::string& workload, const std::string& peer, const Contender& talus,
           const std::vector<Contender>& setups, double tolerance = 0.01) {
    comparison.race({workload, scene.name, peer, paths.size()}, talus, setups);
    require_same_hits(comparison, paths, hits, peer_hits, tolerance);
  }
};

/// Two copies of the scene, 200,000 voxels apart, with every other ray moved to each.
VoxelTerrainCollider make_islands(const DenseGrid& grid, Paths& rays) {
  constexpr int kOffset = 100'000;
  VoxelOctree octree;
  for (const Cell& offset : {Cell{-kOffset, 0, 0}, Cell{kOffset, 0, 0}}) {
    octree.load_dense({grid.box.min + offset, grid.box.max + offset}, grid.materials);
  }
  for (std::size_t i = 0; i < rays.size(); ++i) rays.from.x[i] += i % 2 == 0 ? -kOffset : kOffset;
  return VoxelTerrainCollider(std::move(octree));
}

void compare_with_embree(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  std::optional<EmbreeMesh> built;
  const auto embree = [&]() -> const EmbreeMesh& {
    return built ? *built : built.emplace(start_embree(), peers.mesh(), BuildFor::kQueries);
  };
  if (comparison.wants("rays_short")) {
    PathRace race{comparison, scene, scene.short_rays(kRays)};
    race.run("rays_short", "Embree", race.talus_rays(scene.terrain), race.embree_rays(embree()));
  }
  if (comparison.wants("rays_long")) {
    PathRace race{comparison, scene, scene.long_rays(kRays)};
    race.run("rays_long", "Embree", race.talus_rays(scene.terrain), race.embree_rays(embree()));
  }
  if (comparison.wants("rays_islands") && scene.name == "hills") {
    PathRace race{comparison, scene, scene.long_rays(kRays)};
    const VoxelTerrainCollider islands = make_islands(scene.grid, race.paths);
    race.run("rays_islands", "Embree", race.talus_rays(islands), race.embree_rays(embree()));
  }
  for (const std::string workload : {"rays_short_single", "rays_long_single"}) {
    if (!comparison.wants(workload)) continue;
    PathRace race{
        comparison, scene,
        workload == "rays_short_single" ? scene.short_rays(kRays) : scene.long_rays(kRays)};
    race.run(workload, "Embree",
             race.talus_singly([&](const Path& ray) { return cast_ray(scene.terrain, ray); }),
             {race.embree_rays(embree()).front()});
  }
}

}  // namespace

void compare_rays(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  compare_with_embree(comparison, scene, peers);
  if (comparison.wants("rays_short_grid")) {
    PathRace race{comparison, scene, scene.short_rays(kRays)};
    race.run("rays_short_grid", "Scalar grid walk", race.talus_rays(scene.terrain),
             {race.peer_rays(scene.grid)});
  }
  for (const std::string workload : {"rays_short_bullet", "rays_long_bullet"}) {
    if (!comparison.wants(workload)) continue;
    PathRace race{comparison, scene,
                  workload == "rays_short_bullet" ? scene.short_rays(kBulletPaths)
                                                  : scene.long_rays(kBulletPaths)};
    race.run(workload, "Bullet", race.talus_rays(scene.terrain), {race.peer_rays(peers.bullet())});
  }
}

void compare_casts(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  using Named = std::pair<std::string, Shape>;
  for (const Named& named :
       {Named{"cast_box", kBox}, Named{"cast_sphere", kSphere}, Named{"cast_capsule", kCapsule}}) {
    const std::string& workload = named.first;
    const Shape& shape = named.second;
    if (comparison.wants(workload)) {
      PathRace race{comparison, scene, scene.casts(kCasts)};
      race.run(workload, "Jolt", race.talus_casts(shape), race.jolt_casts(peers.jolt(), shape));
    }
    if (comparison.wants(workload + "_single")) {
      PathRace race{comparison, scene, scene.casts(kCasts)};
      const auto cast = [&](const Path& path) { return cast_shape(scene.terrain, shape, path); };
      race.run(workload + "_single", "Jolt", race.talus_singly(cast),
               race.jolt_casts(peers.jolt(), shape));
    }
    if (comparison.wants(workload + "_bullet")) {
      PathRace race{comparison, scene, scene.casts(kBulletPaths)};
      const BulletMesh& bullet = peers.bullet();
      race.run(workload + "_bullet", "Bullet", race.talus_casts(shape),
               {{[&] { bullet.cast_shapes(shape, race.paths.for_peers, race.peer_hits); }}});
    }
  }
}

}  // namespace talus::bench
