// Each voxel kernel alone, for profiling. Names read workload/scene/isa, for --benchmark_filter.

#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include <benchmark/benchmark.h>

#include "talus/bench/measure.h"
#include "talus/bench/voxel/scene.h"
#include "talus/simd/voxel/bvh.h"
#include "talus/simd/voxel/contacts.h"
#include "talus/simd/voxel/nearest.h"
#include "talus/simd/voxel/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kPaths = 1 << 16;
constexpr std::size_t kWalkers = 10'000;
constexpr std::size_t kCraters = 16;

using Kernel = std::function<void(benchmark::State&, VoxelScene&, const BatchOptions&)>;

Kernel rays(Paths (VoxelScene::*make)(std::size_t) const, bool status_only = false) {
  return [=](benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
    const Paths paths = (scene.*make)(kPaths);
    Hits hits(kPaths);
    const HitBatch out = status_only ? HitBatch{.status = hits.status} : hits;
    measure(state, kPaths, [&] { simd::cast_rays(scene.terrain, paths.batch(), out, batch); });
  };
}

Kernel casts(const Shape& shape) {
  return [=](benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
    const Paths paths = scene.casts(kPaths);
    Hits hits(kPaths);
    measure(state, kPaths,
            [&] { simd::cast_shapes(scene.terrain, {shape}, paths.batch(), hits, batch); });
  };
}

Kernel walk(const Shape& shape) {
  return [=](benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
    Walkers walkers(scene.walks(kWalkers, shape), shape);
    measure(state, kWalkers, [&] { simd::step(scene.terrain, walkers.steer(), kWalking, batch); });
  };
}

void bvh_box(benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Boxes boxes = scene.body_boxes(kPaths);
  Parts parts(kPaths, kPartsPerQuery);
  measure(state, kPaths,
          [&] { simd::find_parts(terrain.bvh(), {boxes.min, boxes.max}, parts, batch); });
}

void bvh_ray(benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Paths paths = scene.short_rays(kPaths);
  Parts parts(kPaths, kPartsPerQuery);
  measure(state, kPaths,
          [&] { simd::find_parts_on_rays(terrain.bvh(), paths.batch(), parts, batch); });
}

void contacts(benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
  const VoxelTerrainCollider terrain = scene.activated();
  const Paths places = scene.sunk(kPaths);
  Contacts found(kPaths, kContactsPerQuery);
  measure(state, kPaths,
          [&] { simd::find_contacts(terrain, {kCapsule}, places.from, found, {}, batch); });
}

void nearest(benchmark::State& state, VoxelScene& scene, const BatchOptions& batch) {
  const Paths places = scene.long_rays(kWalkers);
  std::vector<HitStatus> status(kWalkers);
  measure(state, kWalkers,
          [&] { simd::find_nearest(scene.terrain, places.from, 50, {status}, batch); });
}

void rebuild(benchmark::State& state, VoxelScene& scene, const BatchOptions&) {
  VoxelTerrainCollider terrain = scene.activated();
  measure(state, terrain.cache_stats().cached_regions, [&] {
    terrain.on_terrain_modified({});
    terrain.update_triangle_bvh(terrain.compute_local_aabb());
  });
}

void edit(benchmark::State& state, VoxelScene& scene, const BatchOptions&) {
  const Paths craters = scene.craters(kCraters);
  const std::vector<VoxelEdit> repairs = repairs_for(craters, scene.grid);
  measure(state, kCraters, [&] {
    for (std::size_t i = 0; i < kCraters; ++i) {
      scene.terrain.fill_sphere(craters.from[i], kCraterRadius, kAir);
    }
    state.PauseTiming();
    scene.terrain.apply(repairs);
    state.ResumeTiming();
  });
}

void build(benchmark::State& state, VoxelScene& scene, const BatchOptions&) {
  measure(state, 1, [&] { VoxelOctree().load_dense(scene.grid.box, scene.grid.materials); });
}

/// Opens each scene once, when it is first needed.
VoxelScene& scene_named(const std::string& name) {
  static std::map<std::string, std::optional<VoxelScene>> scenes;
  std::optional<VoxelScene>& scene = scenes[name];
  if (!scene) scene = VoxelScene::open(name);
  return *scene;
}

void add(const std::string& workload, const Kernel& kernel, std::span<const Isa> isas) {
  std::vector<std::string> scenes = {"hills", "building", "scanned", "chapel"};
  if (const char* const file = std::getenv("TALUS_SCENE")) scenes = {file};
  for (const std::string& scene : scenes) {
    for (const Isa isa : isas) {
      const std::string name = workload + "/" + scene + "/" + std::string(isa_name(isa));
      benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
        kernel(state, scene_named(scene), {.isa = isa});
      })->Unit(benchmark::kMicrosecond);
    }
  }
}

void add_all() {
  const std::span<const Isa> all = supported_isas();
  add("rays_short", rays(&VoxelScene::short_rays), all);
  add("rays_long", rays(&VoxelScene::long_rays), all);
  add("line_of_sight", rays(&VoxelScene::long_rays, true), all);
  add("cast_box", casts(kBox), all);
  add("cast_sphere", casts(kSphere), all);
  add("cast_capsule", casts(kCapsule), all);
  add("walk_box", walk(kBox), all);
  add("walk_wide", walk(kWideBox), all);
  add("walk_sphere", walk(kSphere), all);
  add("walk_capsule", walk(kCapsule), all);
  add("bvh_box", bvh_box, all);
  add("bvh_ray", bvh_ray, all);
  add("contacts", contacts, all);
  // These are the same code on every instruction set.
  add("nearest", nearest, all.first(1));
  add("edit", edit, all.first(1));
  add("rebuild", rebuild, all.first(1));
  add("build", build, all.first(1));
}

[[maybe_unused]] const bool kAdded = (add_all(), true);

}  // namespace
}  // namespace talus::bench
