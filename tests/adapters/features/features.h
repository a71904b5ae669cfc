// The engines' stock features, each of which runs on the terrain and on the engine's own mesh.
#pragma once

#include <string>
#include <vector>

#include "talus/bench/peers/mesh.h"
#include "talus/core/voxel/collider.h"

namespace talus::test {

/// A floor at y = 0, 64 world units wide and striped with seams, with a wall from x = 24.
struct Ground {
  /// Takes the cells under a box in world units out of the terrain. Returns what that changed.
  CellBox dig(const Aabb& box);
  bench::Mesh mesh() const;

  VoxelTerrainCollider terrain;
  bool is_mesh;
};

struct Feature {
  std::string name;
  /// Returns where something ends up.
  Vec3 (*run)(Ground& ground);
  Vec3 expected;
  Vec3 tolerance;
};

std::vector<Feature> jolt_features();
std::vector<Feature> bullet_features();

}  // namespace talus::test
