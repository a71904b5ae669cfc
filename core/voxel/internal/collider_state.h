#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "talus/core/internal/access.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/chunk_stream.h"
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

  /// Null unless the world is streamed.
  std::unique_ptr<ChunkStream> stream;

  void preload(const CellBox& cells, RunRanges run) {
    if (stream) stream->require({&cells, 1}, run);
  }
};

/// Keeps the view current across a scope that changes the octree, even by a change that is refused:
/// that too may move its pools.
class ChangingVoxels {
 public:
  explicit ChangingVoxels(ColliderState& state) : state_(state) {}
  ~ChangingVoxels() { state_.view.voxels = occupancy_of(state_.octree); }
  ChangingVoxels(const ChangingVoxels&) = delete;
  ChangingVoxels& operator=(const ChangingVoxels&) = delete;

 private:
  ColliderState& state_;
};

}  // namespace talus::internal
