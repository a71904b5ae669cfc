// Walkers, and the memory that they leave the terrain holding.

#include <cmath>
#include <format>
#include <string>

#include "talus/bench/voxel/workloads.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/simd/voxel/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kWalkers = 10'000;
constexpr std::size_t kThreadedWalkers = 100'000;
constexpr int kStepsARound = 10;

/// On small voxels Jolt takes up to 120 µs for one walker's step, so rounds are shorter there.
constexpr std::size_t kFineWalkers = 4096;
constexpr int kFineStepsARound = 5;

/// A scene as Talus and Jolt have it, in metres.
struct Course {
  const VoxelScene& scene;
  /// The edge of one of the scene's cells, which may be several of the terrain's voxels.
  float cell_size;
  VoxelTerrainCollider& terrain;
  const JoltMesh& mesh;
  StepOptions options = kWalking;
  int steps_a_round = kStepsARound;
};

/// Means over a crowd. Single walkers soon part ways, so only these can be compared.
struct Outcome {
  double grounded = 0;
  double distance = 0;
  double inside = 0;
};

template <class Centre, class Grounded>
Outcome outcome_of(const Course& course, const Paths& walks, const Shape& shape, Centre centre,
                   Grounded is_grounded) {
  // The largest box inside the shape, less the depth that Jolt's rounded corners may sink.
  const Vec3 core = shape.half_extents + Vec3{1, 1, 1} * (shape.radius / std::sqrt(3.0F) - 0.05F);
  const double share = 1.0 / walks.size();
  Outcome outcome;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const Point moved = centre(i) - walks.from[i];
    outcome.distance += share * std::hypot(moved.x, moved.z);
    if (is_grounded(i)) outcome.grounded += share;
    if (course.scene.overlaps(centre(i), core, course.cell_size)) outcome.inside += share;
  }
  return outcome;
}

void walk_round(const Course& course, Walkers& walkers, const BatchOptions& batch) {
  for (int step = 0; step < course.steps_a_round; ++step) {
    simd::step(course.terrain, walkers.steer(), course.options, batch);
  }
}

void race_walkers(Comparison& comparison, const std::string& workload, const Course& course,
                  const Shape& shape, const Paths& walks) {
  const StepOptions& options = course.options;
  Walkers walkers(walks, shape);
  JoltWalkers characters(course.mesh, shape, walks.for_peers);
  int steps = 0;
  const auto jolt_round = [&] {
    for (int step = 0; step < course.steps_a_round; ++step) {
      characters.step(walks.for_peers, Walkers::sign_at(steps++), options.dt, options.gravity,
                      options.move.step_height);
    }
  };
  comparison.race(
      {workload, course.scene.name, "Jolt CharacterVirtual", walks.size() * course.steps_a_round},
      {[&] { walk_round(course, walkers, comparison.batch()); }}, {{jolt_round}});

  const VoxelBodies& bodies = walkers.bodies();
  const Outcome ours = outcome_of(
      course, walks, shape, [&](std::size_t i) { return bodies.position[i]; },
      [&](std::size_t i) { return has(bodies.flags[i], MoveFlags::kGrounded); });
  const Outcome theirs = outcome_of(
      course, walks, shape, [&](std::size_t i) { return characters.centre(i); },
      [&](std::size_t i) { return characters.is_grounded(i); });
  comparison.require_at_most(
      std::format("the difference between the shares grounded, Talus's {:.3f} and Jolt's {:.3f},",
                  ours.grounded, theirs.grounded),
      std::abs(ours.grounded - theirs.grounded), 0.1);
  comparison.require_at_most("the relative difference in distance covered",
                             std::abs(ours.distance / theirs.distance - 1), 0.15);
  comparison.require_at_most("the share of Talus's walkers inside solid", ours.inside, 0);
  comparison.require_at_most("the share of Jolt's walkers inside solid", theirs.inside, 0.01);
}

/// The rows `walk_box` and `walk_capsule` with a `suffix`, on voxels of `voxel_size` metres.
void race_on_small_voxels(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers,
                          const std::string& suffix, double voxel_size) {
  const std::string box_row = "walk_box" + suffix;
  const std::string capsule_row = "walk_capsule" + suffix;
  if (!comparison.wants(box_row) && !comparison.wants(capsule_row)) return;
  const int factor = scene.name == "building" ? 10 : 1;
  const auto cell_size = static_cast<float>(factor * voxel_size);
  VoxelTerrainCollider terrain(scene.enlarged(factor), {.voxel_size = voxel_size});
  // Jolt works in metres, for which its tolerances are made. Scaling the scene's own mesh gives it
  // the same surface as meshing the enlarged voxels would, in fewer triangles.
  Mesh quads = peers.mesh();
  for (Quad& quad : quads) {
    for (Vec3& corner : quad) corner = corner * cell_size;
  }
  const JoltMesh mesh(quads, BuildFor::kQueries);
  const Course course = {scene,           cell_size, terrain, mesh, {.move = {.step_height = 0.4F}},
                         kFineStepsARound};
  const auto race = [&](const std::string& workload, const Shape& shape) {
    if (!comparison.wants(workload)) return;
    race_walkers(comparison, workload, course, shape,
                 scene.scaled_walks(kFineWalkers, shape, cell_size));
  };
  race(box_row, kBox);
  race(capsule_row, kCapsule);
}

void compare_memory(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers) {
  // A fresh collider, as other workloads may have filled this one's face cache.
  VoxelScene fresh = *VoxelScene::open(scene.name);
  Walkers walkers(fresh.walks(kWalkers, kBox), kBox);
  walk_round({fresh, 1, fresh.terrain, peers.jolt()}, walkers, comparison.batch());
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
  const auto race = [&](const std::string& workload, const Shape& shape) {
    if (!comparison.wants(workload)) return;
    race_walkers(comparison, workload, {scene, 1, scene.terrain, peers.jolt()}, shape,
                 scene.walks(kWalkers, shape));
  };
  race("walk_box", kBox);
  race("walk_capsule", kCapsule);
  race("walk_wide", kWideBox);
  if (scene.name != "hills" && scene.name != "building") return;
  race_on_small_voxels(comparison, scene, peers, "_fine", 0.1);
  race_on_small_voxels(comparison, scene, peers, "_finer", 0.05);
  if (scene.name != "hills") return;
  if (comparison.wants("memory")) compare_memory(comparison, scene, peers);
  if (comparison.wants("threads_walk")) compare_threads(comparison, scene);
}

}  // namespace talus::bench
