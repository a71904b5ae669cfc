// Between regions and cells.
#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/region.h"

namespace talus::internal {

/// Throws `Error` unless the regions are inside the world, and no smaller than its voxels.
void require_in_world(const RegionBounds& bounds, int octree_depth);

constexpr CellBox cells_of(const RegionBounds& bounds, int octree_depth) {
  const int edge = 1 << (octree_depth - bounds.depth);
  const int half = 1 << (octree_depth - 1);
  const Cell corner = bounds.pos * edge - Cell{half, half, half};
  return {corner, corner + bounds.size * edge};
}

constexpr CellBox cells_of(const RegionId& region, int octree_depth) {
  return cells_of(region.bounds(), octree_depth);
}

/// The regions of one depth that hold some of `cells`, which are in the world and not empty.
constexpr RegionBounds regions_over(const CellBox& cells, int depth, int octree_depth) {
  const int level = octree_depth - depth;
  const int half = 1 << (octree_depth - 1);
  const auto region_of = [&](const Cell& cell) {
    return Cell{(cell.x + half) >> level, (cell.y + half) >> level, (cell.z + half) >> level};
  };
  const Cell first = region_of(cells.min);
  return {first, depth, region_of(cells.max - Cell{1, 1, 1}) - first + Cell{1, 1, 1}};
}

constexpr std::uint64_t region_count(const RegionBounds& bounds) {
  return static_cast<std::uint64_t>(std::int64_t{bounds.size.x} * bounds.size.y * bounds.size.z);
}

template <class Visit>
TALUS_INLINE void for_each_id(const RegionBounds& bounds, const Visit& visit) {
  const Cell end = bounds.pos + bounds.size;
  for (int z = bounds.pos.z; z < end.z; ++z) {
    for (int y = bounds.pos.y; y < end.y; ++y) {
      for (int x = bounds.pos.x; x < end.x; ++x) visit(RegionId{{x, y, z}, bounds.depth});
    }
  }
}

/// Visits the children of `region` that hold some of `cells`, which must reach it.
template <class Visit>
void for_each_child(const RegionId& region, const CellBox& cells, int octree_depth,
                    const Visit& visit) {
  const CellBox inside = intersect(cells, cells_of(region, octree_depth));
  for_each_id(regions_over(inside, region.depth + 1, octree_depth), visit);
}

constexpr RegionId ancestor_of(const RegionId& region, int depth) {
  const int shift = region.depth - depth;
  return {{region.pos.x >> shift, region.pos.y >> shift, region.pos.z >> shift}, depth};
}

}  // namespace talus::internal
