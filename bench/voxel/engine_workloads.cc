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

/// Lumps of 2 units, on voxels of 0.25: three overlapping blocks with a bite out of them.
std::vector<VoxelTerrainCollider> lumps(const Paths& shapes) {
  std::vector<VoxelTerrainCollider> pieces;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    auto& piece = pieces.emplace_back(VoxelOctree(), ColliderOptions{.voxel_size = 0.25});
    const Vec3 odd = shapes.motion[i];
    for (int axis = 0; axis < 3; ++axis) {
      CellBox block = {{-2, -2, -2}, {2, 2, 2}};
      block.min[axis] = -3 - (odd[axis] > 0 ? 1 : 0);
      block.max[(axis + 1) % 3] = 3 + (odd[axis] > 1 ? 1 : 0);
      piece.fill_box(block, 1);
    }
    piece.fill_sphere(vector_cast<double>(odd) * (0.7 / std::hypot(odd.x, odd.y, odd.z)), 0.5,
                      kAir);
  }
  return pieces;
}

void race_pieces(Comparison& comparison, const VoxelScene& scene, const Engine& engine) {
  constexpr std::size_t kPieces = 200;
  const Paths throws = scene.casts(kPieces);
  const Poses places = scene.turned(kPieces, {{1.1F, 1.1F, 1.1F}}, true);
  const std::vector<VoxelTerrainCollider> voxels = lumps(throws);
  VoxelTerrainCollider terrains[] = {scene.terrain.fork(), scene.terrain.fork()};
  std::unique_ptr<RigidWorld> worlds[2];
  std::vector<RigidBody> bodies[2];
  const auto contender = [&](int side, RigidKind kind) {
    for (std::size_t i = 0; i < kPieces; ++i) {
      bodies[side].push_back({.kind = kind,
                              .position = vector_cast<float>(places[i].position),
                              .velocity = throws.motion[i],
                              .spin = throws.motion[(i + 1) % kPieces],
                              .voxels = &voxels[i]});
    }
    RigidWorld* const world = (worlds[side] = engine.make()).get();
    world->attach(terrains[side]);
    const auto run = [world] {
      for (std::size_t step = 0; step < 2 * kSteps; ++step) world->step(true);
    };
    return Contender{.run = run, .prepare = [&, world, side] { world->set_bodies(bodies[side]); }};
  };
  comparison.race({engine.workload + "_pieces", scene.name, "Their convex hulls", 2 * kSteps},
                  contender(0, RigidKind::kCrate), {contender(1, RigidKind::kHull)});
  const auto buried = [&](int side) {
    double count = 0;
    for (std::size_t i = 0; i < kPieces; ++i) {
      const Point at = vector_cast<double>(worlds[side]->position(i));
      count += scene.overlaps(at, {0.01F, 0.01F, 0.01F}) ? 1 : 0;
    }
    return count;
  };
  comparison.require_at_most("the pieces with their centre in solid", buried(0), 2);
}

}  // namespace

void compare_engines(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers) {
  const Engine engines[] = {{"jolt_step", "Jolt on MeshShape", [] { return make_jolt_world(); }},
                            {"bullet_step", "Bullet on its mesh", make_bullet_world}};
  for (const Engine& engine : engines) {
    if (comparison.wants(engine.workload)) race_steps(comparison, scene, peers, engine, false);
    if (comparison.wants(engine.workload + "_edit"))
      race_steps(comparison, scene, peers, engine, true);
    if (comparison.wants(engine.workload + "_pieces")) race_pieces(comparison, scene, engine);
  }
}

}  // namespace talus::bench
