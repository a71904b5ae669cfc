// Forks, against a deep copy and against one world.

#include <numeric>

#include "talus/bench/voxel/workloads.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/queries.h"
#include "talus/simd/voxel/queries.h"
#include "talus/simd/voxel/world_set.h"

namespace talus::bench {
namespace {

constexpr std::size_t kForks = 64;
constexpr std::size_t kWorlds = 4096;
constexpr int kSteps = 30;

void race_forks(Comparison& comparison, const VoxelScene& scene) {
  const Paths craters = scene.craters(kForks);
  const auto round_of = [&](auto copy, std::vector<float>& t) {
    return Contender{[&, copy] {
      for (std::size_t i = 0; i < kForks; ++i) {
        VoxelTerrainCollider world = copy();
        world.fill_sphere(craters.from[i], kCraterRadius, kAir);
        t[i] = cast_ray(world, craters[i]).value_or(Hit{.t = 1}).t;
      }
    }};
  };
  std::vector<float> forked(kForks);
  std::vector<float> copied(kForks);
  comparison.race({"fork", scene.name, "Deep copy", kForks},
                  round_of([&] { return scene.terrain.fork(); }, forked),
                  {round_of([&] { return VoxelTerrainCollider(scene.terrain.octree()); }, copied)});
  comparison.require_at_most("whether any answers differ", forked == copied ? 0 : 1, 0);
}

/// Each world has a crater under its own walker, so that each walker reads its own chunks.
void race_worlds(Comparison& comparison, const VoxelScene& scene) {
  const Paths walks = scene.walks(kWorlds, kBox);
  std::vector<std::uint32_t> world(kWorlds);
  std::iota(world.begin(), world.end(), 0);
  std::vector<VoxelEdit> craters;
  for (std::size_t i = 0; i < kWorlds; ++i)
    craters.emplace_back(SphereEdit{walks.from[i], kCraterRadius, kAir});
  std::vector<EditStatus> status(kWorlds);
  VoxelWorlds worlds(scene.terrain, kWorlds);
  worlds.apply(world, craters, status);
  VoxelTerrainCollider one = scene.terrain.fork();
  one.apply(craters);

  Walkers apart(walks, kBox);
  Walkers together(walks, kBox);
  const Contender in_worlds = {[&] {
    for (int step = 0; step < kSteps; ++step)
      simd::step(worlds, world, apart.steer(), kWalking, comparison.batch());
  }};
  const Contender in_one = {[&] {
    for (int step = 0; step < kSteps; ++step)
      simd::step(one, together.steer(), kWalking, comparison.batch());
  }};
  comparison.race({"worlds_step", scene.name, "One world", kWorlds * kSteps}, in_worlds, {in_one});
  double buried = 0;
  for (std::size_t i = 0; i < kWorlds; ++i) {
    if (shape_overlaps(worlds[i], kBox, apart.bodies().position[i])) ++buried;
  }
  comparison.require_at_most("the number of walkers in solid", buried, 0);
}

}  // namespace

void compare_forks(Comparison& comparison, const VoxelScene& scene) {
  if (scene.name != "hills") return;
  if (comparison.wants("fork")) race_forks(comparison, scene);
  if (comparison.wants("worlds_step")) race_worlds(comparison, scene);
}

}  // namespace talus::bench
