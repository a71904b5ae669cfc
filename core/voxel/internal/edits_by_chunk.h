// Edits to different chunks commute. So a list gives its in-order result if each chunk takes its
// own edits in order, on any thread. All edits here are in voxels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/chunk.h"
#include "talus/core/voxel/internal/store.h"

namespace talus::internal {

/// One edit's share of one chunk.
struct EditPart {
  ChunkKey chunk;
  const VoxelEdit* edit;
  /// The bricks that it may reach.
  int bricks;
};

/// Adds a part for each chunk in which `edit`, whose brush this is, may change something.
void divide_edit(const VoxelEdit& edit, const Brush& brush, std::vector<EditPart>& parts);

/// Brings each chunk's parts together, in the order of their list.
void sort_parts(std::vector<EditPart>& parts);

/// Paints sorted parts, none of them in a gap, and hands `visit` each chunk that has changed. The
/// root covers the edits that are not of air, and there is room for them.
void paint_parts(VoxelStore& store, std::span<const EditPart> parts, RunRanges run,
                 FunctionRef<void(const LooseChunk&)> visit);

/// `VoxelOctree::apply`, on any threads.
CellBox apply_by_chunk(VoxelOctree& octree, std::span<const VoxelEdit> edits, RunRanges run);

}  // namespace talus::internal
