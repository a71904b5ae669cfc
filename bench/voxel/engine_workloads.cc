// Rigid bodies tumbling in a real engine: on the adapter, against the engine's own meshes.

#include <cmath>
#include <functional>

#include "talus/bench/engines/rigid_world.h"
#include "talus/bench/peers/chunked_grid.h"
#include "talus/bench/voxel/workloads.h"

namespace talus::bench {
namespace {

constexpr std::size_t kBodies = 1000;
constexpr std::size_t kSteps = 60;

/// Balls, crates and capsules in turn, thrown spinning from just over a floor. None sleeps.
std::vector<RigidBody> tumblers(const VoxelScene& scene) {
  const Paths throws = scene.casts(kBodies);
  std::vector<RigidBody> bodies;
  for (const PeerPath& path : throws.for_peers) {
    bodies.push_back({.kind = static_cast<RigidKind>(bodies.size() % 3),
                      .position = path.from,
                      .velocity = path.motion,
                      .spin = {path.motion.z * 2, path.motion.x, -path.motion.y * 2},
                      .can_sleep = false});
  }
  return bodies;
}

double mean_fall(const RigidWorld& world, std::span<const RigidBody> starts) {
  double fall = 0;
  for (std::size_t i = 0; i < starts.size(); ++i)
    fall += starts[i].position.y - world.position(i).y;
  return fall / static_cast<double>(starts.size());
}

struct Engine {
  std::string workload;
  std::string peer;
  std::unique_ptr<RigidWorld> (*make)();
};

void race_steps(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers,
                const Engine& engine, bool with_edits) {
  const std::vector<RigidBody> bodies = tumblers(scene);
  const Paths craters = scene.craters(with_edits ? kSteps : 0);
  const std::vector<VoxelEdit> repairs = repairs_for(craters, scene.grid);

  VoxelTerrainCollider terrain(scene.terrain.octree());
  const std::unique_ptr<RigidWorld> adapted = engine.make();
  adapted->attach(terrain);
  const auto step_adapted = [&] {
    for (std::size_t step = 0; step < kSteps; ++step) {
      if (with_edits)
        adapted->on_edit(terrain.fill_sphere(craters.from[step], kCraterRadius, kAir));
      adapted->step(true);
    }
  };
  const auto reset_adapted = [&] {
    adapted->on_edit(terrain.apply(repairs));
    adapted->set_bodies(bodies);
  };

  const std::unique_ptr<RigidWorld> meshed = engine.make();
  std::optional<ChunkedGrid> chunks;
  if (with_edits) {
    // A mesh for each chunk, so that an edit rebuilds only a few.
    chunks.emplace(scene.grid, std::bind_front(&RigidWorld::set_mesh, meshed.get()));
  } else {
    meshed->set_mesh(0, peers.mesh(), BuildFor::kQueries);
  }
  const auto step_meshed = [&] {
    for (std::size_t step = 0; step < kSteps; ++step) {
      if (chunks) chunks->carve(craters.from[step], kCraterRadius);
      meshed->step(false);
    }
  };
  const auto reset_meshed = [&] {
    if (chunks) chunks->repair();
    meshed->set_bodies(bodies);
  };

  comparison.race({engine.workload + (with_edits ? "_edit" : ""), scene.name, engine.peer, kSteps},
                  {.run = step_adapted, .prepare = reset_adapted},
                  {{.run = step_meshed, .prepare = reset_meshed}});
  // Single bodies' paths diverge. With no ground, they would fall five voxels.
  comparison.require_at_most("the difference in the mean fall",
                             std::abs(mean_fall(*adapted, bodies) - mean_fall(*meshed, bodies)),
                             0.05);
}

}  // namespace

void compare_engines(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers) {
  const Engine engines[] = {{"jolt_step", "Jolt on MeshShape", [] { return make_jolt_world(); }},
                            {"bullet_step", "Bullet on its mesh", make_bullet_world}};
  for (const Engine& engine : engines) {
    if (comparison.wants(engine.workload)) race_steps(comparison, scene, peers, engine, false);
    if (comparison.wants(engine.workload + "_edit"))
      race_steps(comparison, scene, peers, engine, true);
  }
}

}  // namespace talus::bench
