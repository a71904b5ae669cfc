#pragma once

#include <cstddef>
#include <cstdint>

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

struct TerrainView;

/// The world of each item of a batch. Every index is in range.
struct WorldColumn {
  struct World {
    const TerrainView* view;
    const Occupancy* voxels;
  };

  const World* worlds;
  const std::uint32_t* index;

  TALUS_INLINE const Occupancy& voxels_of(std::size_t item) const {
    return *worlds[index[item]].voxels;
  }
};

/// All that a query on occupancy needs.
struct TerrainView {
  const Occupancy& voxels;
  VoxelScale scale;

  /// Where a one-item rule that is stopped by a gap says which cells it wants, if not null.
  CellBox* wanted = nullptr;

  /// Null, unless each item names its world. Those are of one family, so only finding a chunk takes
  /// the item's own. `voxels` serves for all that is below chunks, and has bounds for them all.
  const WorldColumn* worlds = nullptr;

  TALUS_INLINE const TerrainView& for_item(std::size_t item) const {
    return worlds == nullptr ? *this : *worlds->worlds[worlds->index[item]].view;
  }

  TALUS_INLINE void want(const CellBox& cells) const {
    if (wanted != nullptr) *wanted = cells;
  }
};

}  // namespace talus::internal
