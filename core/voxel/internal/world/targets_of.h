#pragma once

#include "talus/core/voxel/internal/probe/targets.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/query_options.h"

namespace talus::internal {

/// `materials` must outlive the answer.
inline Targets targets_of(const VoxelTerrainCollider& terrain, const MaterialSet& materials) {
  bool all_solid = true;
  for (int index = 1; index < 256 && all_solid; ++index) {
    const auto material = static_cast<Material>(index);
    all_solid = !materials.contains(material) || terrain.octree().is_solid(material);
  }
  return {view_of(terrain).voxels, materials, all_solid};
}

inline Targets targets_of(const VoxelTerrainCollider& terrain, const QueryOptions& options) {
  return options.materials ? targets_of(terrain, *options.materials)
                           : Targets(view_of(terrain).voxels);
}

}  // namespace talus::internal
