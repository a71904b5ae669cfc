#pragma once

#include "talus/core/voxel/internal/probe/probe.h"
#include "talus/simd/voxel/internal/lane_worlds.h"

namespace talus::internal {

/// The probe for a register of small items: core/voxel/internal/probe/probe.h says what one does.
///
/// Each lane holds a window of 8x8x4 cells, as eight halves of bricks. Any range of 5x5x3 fits one,
/// so a walker gathers once and answers the rest of its move from registers. A question outside
/// the window moves it, and a larger range is covered window by window.
template <class L>
class WindowProbe {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Bits = typename L::Bits;

  TALUS_INLINE explicit WindowProbe(const LaneWorlds<L>& worlds) : worlds_(worlds) {}

  /// Comes before any question.
  TALUS_INLINE void focus(const CellRange<L>& range, const Masks<L>& backward) {
    backward_ = backward;
    load(place_for(range));
  }

  TALUS_INLINE Mask any_solid(const CellRange<L>& range, Mask active) {
    if (!any(active && !holds(range))) [[likely]] {
      if (near_gap_) note_gaps(range, active);
      return active && any_in_window(from_origin(range));
    }
    return any_solid_elsewhere(range, active);
  }

  template <class Visit>
  TALUS_INLINE void for_each_solid(const CellRange<L>& range, Mask active, Visit&& visit) {
    for_each_window(range, active, [&](Mask lanes) TALUS_INLINE_LAMBDA {
      visit_window(range, lanes, visit);
      return lanes;
    });
  }

  TALUS_INLINE Mask met_gap() const { return met_gap_; }

 private:
  /// Word `h + 2z` is 8 cells along x by 4 along y, as bit `y + 4x`, at `h` bricks up and `z` cells
  /// from the origin.
  static constexpr int kWords = 8;

  /// The cells that half a brick spans on an axis. The origin is a multiple of this.
  TALUS_INLINE static constexpr int half_brick(int axis) { return axis == kZ ? 2 : 4; }

  /// Which bits of the window's words lie in a range: those of all three axes' masks.
  struct RangeMasks {
    Bits x;
    Bits y[2];
    Mask z[4];
  };

  TALUS_INLINE CellRange<L> from_origin(const CellRange<L>& range) const {
    return {range.first - origin_, range.last - origin_};
  }

  /// The cells of a range that are in the window, counted from the origin.
  TALUS_INLINE CellRange<L> clipped(const CellRange<L>& range) const {
    const CellRange<L> local = from_origin(range);
    return {per_axis(TALUS_AXIS(axis) { return max(local.first[axis], Int(0)); }),
            per_axis(
                TALUS_AXIS(axis) { return min(local.last[axis], Int(2 * half_brick(axis) - 1)); })};
  }

  TALUS_INLINE Mask holds(const CellRange<L>& range) const {
    const CellRange<L> local = from_origin(range);
    const Int wide = local.first.x | local.last.x | local.first.y | local.last.y;
    return (wide >> 3 | (local.first.z | local.last.z) >> 2) == 0;
  }

  /// The origin of a window that starts with the range, and has its spare room where the item is
  /// heading.
  TALUS_INLINE Ints<L> place_for(const CellRange<L>& range) const {
    return per_axis(TALUS_AXIS(axis) {
      const Int first = range.first[axis] & -half_brick(axis);
      return select(backward_[axis],
                    min(first, (range.last[axis] & -half_brick(axis)) - half_brick(axis)), first);
    });
  }

  /// Where Z is up: the half of a brick at the host's `y`, with its bits in upright order.
  TALUS_INLINE static Bits upright_half(const Occupancy& voxels, Entries<Bits> brick, Int y) {
    const auto rows = [&](int z) TALUS_INLINE_LAMBDA {
      const Bits half = voxels.half_mask(brick, Int(z));
      return select((y & 2) == 0, half, half >> 2) & 0x33333333U;
    };
    // In a bit's index, what is left is to swap the lowest bit of y with that of z.
    const Bits both = rows(0) | rows(2) << 2;
    const Bits differ = (both ^ both >> 15) & 0xAAAAU;
    return both ^ differ ^ differ << 15;
  }

