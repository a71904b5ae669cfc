// The one rule behind every sensor, in all four directions.
//
// Up and left are mirrored onto down and right: pixel `p` becomes `~p`, and position `v` becomes
// `-v`. So a mirrored coordinate always grows in the direction that the sensor points.
#pragma once

#include <cstdint>
#include <utility>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/internal/probe/unbranched.h"
#include "talus/core/tile/sensor.h"

namespace talus::internal {

/// Positions within this convert to pixel indices with room to spare.
inline constexpr float kMaxPixelPosition = 1e9F;

/// One of the four directions.
template <class L>
struct Heading {
  L::Mask vertical;
  /// -1 for up and left, and 0 for down and right: what mirrors a pixel or a tile, with `^`.
  L::Int flip;

  /// Only the two lowest bits of `direction` count.
  TALUS_INLINE static Heading of(L::Int direction) {
    return {(direction & 1) == 0, -((direction >> 1) & 1)};
  }

  TALUS_INLINE L::Int direction() const {
    return select(vertical, typename L::Int(0), typename L::Int(1)) | (flip & 2);
  }

  /// Mirrors a position, or mirrors it back.
  TALUS_INLINE L::Float mirror(L::Float value) const {
    return float_from_bits(float_bits(value) ^ (flip & INT32_MIN));
  }
};

template <class L>
struct SensorProbe {
  Heading<L> heading;
  /// The starting pixel: mirrored along the heading, and plain across it.
  L::Int along;
  L::Int across;
  L::Int layer;
  /// From `cell_bits`.
  L::Int sees;
};

template <class L>
struct Surface {
  L::Mask found;
  L::Mask buried;
  /// Its mirrored position.
  L::Int edge;
  /// The cell of the tile that owns its pixel.
  L::Int cell;
};

template <class L>
TALUS_INLINE typename L::Bits single_bit(typename L::Int index) {
  if constexpr (L::kWidth == 4) {
    // SSE2 cannot shift each lane by its own count, but it can convert a power of two.
    return to_bits(to_int(float_from_bits((index + 127) << 23)));
  } else {
    return typename L::Bits(1) << index;
  }
}

/// The cell on the probe's line at a mirrored tile coordinate; empty if the probe does not see it.
template <class L, class Terrain>
TALUS_INLINE typename L::Int seen_cell(const Terrain& terrain, const SensorProbe<L>& probe,
                                       typename L::Int tile) {
  using Int = L::Int;
  const Int along = tile ^ probe.heading.flip;
  const Int across = probe.across >> 4;
  const Int cell = terrain.cell(pick<L>(probe.heading.vertical, across, along),
                                pick<L>(probe.heading.vertical, along, across), probe.layer);
  return pick<L>((cell & probe.sees) == 0, Int(0), cell);
}

/// Which of a tile's line words is that of a plain column, or else row.
template <class L>
TALUS_INLINE typename L::Int line_index(typename L::Mask is_column, typename L::Int line) {
  using Int = L::Int;
  return pick<L>(is_column, Int(0), Int(kTileSize)) + (line & (kTileSize - 1));
}

/// The line word of the column or row that the probe runs along.
template <class L, class Terrain>
TALUS_INLINE typename L::Bits line_under(const Terrain& terrain, const SensorProbe<L>& probe,
                                         typename L::Int cell) {
  return terrain.line(cell, line_index<L>(probe.heading.vertical, probe.across), probe.sees);
}

/// The cell of the tile that owns a pixel on the probe's line, of those in the pixel's `cell`.
template <class L, class Terrain>
TALUS_INLINE typename L::Int owner_under(const Terrain& terrain, const SensorProbe<L>& probe,
                                         typename L::Int cell, typename L::Int along) {
  return terrain.owner(cell, line_index<L>(probe.heading.vertical, probe.across), probe.sees,
                       single_bit<L>((along ^ probe.heading.flip) & (kTileSize - 1)));
}

/// A line's 16 pixels, in the order that a scan meets them.
template <class L>
TALUS_INLINE typename L::Bits in_order(typename L::Bits line, typename L::Mask falling) {
  return pick<L>(falling, line >> 16, line & 0xFFFFU);
}

/// Calls `body` with each index below `kCount`, unrolled.
template <int kCount, class Body>
TALUS_INLINE void unrolled(const Body& body) {
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...>)
      TALUS_INLINE_LAMBDA { (body(kIndex), ...); }(std::make_integer_sequence<int, kCount>());
}

