// A world's frame: between the host's positions and voxels, and which way is up.
//
// Voxels are stored in the host's own axes. Rules that know up from down are written for *upright*
// axes, in which y is up: where Z is up, those are the host's with y and z swapped.
#pragma once

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/up_axis.h"

namespace talus::internal {

/// From the host's axes to upright ones, and equally back.
template <class T>
TALUS_INLINE Vector3<T> upright(UpAxis up, const Vector3<T>& v) {
  if (up == UpAxis::kZ) [[unlikely]]
    return {v.x, v.z, v.y};
  return v;
}

TALUS_INLINE CellBox upright(UpAxis up, const CellBox& box) {
  return {upright(up, box.min), upright(up, box.max)};
}

TALUS_INLINE constexpr int axis_of(UpAxis up) { return static_cast<int>(up); }

/// A shape's half extents along the host's axes. A `Capsule` holds its length in y, whatever is up.
template <class Float>
TALUS_INLINE Vector3<Float> standing(UpAxis up, const Vector3<Float>& half, const Float& radius) {
  if (up == UpAxis::kY) [[likely]]
    return half;
  return select(radius > 0.0F && half.x == 0.0F && half.z == 0.0F, upright(up, half), half);
}

/// Converts between world units, which hosts use, and voxels, which every rule uses.
struct VoxelScale {
  /// In voxels. Out to here, doubles are finer than a tenth of a touch.
  static constexpr double kFarthestOrigin = 1e9;

  double size = 1;
  double inverse = 1;

  /// With voxels of 0.1, the surface at 0.3 is 2.9999999999999996 voxels up. Adding and taking away
  /// this number rounds such errors off. It is zero where positions scale exactly.
  double rounder = 0;

  /// Where cell (0, 0, 0) starts. No component is negative zero.
  Point origin;
  UpAxis up = UpAxis::kY;

  static VoxelScale of(double voxel_size, const Point& origin = {}, UpAxis up = UpAxis::kY);

  template <class Double>
  TALUS_INLINE Double distance_in_voxels(const Double& distance) const {
    return distance * inverse + rounder - rounder;
  }

  template <class Double>
  TALUS_INLINE Double position_in_voxels(const Double& position, int axis) const {
    return distance_in_voxels(position - origin[axis]);
  }

  template <class Double>
  TALUS_INLINE Vector3<Double> position_in_voxels(const Vector3<Double>& position) const {
    return per_axis(TALUS_AXIS(axis) { return position_in_voxels(position[axis], axis); });
  }

  template <class Double>
  TALUS_INLINE Double position_in_world(const Double& voxels, int axis) const {
    // Adding an origin of zero would change the sign of a negative zero.
    return voxels * size - (0 - origin[axis]);
  }

  template <class Double>
  TALUS_INLINE Vector3<Double> position_in_world(const Vector3<Double>& voxels) const {
    return per_axis(TALUS_AXIS(axis) { return position_in_world(voxels[axis], axis); });
  }

  template <class Float>
  TALUS_INLINE Float length_in_voxels(const Float& length) const {
    return length * static_cast<float>(inverse);
  }
};

/// The space that cells take, in world units.
Aabb box_in_world(const CellBox& cells, const VoxelScale& scale);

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
