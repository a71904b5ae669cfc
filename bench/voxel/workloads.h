// The voxel rows of //bench:compare. Each family of rows has a *_workloads.cc file.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "talus/bench/comparison.h"
#include "talus/bench/peers/bullet.h"
#include "talus/bench/peers/jolt.h"
#include "talus/bench/voxel/scene.h"

namespace talus::bench {

/// Runs the wanted workloads on a world. Returns false if it is not a voxel world.
bool compare_voxels(Comparison& comparison, const std::string& world);

/// A scene's mesh and the peers' structures over it, each built when it is first used.
class PeerMeshes {
 public:
  explicit PeerMeshes(const DenseGrid& grid) : grid_(grid) {}

  const Mesh& mesh();
  const JoltMesh& jolt();
  const BulletMesh& bullet();

 private:
  const DenseGrid& grid_;
  std::optional<Mesh> mesh_;
  std::optional<JoltMesh> jolt_;
  std::optional<BulletMesh> bullet_;
};

/// Fails the latest row if, on more than 1 path in 500, Talus and the peer end over `tolerance`
/// voxels apart. A few always do: a path that grazes an edge hits or misses by rounding.
void require_same_hits(Comparison& comparison, const Paths& paths, const Hits& talus,
                       std::span<const PeerHit> peer, double tolerance = 0.01);

void compare_rays(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers);
void compare_sensors(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers);
void compare_casts(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers);
void compare_walkers(Comparison& comparison, VoxelScene& scene, PeerMeshes& peers);
void compare_faces(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers);
void compare_engines(Comparison& comparison, const VoxelScene& scene, PeerMeshes& peers);
void compare_edits(Comparison& comparison, const VoxelScene& scene);
void compare_forks(Comparison& comparison, const VoxelScene& scene);
void compare_scales(Comparison& comparison, VoxelScene& scene);

}  // namespace talus::bench
