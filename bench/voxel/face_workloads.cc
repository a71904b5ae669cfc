// The face cache: searching it, filling it, and the contacts that come from it.

#include <cmath>

#include "talus/bench/voxel/workloads.h"
#include "talus/parallel/voxel/bvh.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/parallel/voxel/faces.h"

namespace talus::bench {
namespace {

constexpr std::size_t kQueries = 1 << 16;

/// `search(parts, batch)` on the chosen instruction set, against the same on plain numbers.
template <class Search>
void race_search(Comparison& comparison, const Row& row, const Search& search) {
  Parts wide(kQueries, kPartsPerQuery);
  Parts scalar(kQueries, kPartsPerQuery);
  comparison.race(row, {[&] { search(wide, comparison.batch()); }},
                  {{[&] { search(scalar, BatchOptions{.isa = Isa::kScalar}); }}});
  const bool same = wide.ids == scalar.ids && wide.count == scalar.count;
  comparison.require_at_most("the difference between the lists", same ? 0 : 1, 0);
}

void race_boxes(Comparison& comparison, const VoxelScene& scene) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Boxes boxes = scene.body_boxes(kQueries);
  race_search(comparison, {"bvh_box", scene.name, "Talus, scalar", kQueries},
              [&](Parts& parts, const BatchOptions& batch) {
                simd::find_parts(terrain.bvh(), {boxes.min, boxes.max}, parts, batch);
              });
}

void race_rays(Comparison& comparison, const VoxelScene& scene) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Paths rays = scene.short_rays(kQueries);
  race_search(comparison, {"bvh_ray", scene.name, "Talus, scalar", kQueries},
              [&](Parts& parts, const BatchOptions& batch) {
                simd::find_parts_on_rays(terrain.bvh(), rays.batch(), parts, batch);
              });
}

void race_contacts(Comparison& comparison, const VoxelScene& scene, const JoltMesh& jolt) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Paths places = scene.sunk(kQueries);
  Contacts contacts(kQueries, kContactsPerQuery);
  std::vector<float> peer_depths(kQueries);
  const auto talus = [&] {
    simd::find_contacts(terrain, {kCapsule}, places.from, contacts, {}, comparison.batch());
  };
  comparison.race({"contacts", scene.name, "Jolt", kQueries}, {talus},
                  {{[&] { jolt.collide_shapes(kCapsule, places.for_peers, peer_depths); }}});
  double differing = 0;
  for (std::size_t i = 0; i < kQueries; ++i) {
    const float depth = contacts.count[i] > 0 ? contacts.at(i, 0).depth : 0;
    if (!(std::abs(depth - peer_depths[i]) <= 1e-3)) ++differing;
  }
  comparison.require_at_most("the share of depths that differ", differing / kQueries, 0.002);
}

void race_rebuilds(Comparison& comparison, const VoxelScene& scene) {
  VoxelTerrainCollider terrain = scene.activated();
  const FaceCacheStats expected = terrain.cache_stats();
  bool same = true;
  const auto rebuild = [&] {
    parallel::update_triangle_bvh(terrain, terrain.compute_local_aabb());
    same = same && terrain.cache_stats().active_triangles == expected.active_triangles;
  };
  const Contender all = {.run = rebuild, .prepare = [&] { terrain.on_terrain_modified({}); }};
  comparison.race_threads({"threads_rebuild", scene.name, "One thread", expected.cached_regions},
                          all, all);
  comparison.require_at_most("the difference between the caches", same ? 0 : 1, 0);
}

}  // namespace

void compare_faces(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers) {
  if (comparison.wants("bvh_box")) race_boxes(comparison, scene);
  if (comparison.wants("bvh_ray")) race_rays(comparison, scene);
  if (comparison.wants("contacts")) race_contacts(comparison, scene, peers.jolt());
  if (comparison.wants("threads_rebuild") && scene.name == "hills") {
    race_rebuilds(comparison, scene);
  }
}

}  // namespace talus::bench
