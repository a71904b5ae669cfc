// Edits to different chunks commute. So a list gives its in-order result if each chunk takes its
// own edits in order, on any thread. All edits here are in voxels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/tree/chunk.h"

namespace talus::internal {

/// An edit, and one of the chunks that it reaches.
struct ChunkEdit {
  ChunkKey chunk;
  const VoxelEdit* edit;
  /// The bricks that it may reach.
  int bricks;
};

/// Adds one for each chunk in which `edit`, whose brush this is, may change something.
void bin_edit(const VoxelEdit& edit, const Brush& brush, std::vector<ChunkEdit>& binned);

/// Brings each chunk's edits together, in the order of their list.
void sort_by_chunk(std::vector<ChunkEdit>& binned);

/// Paints sorted edits, none of them in a gap, and hands `visit` each chunk that has changed. The
/// root covers the edits that are not of air, and there is room for them.
void paint_by_chunk(VoxelStore& store, std::span<const ChunkEdit> binned, RunRanges run,
                    FunctionRef<void(const DetachedChunk&)> visit);

/// `VoxelOctree::apply`, on any threads.
CellBox apply_by_chunk(VoxelOctree& octree, std::span<const VoxelEdit> edits, RunRanges run);

}  // namespace talus::internal
