// A streamed world with the voxels of one that is held whole, which is then its oracle.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/tests/support/cells.h"

namespace talus::test {

inline std::vector<Material> voxels_in(const VoxelOctree& octree, const CellBox& box) {
  std::vector<Material> voxels;
  for_each_cell(box, [&](const Cell& cell) { voxels.push_back(octree.material_at(cell)); });
  return voxels;
}

/// `source` is air outside `content`.
inline StreamOptions stream_of(const VoxelOctree& source, const CellBox& content,
                               std::size_t budget) {
  const auto voxels = std::make_shared<const std::vector<Material>>(voxels_in(source, content));
  const auto fill = [voxels, content](const CellBox& chunk, std::span<Material> out) {
    const CellBox part = intersect(chunk, content);
    if (part.empty()) return;
    const Cell size = content.max - content.min;
    for (int z = part.min.z; z < part.max.z; ++z) {
      for (int y = part.min.y; y < part.max.y; ++y) {
        const Cell from = Cell{part.min.x, y, z} - content.min;
        const Cell to = Cell{part.min.x, y, z} - chunk.min;
        std::copy_n(voxels->begin() + (from.x + size.x * (from.y + size.y * from.z)),
                    part.max.x - part.min.x,
                    out.begin() + (to.x + kChunkSize * (to.y + kChunkSize * to.z)));
      }
    }
  };
  return {.fill = fill, .memory_budget = budget};
}

}  // namespace talus::test
