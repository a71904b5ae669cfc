#include "talus/bench/voxel/workloads.h"

#include <cmath>

namespace talus::bench {

bool compare_voxels(Comparison& comparison, const std::string& world) {
  std::optional<VoxelScene> scene = VoxelScene::open(world);
  if (!scene) return false;
  PeerMeshes peers(scene->grid);
  compare_rays(comparison, *scene, peers);
  compare_casts(comparison, *scene, peers);
  compare_sensors(comparison, *scene, peers);
  compare_walkers(comparison, *scene, peers);
  compare_faces(comparison, *scene, peers);
  compare_engines(comparison, *scene, peers);
  compare_edits(comparison, *scene);
  compare_forks(comparison, *scene);
  compare_scales(comparison, *scene);
  return true;
}

const Mesh& PeerMeshes::mesh() {
  return mesh_ ? *mesh_ : mesh_.emplace(greedy_mesh(grid_, grid_.box));
}

const JoltMesh& PeerMeshes::jolt() {
  return jolt_ ? *jolt_ : jolt_.emplace(mesh(), BuildFor::kQueries);
}

const BulletMesh& PeerMeshes::bullet() { return bullet_ ? *bullet_ : bullet_.emplace(mesh()); }

void require_same_hits(Comparison& comparison, const Paths& paths, const Hits& talus,
                       std::span<const PeerHit> peer, double tolerance) {
  double differing = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Vec3 motion = paths.motion[i];
    const double apart =
        std::abs(talus.t[i] - peer[i].t) * std::hypot(motion.x, motion.y, motion.z);
    if (!(apart <= tolerance) || talus.status[i] == HitStatus::kInvalid) ++differing;
  }
  comparison.require_at_most("the share of answers that differ", differing / paths.size(), 0.002);
}

}  // namespace talus::bench
