#pragma once

#include <cstddef>

#include "talus/core/tile/internal/body/body_lanes.h"

namespace talus::internal {

/// Gives bodies the layer of the last switch line that they crossed on the way from (`from_x`,
/// `from_y`). Of lines crossed together, the one added later decides.
template <class L, class Terrain>
TALUS_INLINE void switch_layers(const Terrain& terrain, typename L::Float from_x,
                                typename L::Float from_y, typename L::Float to_x,
                                typename L::Float to_y, typename L::Mask on_ground,
                                typename L::Int& layer) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  // A line is five words: its ends, and then its three bytes.
  constexpr int kWords = 5;
  static_assert(sizeof(SwitchLine) == kWords * sizeof(float) && offsetof(SwitchLine, before) == 16);
  const auto* ends = reinterpret_cast<const float*>(terrain.switch_lines);
  const auto* bytes = reinterpret_cast<const std::int32_t*>(terrain.switch_lines);

  Float latest = 0.0F;
  Int latest_line = 0;
  const auto cross = [&](auto line, Mask near) TALUS_INLINE_LAMBDA {
    const auto end = [&](int word)
                         TALUS_INLINE_LAMBDA { return Float(gather(ends + word, line * kWords)); };
    const Float x = end(0);
    const Float y = end(1);
    const Mask crosses_x = (from_x < x) != (to_x < x);
    const Mask crosses_y = (from_y < y) != (to_y < y);
    if (!any(near && (crosses_x || crosses_y))) return;
    const Mask upright = x == end(2);
    const Mask crosses = near && ((upright && crosses_x) || (!upright && crosses_y));
    if (!any(crosses)) return;

    const Float position = select(upright, x, y);
    const Float from = select(upright, from_x, from_y);
    const Float to = select(upright, to_x, to_y);
    const Float when = (position - from) / select(crosses, to - from, Float(1));
    const Float where =
        select(upright, from_y + (to_y - from_y) * when, from_x + (to_x - from_x) * when);
    const Float first = select(upright, y, x);
    const Float second = select(upright, end(3), end(2));
    const Int sides = gather(bytes + 4, line * kWords);
    const Mask switches = crosses && where >= min(first, second) && where <= max(first, second) &&
                          (when > latest || (when == latest && Int(line) >= latest_line)) &&
                          (on_ground || (sides & 0x10000) == 0);
    layer = select(switches, select(to < position, sides, sides >> 8) & 1, layer);
    latest = select(switches, when, latest);
    latest_line = select(switches, Int(line), latest_line);
  };
  terrain.switch_index.template visit_near<L>(
      {min(from_x, to_x), min(from_y, to_y), max(from_x, to_x), max(from_y, to_y)}, cross);
}

template <class L, class Terrain>
TALUS_INLINE void switch_layers(const Terrain& terrain, const BodyLanes<L>& from,
                                BodyLanes<L>& to) {
  switch_layers<L>(terrain, from.x, from.y, to.x, to.y, to.on_ground(), to.layer);
}

}  // namespace talus::internal
