// Boxes of cells, and the probes that look into them.
//
// Shape rules see the terrain only through a probe. `TreeProbe` serves one item, and `WindowProbe`
// in `simd` a register of them. They give the same answers to the same questions:
//
//   Mask any_solid(range, active)             whether the range holds a solid cell
//   void for_each_solid(range, active, visit) calls visit(cell, lanes), in no particular order
//   void focus(range, backward)               a hint: questions will be about this range, and then
//                                             beyond it, down each axis that is `backward`
//   Mask met_gap()                            whether a question has reached a gap in a streamed
//                                             world, which makes the rule's result worthless
#pragma once

#include "talus/core/voxel/internal/axes.h"

namespace talus::internal {

/// Shapes that overlap by less than this many voxels only touch.
constexpr double kTouch = 1e-5;

/// A body this near the ground, in voxels, is on it.
constexpr double kGroundReach = 1e-4;

/// A coordinate outside every world, whose cells are air.
constexpr int kNowhere = 1 << 20;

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

  /// One level of cells over or under this range.
  TALUS_INLINE CellRange row(typename L::Int y) const {
    return {{first.x, y, first.z}, {last.x, y, last.z}};
  }

  TALUS_INLINE CellRange raised(int rows) const {
    return {{first.x, first.y + rows, first.z}, {last.x, last.y + rows, last.z}};
  }
};

/// A solid cell of a range that has one: `preferred` if that is solid, or else one near it.
template <class L, class Probe>
TALUS_INLINE Ints<L> solid_cell_near(Probe& probe, CellRange<L> range, const Ints<L>& preferred,
                                     typename L::Mask active) {
  for_each_axis(TALUS_AXIS(axis) {
    auto& first = range.first[axis];
    auto& last = range.last[axis];
    for (auto wide = active && first < last; any(wide); wide = wide && first < last) {
      const auto middle = first + ((last - first) >> 1);
      const auto prefers_high = preferred[axis] > middle;
      CellRange<L> half = range;
      half.first[axis] = select(prefers_high, middle + 1, first);
      half.last[axis] = select(prefers_high, last, middle);
      const auto low = probe.any_solid(half, wide) != prefers_high;
      first = select(wide && !low, middle + 1, first);
      last = select(wide && low, middle, last);
    }
  });
  return range.first;
}

}  // namespace talus::internal
