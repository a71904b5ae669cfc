// Between world units and voxels.
#pragma once

#include "talus/core/geometry/bounds.h"
#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// Converts between world units, which hosts use, and voxels, which every rule uses.
struct VoxelScale {
  double size = 1;
  double inverse = 1;

  /// With voxels of 0.1, the surface at 0.3 is 2.9999999999999996 voxels up. Adding and taking away
  /// this number rounds such errors off. It is zero for a power of two, which scales exactly.
  double rounder = 0;

  static VoxelScale of(double voxel_size);

  template <class Double>
  TALUS_INLINE Double position_in_voxels(const Double& position) const {
    return position * inverse + rounder - rounder;
  }

  template <class Float>
  TALUS_INLINE Float length_in_voxels(const Float& length) const {
    return length * static_cast<float>(inverse);
  }
};

/// The cells that a box in world units overlaps; a flat one has those above it. The box is ordered,
/// and the answer is cut off a little outside the largest world.
CellBox cells_under(const Aabb& box, const VoxelScale& scale);

/// The same, with those that it only touches.
CellBox cells_touching(const Aabb& box, const VoxelScale& scale);

/// Each throws `Error`, naming the cause, for a value that cannot be one.
void require_world_size(double world_size);
void require_box(const Aabb& box);
void require_margin(double margin);

}  // namespace talus::internal