/// Casts several probes. Each needs four loads in a row, so they advance together, stage by stage,
/// and the waits for those loads overlap.
template <class L, int kCount, class Terrain>
TALUS_INLINE void find_surfaces(const Terrain& terrain, const SensorProbe<L> (&probes)[kCount],
                                Surface<L> (&surfaces)[kCount]) {
  using Int = L::Int;
  using Bits = L::Bits;
  using Mask = L::Mask;
  Int near_cell[kCount];
  Int far_cell[kCount];
  Bits near_line[kCount];
  Bits far_line[kCount];
  Mask inside[kCount];

  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    near_cell[i] = seen_cell(terrain, probes[i], probes[i].along >> 4);
  });
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    near_line[i] = line_under(terrain, probes[i], near_cell[i]);
  });
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const SensorProbe<L>& probe = probes[i];
    inside[i] = (near_line[i] & single_bit<L>((probe.along ^ probe.heading.flip) & 15)) != 0U;
    far_cell[i] =
        seen_cell(terrain, probe, (probe.along >> 4) + pick<L>(inside[i], Int(-1), Int(1)));
  });
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    far_line[i] = line_under(terrain, probes[i], far_cell[i]);
  });

  // Extension scans forward for a solid pixel, and regression backward for an empty one. With
  // `back` all ones, `^ back` turns the first into the second.
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const SensorProbe<L>& probe = probes[i];
    const Int back = pick<L>(inside[i], Int(-1), Int(0));
    const Mask falling = (probe.heading.flip ^ back) != 0;
    const Bits pixels = in_order<L>(near_line[i], falling) | in_order<L>(far_line[i], falling)
                                                                 << 16;
    const Bits stops = (pixels ^ to_bits(back)) & (0U - single_bit<L>((probe.along ^ back) & 15));
    const Mask ran_out = stops == 0U;
    // How far the surface's pixel is into the two tiles.
    const Int steps = pick<L>(ran_out, Int(kMaxSensorRange), lowest_bit(stops)) + back;
    surfaces[i] = {.found = pick<L>(ran_out, back, Int(-1)) != 0,
                   .buried = pick<L>(ran_out, back, Int(0)) != 0,
                   .edge = (probe.along & -kTileSize) + (steps ^ back) + (back & kTileSize),
                   .cell = pick<L>(steps < kTileSize, near_cell[i], far_cell[i])};
    surfaces[i].cell = owner_under(terrain, probe, surfaces[i].cell, surfaces[i].edge);
  });
}

/// A `Sensor` in lanes. Those that are not valid are moved to the origin.
template <class L>
struct SensorLanes {
  L::Mask valid;
  /// The mirrored position along the heading.
  L::Float start;
  SensorProbe<L> probe;

  TALUS_INLINE static SensorLanes of(L::Float x, L::Float y, L::Int direction, L::Int layer,
                                     Sees filter) {
    using Float = L::Float;
    const typename L::Mask valid = abs(x) <= kMaxPixelPosition && abs(y) <= kMaxPixelPosition &&
                                   direction < 4 && layer < kTileLayerCount;
    const auto heading = Heading<L>::of(direction);
    const Float along = select(valid, pick<L>(heading.vertical, y, x), Float(0));
    const Float across = select(valid, pick<L>(heading.vertical, x, y), Float(0));
    return {valid,
            heading.mirror(along),
            {heading, floor_to_int(along) ^ heading.flip, floor_to_int(across), layer & 1,
             cell_bits(filter)}};
  }

  TALUS_INLINE L::Float distance_to(const Surface<L>& surface) const {
    return to_float(surface.edge) - start;
  }
};

}  // namespace talus::internal
