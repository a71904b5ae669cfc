// Walkers, and the memory that they leave the terrain holding.

#include <cmath>

#include "talus/bench/voxel/workloads.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/simd/voxel/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kWalkers = 10'000;
constexpr std::size_t kThreadedWalkers = 100'000;
constexpr int kStepsARound = 10;

/// Means over a crowd. Single walkers soon part ways, so only these can be compared.
struct Outcome {
  double grounded = 0;
  double distance = 0;
  double inside = 0;
};

template <class Centre, class Grounded>
Outcome outcome_of(const VoxelScene& scene, const Paths& walks, const Shape& shape, Centre centre,
                   Grounded is_grounded) {
  // The largest box inside the shape, less the depth that Jolt's rounded corners may sink.
  const Vec3 core = shape.half_extents + Vec3{1, 1, 1} * (shape.radius / std::sqrt(3.0F) - 0.05F);
  const double share = 1.0 / walks.size();
  Outcome outcome;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const Point moved = centre(i) - walks.from[i];
    outcome.distance += share * std::hypot(moved.x, moved.z);
    if (is_grounded(i)) outcome.grounded += share;
    if (scene.overlaps(centre(i), core)) outcome.inside += share;
  }
  return outcome;
}

void walk_round(VoxelScene& scene, Walkers& walkers, const BatchOptions& batch) {
  for (int step = 0; step < kStepsARound; ++step) {
    simd::step(scene.terrain, walkers.steer(), kWalking, batch);
  }
}

void race_walkers(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers,
                  const std::string& workload, const Shape& shape) {
  if (!comparison.wants(workload)) return;
  const Paths walks = scene.walks(kWalkers, shape);
  Walkers walkers(walks, shape);
  JoltWalkers characters(peers.jolt(), shape, walks.for_peers);
  int steps = 0;
  const auto jolt_round = [&] {
    for (int step = 0; step < kStepsARound; ++step) {
      characters.step(walks.for_peers, Walkers::sign_at(steps++), kWalking.dt, kWalking.gravity,
                      kWalking.move.step_height);
    }
  };
  comparison.race({workload, scene.name, "Jolt CharacterVirtual", kWalkers * kStepsARound},
                  {[&] { walk_round(scene, walkers, comparison.batch()); }}, {{jolt_round}});

  const VoxelBodies& bodies = walkers.bodies();
  const Outcome ours = outcome_of(
      scene, walks, shape, [&](std::size_t i) { return bodies.position[i]; },
      [&](std::size_t i) { return has(bodies.flags[i], MoveFlags::kGrounded); });
  const Outcome theirs = outcome_of(
      scene, walks, shape, [&](std::size_t i) { return characters.centre(i); },
      [&](std::size_t i) { return characters.is_grounded(i); });
  comparison.require_at_most("the difference in the share grounded",
                             std::abs(ours.grounded - theirs.grounded), 0.1);
  comparison.require_at_most("the relative difference in distance covered",
                             std::abs(ours.distance / theirs.distance - 1), 0.15);
  comparison.require_at_most("the share of Talus's walkers inside solid", ours.inside, 0);
  comparison.require_at_most("the share of Jolt's walkers inside solid", theirs.inside, 0.01);
}

void compare_memory(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  // A fresh collider, as other workloads may have filled this one's face cache.
  VoxelScene fresh = *VoxelScene::open(scene.name);
  Walkers walkers(fresh.walks(kWalkers, kBox), kBox);
  walk_round(fresh, walkers, comparison.batch());
  comparison.record({.workload = "memory",
                     .scene = scene.name,
                     .peer = "Jolt MeshShape",
                     .talus_seconds = static_cast<double>(fresh.terrain.memory_bytes()),
                     .peer_seconds = static_cast<double>(peers.jolt().memory_bytes())});
}

void compare_threads(Comparison& comparison, VoxelScene& scene) {
  const Paths walks = scene.walks(kThreadedWalkers, kBox);
  Walkers on_many(walks, kBox);
  Walkers on_one(walks, kBox);
  const auto round_of = [&](Walkers& walkers) {
    return Contender{[&] {
      for (int step = 0; step < kStepsARound; ++step) {
        parallel::step(scene.terrain, walkers.steer(/*on_threads=*/true), kWalking,
                       comparison.batch());
      }
    }};
  };
  comparison.race_threads({"threads_walk", scene.name, "One thread", walks.size() * kStepsARound},
                          round_of(on_many), round_of(on_one));
  double apart = 0;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    if (on_many.bodies().position[i] != on_one.bodies().position[i]) ++apart;
  }
  comparison.require_at_most("the number of walkers that end apart", apart, 0);
}

}  // namespace

void compare_walkers(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  race_walkers(comparison, scene, peers, "walk_box", kBox);
  race_walkers(comparison, scene, peers, "walk_capsule", kCapsule);
  race_walkers(comparison, scene, peers, "walk_wide", kWideBox);
  if (scene.name != "hills") return;
  if (comparison.wants("memory")) compare_memory(comparison, scene, peers);
  if (comparison.wants("threads_walk")) compare_threads(comparison, scene);
}

}  // namespace talus::bench