  TALUS_INLINE void load(const Ints<L>& origin) {
    worlds_.terrain().scale.up == UpAxis::kY ? gather_words<UpAxis::kY>(origin)
                                             : gather_words<UpAxis::kZ>(origin);
  }

  template <UpAxis kUp>
  [[gnu::noinline]] void gather_words(const Ints<L>& origin) {
    origin_ = origin;
    const Occupancy voxels = worlds_.terrain().voxels;
    const auto corner = [&](int word) TALUS_INLINE_LAMBDA {
      return upright(kUp, Ints<L>{origin.x + (word & 2) * 2, origin.y + (word & 1) * 4,
                                  origin.z + (word & 4) / 2});
    };
    // Level by level, so that the cache misses overlap.
    Entries<Bits> entries[kWords];
    Bits halves[kWords];
    if (worlds_.differ()) {
      // Most windows lie in one chunk, so a corner is looked up only if it has left its
      // neighbour's.
      entries[0] = worlds_.chunk_entry(corner(0));
#pragma GCC unroll 7
      for (int word = 1; word < kWords; ++word) {
        const int beside = word & (word - 1);
        const Ints<L> apart =
            per_axis(TALUS_AXIS(axis) { return corner(word)[axis] ^ corner(beside)[axis]; });
        const Mask crosses = (apart.x | apart.y | apart.z) >> kChunkLevel != 0;
        entries[word] = any(crosses)
                            ? worlds_.own_chunk_entry(corner(word), crosses, entries[beside])
                            : entries[beside];
      }
    } else {
#pragma GCC unroll 8
      for (int word = 0; word < kWords; ++word) entries[word] = voxels.chunk_entry(corner(word));
    }
    if (voxels.streamed) {
      gaps_ = 0;
      for (int word = 0; word < kWords; ++word) {
        gaps_ = gaps_ | zero_unless(entries[word].is_gap(), Int(1 << word));
      }
      near_gap_ = any(gaps_ != 0);
    }
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word)
      entries[word] = voxels.brick_entry(entries[word], corner(word));
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word) {
      halves[word] = kUp == UpAxis::kY ? voxels.half_mask(entries[word], corner(word).z)
                                       : upright_half(voxels, entries[word], corner(word).y);
    }
#pragma GCC unroll 4
    for (const int word : {0, 1, 4, 5}) {
      const Bits left = halves[word];
      const Bits right = halves[word + 2];
      words_[word] = (left & 0xFFFFU) | right << 16;
      words_[word + 2] = left >> 16 | (right & 0xFFFF0000U);
    }
  }

  /// Only a gap that a question reaches counts. Any in the window would stop a sixth of all
  /// walkers.
  [[gnu::noinline]] void note_gaps(const CellRange<L>& range, Mask active) {
    const CellRange<L> local = from_origin(range);
    const auto reached = [&](int axis, int low_halves) TALUS_INLINE_LAMBDA {
      return zero_unless(local.first[axis] < half_brick(axis), Int(low_halves)) |
             zero_unless(local.last[axis] >= half_brick(axis), Int(~low_halves));
    };
    const Int gaps = gaps_ & reached(kY, 0x55) & reached(kX, 0x33) & reached(kZ, 0x0F);
    met_gap_ = met_gap_ || (active && gaps != 0);
  }

  TALUS_INLINE static RangeMasks masks_of(const CellRange<L>& local) {
    // Idle lanes may hold any range, and a shift's count must be below 32.
    const Bits x =
        (Bits(16) << ((local.last.x & 7) << 2)) - (Bits(1) << ((local.first.x & 7) << 2));
    const Bits y = (Bits(2) << (local.last.y & 7)) - (Bits(1) << (local.first.y & 7));
    const auto has_z = [&](int z) TALUS_INLINE_LAMBDA {
      return local.first.z < z + 1 && local.last.z > z - 1;
    };
    return {x,
            {(y & 0xFU) * 0x11111111U, (y >> 4) * 0x11111111U},
            {local.first.z == 0, has_z(1), has_z(2), local.last.z == 3}};
  }

  TALUS_INLINE Mask any_in_window(const CellRange<L>& local) const {
    const RangeMasks masks = masks_of(local);
    const auto layer = [&](int h) TALUS_INLINE_LAMBDA {
      const auto slice = [&](int z) TALUS_INLINE_LAMBDA {
        return zero_unless(masks.z[z], words_[h + 2 * z]);
      };
      return (slice(0) | slice(1) | slice(2) | slice(3)) & masks.y[h];
    };
    return ((layer(0) | layer(1)) & masks.x) != 0U;
  }

  [[gnu::noinline]] Mask any_solid_elsewhere(const CellRange<L>& range, Mask active) {
    Mask found = false;
    for_each_window(range, active, [&](Mask lanes) TALUS_INLINE_LAMBDA {
      found = found || (lanes && any_in_window(clipped(range)));
      return lanes && !found;
    });
    return found;
  }

  /// Moves each lane's window over its range. `visit(lanes)` returns those that want to go on.
  template <class Visit>
  TALUS_INLINE void for_each_window(const CellRange<L>& range, Mask active, Visit&& visit) {
    if (!any(active)) return;
    // One load serves every lane, so those that will soon need it move up too.
    if (any(active && !holds(range))) load(select(active, place_for(range), origin_));
    const Mask outside = !holds(range);
    const Ints<L> first = origin_;
    while (true) {
      if (near_gap_) note_gaps(range, active);
      active = visit(active) && outside;
      if (!any(active)) return;
      Ints<L> next = origin_;
      Mask carry = active;
      for_each_axis(TALUS_AXIS(axis) {
        const Int onward = origin_[axis] + 2 * half_brick(axis);
        const Mask wraps = onward > range.last[axis];
        next[axis] = select(carry, select(wraps, first[axis], onward), origin_[axis]);
        carry = carry && wraps;
      });
      active = active && !carry;
      if (!any(active)) return;
      load(next);
    }
  }

  /// Each round takes one solid cell from every lane that has any left.
  template <class Visit>
  TALUS_INLINE void visit_window(const CellRange<L>& range, Mask active, Visit& visit) const {
    const RangeMasks masks = masks_of(clipped(range));
    Bits words[kWords];
    Bits waiting = 0U;  // A bit for each word that has cells.
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word) {
      words[word] = zero_unless(masks.z[word >> 1], words_[word] & masks.y[word & 1] & masks.x);
      waiting = waiting | zero_unless(words[word] != 0U, Bits(1U << word));
    }
    waiting = zero_unless(active, waiting);
    Bits done = 0U;  // The cells already taken from the first waiting word.
    for (Mask lanes = waiting != 0U; any(lanes); lanes = waiting != 0U) {
      const Int word = lowest_bit(waiting);
      const auto pick = [&](int step, Bits low, Bits high)
                            TALUS_INLINE_LAMBDA { return select((word & step) == 0, low, high); };
      const auto slice = [&](int z) TALUS_INLINE_LAMBDA {
        return pick(1, words[2 * z], words[2 * z + 1]);
      };
      const Bits left = pick(4, pick(2, slice(0), slice(1)), pick(2, slice(2), slice(3))) & ~done;
      const Int bit = lowest_bit(left);
      const Mask exhausted = (left & (left - 1U)) == 0U;
      done = select(exhausted, Bits(0), left ^ (left - 1U));
      waiting = select(exhausted, waiting & (waiting - 1U), waiting);
      visit(origin_ + Ints<L>{bit >> 2 & 7, (word & 1) << 2 | (bit & 3), word >> 1 & 3}, lanes);
    }
  }

  LaneWorlds<L> worlds_;
  Masks<L> backward_;
  Ints<L> origin_;
  Bits words_[kWords] = {};

  Int gaps_ = 0;  // A bit for each half of a brick, as `load` orders them.
  Mask met_gap_ = false;
  bool near_gap_ = false;
};

}  // namespace talus::internal
