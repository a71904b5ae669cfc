#pragma once

#include <cstdint>
#include <optional>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/face_cache.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

struct ColliderState {
  VoxelOctree octree;
  TerrainView view;
  int octree_depth = 0;
  int region_depth = 0;
  double world_size = 0;
  std::uint64_t version = 0;
  FaceCache cache;

  /// Nothing until it is asked for, and again after an edit.
  std::optional<Bvh> region_bvh;
};

}  // namespace talus::internal
