#pragma once

#include <cstddef>
#include <vector>

#include "talus/bench/peers/peer.h"
#include "talus/core/voxel/octree.h"

namespace talus::bench {

/// The edge of the chunks that peers mesh and rebuild.
inline constexpr int kChunkEdge = 32;

/// A byte for each voxel, as a host without Talus would keep them.
struct DenseGrid {
  /// Copies the chunks that the solid voxels span. Throws `Error` past 2^30 cells.
  explicit DenseGrid(const VoxelOctree& octree);

  /// Where a cell of `box` is in `materials`: x runs fastest, then y, then z.
  std::size_t index(const Cell& cell) const {
    const Cell size = box.max - box.min;
    const Cell at = cell - box.min;
    return (static_cast<std::size_t>(at.z) * size.y + at.y) * size.x + at.x;
  }

  bool is_solid(const Cell& cell) const {
    return box.contains(cell) && materials[index(cell)] != kAir;
  }

  /// Steps from cell to cell until one is solid. The ray starts in air.
  PeerHit cast_ray(const PeerPath& ray) const;

  /// Clears the voxels whose centres are within `radius` of `centre`. Returns a box around them.
  CellBox carve(const Point& centre, double radius);

  CellBox box;
  std::vector<Material> materials;
};

/// The cells that the box between two points overlaps or touches from above.
CellBox cells_under(const Point& min, const Point& max);

/// The smallest box of whole chunks around `cells`.
CellBox whole_chunks(const CellBox& cells);

/// Calls `visit` with every `stride`th cell of `box` on each axis.
template <class Visit>
void for_each_cell(const CellBox& box, int stride, Visit visit) {
  for (int z = box.min.z; z < box.max.z; z += stride) {
    for (int y = box.min.y; y < box.max.y; y += stride) {
      for (int x = box.min.x; x < box.max.x; x += stride) visit(Cell{x, y, z});
    }
  }
}

}  // namespace talus::bench
