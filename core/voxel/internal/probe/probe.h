// How shape rules see the terrain.
#pragma once

#include <concepts>

#include "talus/core/voxel/internal/probe/cell_range.h"

namespace talus::internal {

/// `TreeProbe` serves one item. In `simd`, `WindowProbe` serves a register of small ones, and
/// `BrickProbe` of large boxes. They give the same answers to the same questions, which are in
/// the upright axes of the `up` that the probe was made with.
template <class P, class L>
concept Probe = requires(P& probe, const CellRange<L>& range, typename L::Mask active,
                         const Masks<L>& backward) {
  // Whether the range holds a solid cell.
  { probe.any_solid(range, active) } -> std::same_as<typename L::Mask>;

  // A hint: questions will be about this range, and then beyond it, down each `backward` axis.
  probe.focus(range, backward);
  // Whether a question has reached a gap in a streamed world. Then the rule's result is
  // worthless.
  { probe.met_gap() } -> std::same_as<typename L::Mask>;
};

/// Round shapes also need `for_each_solid`, which calls `visit(cell, lanes)` in no particular
/// order.
template <class P, class L>
concept CellProbe =
    Probe<P, L> && requires(P& probe, const CellRange<L>& range, typename L::Mask active,
                            void (*visit)(const Ints<L>&, typename L::Mask)) {
      probe.for_each_solid(range, active, visit);
    };

/// A probe whose cost grows with a range, so that rules try shortcuts which spare it questions.
/// They change no result, and a gap that they meet does not count.
template <class P, class L>
concept ShortcutProbe =
    Probe<P, L> && requires(P& probe, const CellRange<L>& range, typename L::Mask active) {
      { probe.is_known_clear(range, active) } -> std::same_as<typename L::Mask>;
      { probe.is_known_solid(range.first, active) } -> std::same_as<typename L::Mask>;
    };

/// By the quickest way that the probe has, which may not count a gap.
template <class L, Probe<L> P>
TALUS_INLINE typename L::Mask is_solid_cell(P& probe, const Ints<L>& cell,
                                            typename L::Mask active) {
  if constexpr (ShortcutProbe<P, L>) return probe.is_known_solid(cell, active);
  return probe.any_solid(CellRange<L>{cell, cell}, active);
}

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
