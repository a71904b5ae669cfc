// A box in lanes, partway along its path, and the pixels that it covers.
//
// Each axis is mirrored as sensors are, so that the box never moves backward on it. A *line* is a
// column or a row of pixels, and the box's leading edge enters them one after another.
#pragma once

#include "talus/core/tile/boxes.h"
#include "talus/core/tile/internal/probe/plain_terrain.h"

namespace talus::internal {

inline constexpr float kMaxBoxHalf = 512;
inline constexpr float kMaxBoxDistance = 1e6F;

/// An overlap of this size is rounding, and counts as touching: a few of a `float`'s steps there.
template <class Float>
TALUS_INLINE Float skin_at(Float centre, Float half) {
  return min(abs(centre) + half, Float(140'000)) * 0x1p-22F + 0x1p-16F;
}

/// The lines that a box covers on one axis.
template <class L>
TALUS_INLINE Run<L> lines_under(typename L::Float centre, typename L::Float half) {
  const typename L::Float skin = skin_at(centre, half);
  return {floor_to_int(centre - half + skin), ~floor_to_int(skin - (centre + half))};
}

/// The last line that the leading edge has reached, once it has gone `further`.
template <class L>
TALUS_INLINE typename L::Int line_touched(typename L::Float centre, typename L::Float half,
                                          typename L::Float further) {
  return floor_to_int(centre + half + further + skin_at(centre, half));
}

template <class L>
struct BoxAxis {
  /// The centre is at `start + length * time`. A stopped axis has no length.
  L::Float start;
  L::Float length;
  L::Float half;
  L::Int flip;
  /// The lines still to be entered.
  Run<L> ahead;

  TALUS_INLINE static BoxAxis of(L::Float centre, L::Float motion, L::Float half) {
    const Heading<L> heading = {false, zero_unless(motion < 0.0F, typename L::Int(-1))};
    const typename L::Float start = heading.mirror(centre);
    const typename L::Int leading = lines_under<L>(start, half).last;
    return {start,
            abs(motion),
            half,
            heading.flip,
            {leading + 1, max(leading, lines_under<L>(start + abs(motion), half).last)}};
  }

  TALUS_INLINE L::Mask has_lines_ahead() const { return ahead.first <= ahead.last; }
  TALUS_INLINE L::Float at(L::Float time) const { return start + length * time; }

  /// The plain position of the centre.
  TALUS_INLINE L::Float plain(L::Float time) const {
    return Heading<L>{false, flip}.mirror(at(time)) + 0.0F;
  }

  TALUS_INLINE Run<L> covered(L::Float time) const {
    return {min(lines_under<L>(at(time), half).first, ahead.first - 1), ahead.first - 1};
  }

  /// Stops with the leading edge against the next line.
  TALUS_INLINE void stop(L::Mask where) {
    start = select(where, to_float(ahead.first) - half, start);
    length = zero_unless(!where, length);
    ahead.last = select(where, ahead.first - 1, ahead.last);
  }
};

template <class L>
struct BoxLanes {
  using Int = L::Int;
  using Mask = L::Mask;

  BoxAxis<L> x;
  BoxAxis<L> y;
  L::Float time;
  Int layer;
  /// What stops it from going down.
  Int floors;
  /// `MoveFlags`, and the bits below.
  Int flags;
  /// Of the wall that stopped it.
  Int wall_cell;

  /// It started on the ground, and is not moving up: it steps and snaps.
  static constexpr int kWalks = 1 << 8;

  TALUS_INLINE static BoxLanes of(L::Float x, L::Float y, L::Float half_x, L::Float half_y,
                                  L::Float motion_x, L::Float motion_y, Int layer, Int drop) {
    using Float = L::Float;
    const Mask valid = abs(x) <= kMaxBoxDistance && abs(y) <= kMaxBoxDistance &&
                       abs(motion_x) <= kMaxBoxDistance && abs(motion_y) <= kMaxBoxDistance &&
                       half_x >= 0.5F && half_x <= kMaxBoxHalf && half_y >= 0.5F &&
                       half_y <= kMaxBoxHalf && layer < kTileLayerCount;
    // One that is not valid gets a stand-in at rest, which the rules can safely run on.
    const auto axis = [&](Float centre, Float motion, Float half) TALUS_INLINE_LAMBDA {
      return BoxAxis<L>::of(zero_unless(valid, centre), zero_unless(valid, motion),
                            select(valid, half, Float(1)));
    };
    return {axis(x, motion_x, half_x),
            axis(y, motion_y, half_y),
            0.0F,
            layer & 1,
            select(drop != 0, Int(kFullCells), Int(kFloorCells)),
            zero_unless(!valid, Int(static_cast<int>(MoveFlags::kInvalid))),
            0};
  }

  TALUS_INLINE Mask has(MoveFlags wanted) const { return (flags & static_cast<int>(wanted)) != 0; }
  TALUS_INLINE void report(MoveFlags flag, Mask where) {
    flags = flags | zero_unless(where, Int(static_cast<int>(flag)));
  }
  TALUS_INLINE Mask walks() const { return (flags & kWalks) != 0; }

  TALUS_INLINE Mask in_flight() const { return x.has_lines_ahead() || y.has_lines_ahead(); }

  /// Ends the path at the present time.
  TALUS_INLINE void halt(Mask where) {
    for (BoxAxis<L>* axis : {&x, &y}) {
      axis->start = select(where, axis->at(time), axis->start);
      axis->length = zero_unless(!where, axis->length);
      axis->ahead.last = select(where, axis->ahead.first - 1, axis->ahead.last);
    }
  }

  /// Mirrored columns or rows to search, and the lines across them.
  TALUS_INLINE Strip<L> sideways(const Run<L>& columns, const Run<L>& rows, Int sees) const {
    return {{false, x.flip}, columns, plain_run(rows, y.flip), 0, layer, sees};
  }
  TALUS_INLINE Strip<L> upright(const Run<L>& rows, const Run<L>& columns, Int flip,
                                Int sees) const {
    return {{true, flip}, rows, plain_run(columns, x.flip), 0, layer, sees};
  }

 private:
  TALUS_INLINE static Run<L> plain_run(const Run<L>& run, Int flip) {
    return {min(run.first ^ flip, run.last ^ flip), max(run.first ^ flip, run.last ^ flip)};
  }
};

using PlainBox = BoxLanes<PlainLanes>;

inline PlainBox lanes_of(const TileBox& box) {
  return PlainBox::of(box.from.x, box.from.y, box.half.x, box.half.y, box.motion.x, box.motion.y,
                      box.layer, box.drop ? 1 : 0);
}

}  // namespace talus::internal
