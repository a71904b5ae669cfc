#include "talus/core/voxel/region.h"

#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/octree.h"

namespace talus {

Aabb RegionId::local_aabb() const {
  const double edge = std::ldexp(1.0, -depth);
  const Point corner = vector_cast<double>(pos) * edge;
  return {corner, corner + Point{edge, edge, edge}};
}

Aabb RegionId::world_aabb(double world_size) const {
  constexpr Point kCentre = {0.5, 0.5, 0.5};
  const Aabb local = local_aabb();
  return {(local.min - kCentre) * world_size, (local.max - kCentre) * world_size};
}

std::vector<RegionId> regions_under(const Aabb& box, double world_size, int depth) {
  const internal::DefaultFloatMode float_mode;
  internal::require_box(box);
  internal::require_world_size(world_size);
  internal::require_in_world({.depth = depth}, kMaxRegionDepth);

  const auto scale = internal::VoxelScale::of(std::ldexp(world_size, -kMaxOctreeDepth));
  const CellBox cells =
      intersect(internal::cells_under(box, scale), internal::cells_of(RegionId{}, kMaxOctreeDepth));
  if (cells.empty()) return {};
  const RegionBounds bounds = internal::regions_over(cells, depth, kMaxOctreeDepth);
  const std::uint64_t count = internal::region_count(bounds);
  if (count > 1U << 24) {
    throw Error("the box covers " + std::to_string(count) + " regions, and the limit is 2^24");
  }
  std::vector<RegionId> regions;
  regions.reserve(count);
  internal::for_each_id(bounds, [&](const RegionId& id) { regions.push_back(id); });
  return regions;
}

}  // namespace talus
