// How shape rules see the terrain.
#pragma once

#include <concepts>

#include "talus/core/voxel/internal/probe/cell_range.h"

namespace talus::internal {

/// `TreeProbe` serves one item, and `WindowProbe` in `simd` a register of them. They give the same
/// answers to the same questions.
template <class P, class L>
concept Probe =
    requires(P& probe, const CellRange<L>& range, typename L::Mask active, const Masks<L>& backward,
             void (*visit)(const Ints<L>&, typename L::Mask)) {
      // Whether the range holds a solid cell.
      { probe.any_solid(range, active) } -> std::same_as<typename L::Mask>;
      // Calls `visit(cell, lanes)` for each that it holds, in no particular order.
      probe.for_each_solid(range, active, visit);
      // A hint: questions will be about this range, and then beyond it, down each `backward` axis.
      probe.focus(range, backward);
      // Whether a question has reached a gap in a streamed world. Then the rule's result is
      // worthless.
      { probe.met_gap() } -> std::same_as<typename L::Mask>;
    };

/// A solid cell of a range that has one: `preferred` if that is solid, or else one near it.
template <class L, Probe<L> P>
TALUS_INLINE Ints<L> solid_cell_near(P& probe, CellRange<L> range, const Ints<L>& preferred,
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
