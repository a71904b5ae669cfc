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
  /// A fork of the other, with this cache.
  ColliderState(const ColliderState& other, FaceCache cache);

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

/// Call this once the voxels have changed.
void raise_version(ColliderState& state);

/// Drops the cached regions that a change to `cells` has made stale. It has `filled` some, or not.
void drop_stale(ColliderState& state, const CellBox& cells, bool filled = true);

/// Throws `Error` unless `state` can be restored to `snapshot`.
void require_restorable(const ColliderState& state, const ColliderState& snapshot);

/// Paints with a brush in voxels, as any edit of the collider does: all of it, or none.
CellBox paint(ColliderState& state, const Brush& brush, RunRanges run = in_one_range,
              const EditOptions& options = {});

/// An edit of the collider, in voxels.
VoxelEdit in_voxels(const VoxelScale& scale, VoxelEdit edit);

/// The collider's calls, on any threads.
CellBox apply_edits(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run,
                    const EditOptions& options = {});
void apply_lazily(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run);
CellBox load_dense(ColliderState& state, const CellBox& box, std::span<const Material> materials,
                   RunRanges run);
CellBox paste(ColliderState& state, const VoxelOctree& source, const Cell& offset,
              const PasteOptions& options, RunRanges run);
void read_dense(const ColliderState& state, const CellBox& box, std::span<Material> materials,
                RunRanges run);
void update_triangle_bvh(ColliderState& state, const Aabb& box, RunRanges run);
bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RunRanges run);

}  // namespace talus::internal
