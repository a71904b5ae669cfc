#pragma once

#include "talus/core/voxel/internal/faces/face_cache.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {

/// The surface of an octree: how it is divided into regions, and those that are cached.
struct TerrainFaces {
  const VoxelOctree& octree;
  TerrainView view;
  int octree_depth = 0;
  int region_depth = 0;
  double world_size = 0;
  FaceCache cache;
};

}  // namespace talus::internal
