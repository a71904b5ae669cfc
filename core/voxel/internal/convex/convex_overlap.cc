#include <limits>

#include "talus/core/voxel/internal/convex/convex_rules.h"
#include "talus/core/voxel/internal/probe/box_search.h"

namespace talus::internal {

OverlapStatus find_target(const TerrainView& terrain, const Targets& targets, PlacedConvex& shape,
                          double gap, CellBox* found) {
  const Reach reach(shape, {}, {}, gap);
  // Even where what is loaded overlaps, so that the box found does not depend on what is.
  if (!terrain.voxels.is_loaded(reach.cells())) {
    terrain.want(reach.cells());
    return OverlapStatus::kNotLoaded;
  }
  const bool is_clear = for_each_target_box(targets, reach.cells(), reach, [&](const CellBox& box) {
    if (!shape.is_within(shape.relative(box), gap)) return true;
    if (found != nullptr) *found = box;
    return false;
  });
  return is_clear ? OverlapStatus::kClear : OverlapStatus::kOverlapping;
}

Cell cell_met(PlacedConvex& shape, CellBox box) {
  const auto gap_to = [&](const CellBox& half) {
    const Aabb sides = shape.relative(half);
    return shape.is_round() ? shape.closest(sides).distance()
                            : shape.separation(sides, std::numeric_limits<double>::infinity());
  };
  for (int axis = 0; axis < 3; ++axis) {
    while (box.max[axis] - box.min[axis] > 1) {
      CellBox lower = box;
      lower.max[axis] = box.min[axis] = (box.min[axis] + box.max[axis]) >> 1;
      if (gap_to(lower) < gap_to(box)) box = lower;
    }
  }
  return box.min;
}

}  // namespace talus::internal
