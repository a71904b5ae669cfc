#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "talus/core/internal/access.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/faces/terrain_faces.h"
#include "talus/core/voxel/internal/stream/chunk_stream.h"

namespace talus::internal {

/// All that a `VoxelTerrainCollider` holds.
struct ColliderState final : ChunkListener {
  ColliderState(VoxelOctree voxels, const ColliderOptions& options);

  VoxelOctree octree;
  TerrainFaces faces;
  std::uint64_t version = 0;
  /// Nothing until it is asked for, and again after the voxels change.
  std::optional<Bvh> region_bvh;
  /// Null unless the world is streamed.
  std::unique_ptr<ChunkStream> stream;

  std::size_t cached_bytes() const override { return faces.cache.stats().cached_bytes; }
  void on_loaded() override { region_bvh.reset(); }
  void on_evicted(const CellBox& chunk) override {
    region_bvh.reset();
    faces.cache.drop(chunk);
  }

  void preload(const CellBox& cells, RunRanges run) {
    if (stream) stream->require({&cells, 1}, run);
  }
};

inline const TerrainFaces& faces_of(const VoxelTerrainCollider& terrain) {
  return state_of(terrain).faces;
}
inline const TerrainView& view_of(const VoxelTerrainCollider& terrain) {
  return faces_of(terrain).view;
}
inline const VoxelScale& scale_of(const VoxelTerrainCollider& terrain) {
  return view_of(terrain).scale;
}

/// The collider's calls, on any threads.
CellBox apply_edits(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run,
                    Loading loading);
void update_triangle_bvh(ColliderState& state, const Aabb& box, RunRanges run);
bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RunRanges run);

}  // namespace talus::internal
