// Talus against itself: on a larger world, with a larger crowd, streamed, and on two threads.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "talus/bench/voxel/workloads.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/simd/voxel/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kCopies = 10;
constexpr std::size_t kRays = 1 << 18;
constexpr std::size_t kWalkers = 10'000;
constexpr std::size_t kCraters = 50'000;

/// The copies of a scene lie in two rows, with room between for walkers to fall as they do from
/// one.
Cell offset_of(const VoxelScene& scene, std::size_t item) {
  const Cell pitch = scene.grid.box.max - scene.grid.box.min + Cell{64, 0, 64};
  const auto copy = static_cast<int>(item % kCopies);
  return {copy / 2 * pitch.x, 0, copy % 2 * pitch.z};
}

VoxelTerrainCollider copies_of(const VoxelScene& scene) {
  VoxelOctree octree;
  for (std::size_t copy = 0; copy < kCopies; ++copy) {
    const Cell offset = offset_of(scene, copy);
    octree.load_dense({scene.grid.box.min + offset, scene.grid.box.max + offset},
                      scene.grid.materials);
  }
  return VoxelTerrainCollider(std::move(octree));
}

Paths spread_over_copies(const VoxelScene& scene, Paths paths) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths.from.set(i, paths.from[i] + vector_cast<double>(offset_of(scene, i)));
  }
  return paths;
}

double share_grounded(const Walkers& walkers) {
  const auto is_grounded = [](MoveFlags flags) { return has(flags, MoveFlags::kGrounded); };
  const std::vector<MoveFlags>& flags = walkers.bodies().flags;
  return static_cast<double>(std::ranges::count_if(flags, is_grounded)) /
         static_cast<double>(flags.size());
}

/// Walkers on `terrain`, against `kWalkers` on the scene itself for as many body steps.
void race_walks(Comparison& comparison, VoxelScene& scene, const std::string& workload,
                const std::string& peer, VoxelTerrainCollider& terrain, const Paths& walks) {
  if (!comparison.wants(workload)) return;
  constexpr std::size_t kBodySteps = 400'000;
  Walkers ours(walks, kBox);
  Walkers usual(scene.walks(kWalkers, kBox), kBox);
  const auto round_of = [&](VoxelTerrainCollider& on, Walkers& walkers) {
    return Contender{[&] {
      for (std::size_t done = 0; done < kBodySteps; done += walkers.bodies().size()) {
        simd::step(on, walkers.steer(), kWalking, comparison.batch());
      }
    }};
  };
  comparison.race({workload, scene.name, peer, kBodySteps}, round_of(terrain, ours),
                  {round_of(scene.terrain, usual)});
  comparison.require_at_most("the difference in the share grounded",
                             std::abs(share_grounded(ours) - share_grounded(usual)), 0.15);
}

void race_larger_world(Comparison& comparison, VoxelScene& scene) {
  if (!comparison.wants("rays_world_10x") && !comparison.wants("walk_world_10x")) return;
  VoxelTerrainCollider copies = copies_of(scene);
  if (comparison.wants("rays_world_10x")) {
    const Paths rays = scene.short_rays(kRays);
    const Paths spread = spread_over_copies(scene, rays);
    Hits ours(kRays);
    Hits usual(kRays);
    comparison.race(
        {"rays_world_10x", scene.name, "One copy", kRays},
        {[&] { simd::cast_rays(copies, spread.batch(), ours, comparison.batch()); }},
        {{[&] { simd::cast_rays(scene.terrain, rays.batch(), usual, comparison.batch()); }}});
    comparison.require_at_most("whether any answers differ", ours.t == usual.t ? 0 : 1, 0);
  }
  race_walks(comparison, scene, "walk_world_10x", "One copy", copies,
             spread_over_copies(scene, scene.walks(kWalkers, kBox)));
}

/// `make` gives a fresh terrain for each round of `work`.
void race_changes(Comparison& comparison, const Row& row,
                  const std::function<VoxelTerrainCollider()>& make,
                  const std::function<void(VoxelTerrainCollider&)>& on_many,
                  const std::function<void(VoxelTerrainCollider&)>& on_one) {
  if (!comparison.wants(row.workload)) return;
  std::optional<VoxelTerrainCollider> ours;
  std::optional<VoxelTerrainCollider> usual;
  comparison.race_threads(
      row, {.run = [&] { on_many(ours.value()); }, .prepare = [&] { ours = make(); }},
      {.run = [&] { on_one(usual.value()); }, .prepare = [&] { usual = make(); }});
  const bool same = ours.value().octree().solid_count() == usual.value().octree().solid_count();
  comparison.require_at_most("whether the worlds differ", same ? 0 : 1, 0);
}

}  // namespace

void compare_scales(Comparison& comparison, VoxelScene& scene) {
  if (scene.name != "hills") return;
  race_larger_world(comparison, scene);
  race_walks(comparison, scene, "walk_crowd_10x", "10,000 walkers", scene.terrain,
             scene.walks(kCopies * kWalkers, kBox));
  VoxelTerrainCollider endless(make_endless());
  race_walks(comparison, scene, "walk_streamed", "Held whole", endless,
             scene.walks(kWalkers, kBox));

  const Paths places = spread_over_copies(scene, scene.craters(kCraters));
  std::vector<VoxelEdit> craters;
  for (std::size_t i = 0; i < places.size(); ++i)
    craters.emplace_back(SphereEdit{places.from[i], kCraterRadius});
  race_changes(
      comparison, {"threads_edits", scene.name, "One thread, in order", kCraters},
      [&] { return copies_of(scene); },
      [&](VoxelTerrainCollider& terrain) { parallel::apply(terrain, craters); },
      [&](VoxelTerrainCollider& terrain) { terrain.apply(craters); });

  constexpr CellBox kChunks = {{0, 0, 0}, {1024, 128, 1024}};
  race_changes(
      comparison, {"threads_load", scene.name, "One thread", 4096},
      [] { return VoxelTerrainCollider(make_endless()); },
      [&](VoxelTerrainCollider& terrain) { parallel::preload(terrain, kChunks); },
      [&](VoxelTerrainCollider& terrain) { terrain.preload(kChunks); });
}

}  // namespace talus::bench
