// The queries of a placed shape. The caller holds a `DefaultFloatMode`.
#pragma once

#include <optional>
#include <vector>

#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/internal/convex/placed_convex.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/core/voxel/internal/probe/targets.h"

namespace talus::internal {

/// Finds a box of targets that is less than `gap` voxels from the shape, if `found` is not null.
OverlapStatus find_target(const TerrainView& terrain, const Targets& targets, PlacedConvex& shape,
                          double gap, CellBox* found = nullptr);

/// The cell of such a box that the shape is nearest to, or deepest in.
Cell cell_met(PlacedConvex& shape, CellBox box);

/// `motion` is in world units.
PlainHit cast_placed(const TerrainView& terrain, const Targets& targets, PlacedConvex& shape,
                     const Vec3& motion);

/// Adds the shape's contacts, deepest first. `margin` is in voxels.
ListStatus add_contacts(const TerrainView& terrain, PlacedConvex& shape, double margin,
                        std::vector<Contact>& contacts);

/// A component of a unit vector that is smaller than this is the rounding of a rotation.
constexpr double kLevel = 1e-6;

/// -1, 0 or 1 on each axis: the side, edge or corner of a box that a normal points out of.
TALUS_INLINE Cell feature_of(const Point& normal) {
  return per_axis(
      TALUS_AXIS(axis) { return int{normal[axis] > kLevel} - int{normal[axis] < -kLevel}; });
}

/// The cell of `box` that is nearest to a point, in voxels.
TALUS_INLINE Cell cell_under(const CellBox& box, const Point& point) {
  return per_axis(TALUS_AXIS(axis) {
    return min(max(floor_to_int(point[axis]), box.min[axis]), box.max[axis] - 1);
  });
}

}  // namespace talus::internal
