// The first solid pixel that an edge meets as it is swept along an axis. Whole bodies and boxes see
// the terrain through this, as sensors do through sensor_rule.h.
#pragma once

#include "talus/core/tile/internal/probe/sensor_rule.h"

namespace talus::internal {

/// Pixels from `first` to `last`, both included, in mirrored coordinates.
template <class L>
struct Run {
  L::Int first;
  L::Int last;
};

/// A box of pixels, to be searched along a heading.
template <class L>
struct Strip {
  Heading<L> heading;
  Run<L> along;
  /// It must not be empty. It is mirrored by `across_flip`, and of pixels that are equally near,
  /// its first wins.
  Run<L> across;
  L::Int across_flip;
  L::Int layer;
  /// From `cell_bits`.
  L::Int sees;
};

template <class L>
struct Obstacle {
  L::Mask found;
  /// Its mirrored pixel along the heading.
  L::Int edge;
  /// Of the tile that owns it; 0 unless found.
  L::Int cell;
};

/// A run within one tile, as the numbers of that tile's lines, lowest first.
template <class L>
TALUS_INLINE Run<L> lines_of(typename L::Int first, typename L::Int last, typename L::Int flip) {
  const typename L::Int one = (first ^ flip) & (kTileSize - 1);
  const typename L::Int other = (last ^ flip) & (kTileSize - 1);
  return {min(one, other), max(one, other)};
}

/// The index of the highest bit of a number from 1 to 2^24.
template <class L>
TALUS_INLINE typename L::Int highest_bit(typename L::Bits bits) {
  if constexpr (L::kWidth == 1) {
    return last_set(bits | 1U);
  } else {
    return (float_bits(to_float(to_int(bits))) >> 23) - 127;
  }
}

/// A register of strips reads `kAbreast` tiles across at a time, so that the waits for those loads
/// overlap. Two measured best for boxes of mixed sizes, and three for bodies.
template <class L, int kAbreast = 2, class Terrain>
TALUS_INLINE Obstacle<L> first_solid(const Terrain& terrain, const Strip<L>& strip,
                                     typename L::Mask active) {
  using Int = L::Int;
  using Bits = L::Bits;
  using Mask = L::Mask;
  constexpr int kTogether = L::kWidth == 1 ? 1 : kAbreast;
  const Mask vertical = strip.heading.vertical;
  const Int flip = strip.heading.flip;
  const Mask falling = flip != 0;
  Obstacle<L> obstacle = {false, 0, 0};
  Int owner_from = 0;
  for (Int start = strip.along.first;; start = (start | 15) + 1) {
    active = active && start <= strip.along.last;
    if (!any(active)) break;
    const Run<L> window = lines_of<L>(start, min(strip.along.last, start | 15), flip);
    const Bits wanted =
        zero_unless(active, single_bit<L>(window.last + 1) - single_bit<L>(window.first));
    const Int along = (start ^ flip) >> 4;

    Bits met = 0U;
    for (Int from = strip.across.first; any(active && from <= strip.across.last);) {
      Int cells[kTogether];
      Int firsts[kTogether];
      unrolled<kTogether>([&](int i) TALUS_INLINE_LAMBDA {
        // A lane that has reached its end looks at its last line again.
        firsts[i] = min(from, strip.across.last);
        const Int across = (firsts[i] ^ strip.across_flip) >> 4;
        cells[i] = terrain.cell(select(vertical, across, along), select(vertical, along, across),
                                strip.layer);
        from = (from | 15) + 1;
      });
      Int all = 0;
      unrolled<kTogether>([&](int i) TALUS_INLINE_LAMBDA { all = all | cells[i]; });
      if (!any(active && (all & strip.sees) != 0)) continue;
      Bits spans[kTogether];
      unrolled<kTogether>([&](int i) TALUS_INLINE_LAMBDA {
        cells[i] = zero_unless((cells[i] & strip.sees) != 0, cells[i]);
        const Run<L> lines =
            lines_of<L>(firsts[i], min(strip.across.last, firsts[i] | 15), strip.across_flip);
        spans[i] = terrain.span(cells[i], lines.first, lines.last, strip.sees);
      });
      unrolled<kTogether>([&](int i) TALUS_INLINE_LAMBDA {
        const Bits pixels = select(vertical, spans[i], spans[i] >> 16) & wanted;
        const Mask nearer = to_int(select(falling, pixels, pixels & (met - 1U)) & ~met) >
                            zero_unless(falling, to_int(met));
        obstacle.cell = select(nearer, cells[i], obstacle.cell);
        owner_from = select(nearer, firsts[i], owner_from);
        met = met | pixels;
      });
    }

    const Mask hit = met != 0U;
    const Int line = highest_bit<L>(select(falling, met, met & (0U - met)));
    obstacle.edge = select(hit, (start & -kTileSize) + ((line ^ flip) & 15), obstacle.edge);
    obstacle.found = obstacle.found || hit;
    active = active && !hit;
  }
  // A line word's high half is in mirrored order.
  const Bits onward = 0x10000U - single_bit<L>(owner_from & 15);
  obstacle.cell = terrain.owner(obstacle.cell, line_index<L>(!vertical, obstacle.edge ^ flip),
                                strip.sees, select(strip.across_flip != 0, onward << 16, onward));
  return obstacle;
}

}  // namespace talus::internal
