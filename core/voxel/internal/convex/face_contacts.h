// Where a placed shape meets one face of the terrain.
#pragma once

#include <vector>

#include "talus/core/voxel/internal/base/face.h"
#include "talus/core/voxel/internal/convex/convex_rules.h"

namespace talus::internal {

/// A contact in voxels, from the shape's position.
struct ContactPoint {
  Point point;
  Point normal;
  double depth = 0;
  Cell cell;
  /// It is here only because a face ends where the next one goes on.
  bool on_seam = false;
};

/// Adds the points of a face that are less than `gap` from the shape, which may be negative.
///
/// The face pushes along its own normal, or one of its convex edges or corners pushes, whichever is
/// the shorter way out. The points are the corners of the shape's shadow on that feature.
void add_face_contacts(const Occupancy& voxels, PlacedConvex& shape, const Face& face, double gap,
                       std::vector<ContactPoint>& points);

}  // namespace talus::internal
