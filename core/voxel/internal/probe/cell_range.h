#pragma once

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

/// The cells from `first` to `last`, both included. It is never empty.
template <class L>
struct CellRange {
  Ints<L> first;
  Ints<L> last;

  /// The cells that a box overlaps by more than a touch.
  TALUS_INLINE static CellRange under(const Doubles<L>& centre, const Doubles<L>& half) {
    return {
        per_axis(TALUS_AXIS(axis) { return floor_to_int(centre[axis] - half[axis] + kTouch); }),
        per_axis(TALUS_AXIS(axis) { return ~floor_to_int(-centre[axis] - half[axis] + kTouch); })};
  }

  TALUS_INLINE CellBox box() const { return {first, last + Cell{1, 1, 1}}; }

  TALUS_INLINE Ints<L> middle() const {
    return per_axis(TALUS_AXIS(axis) { return (first[axis] + last[axis]) >> 1; });
  }

  TALUS_INLINE typename L::Mask holds(const Ints<L>& cell) const {
    return on_every_axis(per_axis(
        TALUS_AXIS(axis) { return cell[axis] >= first[axis] && cell[axis] <= last[axis]; }));
  }

  /// One level of cells over or under this range.
  TALUS_INLINE CellRange row(typename L::Int y) const {
    return {{first.x, y, first.z}, {last.x, y, last.z}};
  }

  TALUS_INLINE CellRange raised(int rows) const {
    return {{first.x, first.y + rows, first.z}, {last.x, last.y + rows, last.z}};
  }
};

template <class L>
TALUS_INLINE CellRange<L> upright(UpAxis up, const CellRange<L>& range) {
  return {upright(up, range.first), upright(up, range.last)};
}

}  // namespace talus::internal
