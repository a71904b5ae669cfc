#pragma once

#include <variant>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"

namespace talus {

/// Gives one voxel a material. `kAir` clears it, as it does in every edit.
struct PointEdit {
  Cell cell;
  Material material = kAir;
};

/// Gives a box of voxels a material.
struct BoxEdit {
  CellBox box;
  Material material = kAir;
};

/// Gives a material to the voxels whose centres are within `radius` of `centre`. Both are in
/// voxels for an octree, and in world units for a collider.
struct SphereEdit {
  Point centre;
  double radius = 0;
  Material material = kAir;
};

/// Later versions may add kinds, so give a `std::visit` over it a default.
using VoxelEdit = std::variant<PointEdit, BoxEdit, SphereEdit>;

}  // namespace talus
