#pragma once

#include "talus/core/voxel/internal/cell_range.h"
#include "talus/core/voxel/internal/occupancy.h"

namespace talus::internal {

/// The probe for a register of items: core/voxel/internal/cell_range.h says what a probe does.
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

  TALUS_INLINE explicit WindowProbe(const Occupancy& voxels) : voxels_(voxels) {}

  /// Comes before any question.
  TALUS_INLINE void focus(const CellRange<L>& range, const Masks<L>& backward) {
    backward_ = backward;
    load(place_for(range));
  }

  TALUS_INLINE Mask any_solid(const CellRange<L>& range, Mask active) {
    if (!any(active && !holds(range))) [[likely]] {
      return active && any_in_window(range);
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

  TALUS_INLINE Int material(const Ints<L>& cell) const {
    return voxels_.solid_material(voxels_.brick_entry(cell), cell);
  }

 private:
  /// Word `y + 2x + 4z` is the part at those steps from the origin.
  static constexpr int kWords = 8;

  /// The cells that one word spans on an axis.
  TALUS_INLINE static constexpr int part(int axis) { return axis == kZ ? 2 : 4; }

  /// Which bits of the window's words lie in a range: those of all three axes' masks.
  struct RangeMasks {
    Bits x[2];
    Bits y[2];
    Bits z[2];
  };

  TALUS_INLINE Mask holds(const CellRange<L>& range) const {
    const Ints<L> beyond = per_axis(TALUS_AXIS(axis) {
      return ((range.first[axis] - origin_[axis]) | (range.last[axis] - origin_[axis])) &
             -2 * part(axis);
    });
    return (beyond.x | beyond.y | beyond.z) == 0;
  }

  /// The origin of a window that starts with the range, and has its spare room where the item is
  /// heading.
  TALUS_INLINE Ints<L> place_for(const CellRange<L>& range) const {
    return per_axis(TALUS_AXIS(axis) {
      const Int first = range.first[axis] & -part(axis);
      return select(backward_[axis], min(first, (range.last[axis] & -part(axis)) - part(axis)),
                    first);
    });
  }

  [[gnu::noinline]] void load(const Ints<L>& origin) {
    origin_ = origin;
    const Occupancy voxels = voxels_;
    const auto corner = [&](int word) TALUS_INLINE_LAMBDA {
      return Ints<L>{origin.x + (word & 2) * 2, origin.y + (word & 1) * 4,
                     origin.z + (word & 4) / 2};
    };
    // Level by level, so that the cache misses overlap.
    Bits entries[kWords];
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word) entries[word] = voxels.chunk_entry(corner(word));
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word)
      entries[word] = voxels.brick_entry(entries[word], corner(word));
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word)
      words_[word] = voxels.half_mask(entries[word], corner(word).z);
  }

  /// Clips the range to the window.
  TALUS_INLINE RangeMasks masks_of(const CellRange<L>& range) const {
    // Sets `width` bits for each cell of the range, along one axis.
    const auto run = [&](int axis, int width) TALUS_INLINE_LAMBDA {
      const int end = 2 * part(axis) - 1;
      const Int first = max(range.first[axis] - origin_[axis], Int(0)) & end;
      const Int last = min(range.last[axis] - origin_[axis], Int(end)) & end;
      return (Bits(1U << width) << last * width) - (Bits(1) << first * width);
    };
    const auto twice = [](Bits half) TALUS_INLINE_LAMBDA { return half | half << 16; };
    const auto spread = [](Bits bytes) TALUS_INLINE_LAMBDA { return bytes * 0x101U; };
    const Bits x = run(kX, 4);
    const Bits y = run(kY, 1);
    const Bits z = run(kZ, 8);
    return {
        {twice(x & 0xFFFFU), twice(x >> 16)},
        {(y & 0xFU) * 0x11111111U, (y >> 4) * 0x11111111U},
        {spread((z & 0xFFU) | (z & 0xFF00U) << 8), spread((z >> 16 & 0xFFU) | (z >> 24) << 16)}};
  }

  TALUS_INLINE Mask any_in_window(const CellRange<L>& range) const {
    const RangeMasks masks = masks_of(range);
    const auto column = [&](int word) TALUS_INLINE_LAMBDA {
      return (words_[word] & masks.y[0]) | (words_[word + 1] & masks.y[1]);
    };
    const auto slice = [&](int word) TALUS_INLINE_LAMBDA {
      return (column(word) & masks.x[0]) | (column(word + 2) & masks.x[1]);
    };
    return ((slice(0) & masks.z[0]) | (slice(4) & masks.z[1])) != 0U;
  }

  [[gnu::noinline]] Mask any_solid_elsewhere(const CellRange<L>& range, Mask active) {
    Mask found = false;
    for_each_window(range, active, [&](Mask lanes) TALUS_INLINE_LAMBDA {
      found = found || (lanes && any_in_window(range));
      return lanes && !found;
    });
    return found;
  }

  /// Moves each lane's window over its range. `visit(lanes)` returns those that want to go on.
  template <class Visit>
  TALUS_INLINE void for_each_window(const CellRange<L>& range, Mask active, Visit&& visit) {
    if (!any(active)) return;
    const Mask outside = active && !holds(range);
    if (any(outside)) load(select(outside, place_for(range), origin_));
    const Ints<L> first = origin_;
    while (true) {
      active = visit(active) && outside;
      if (!any(active)) return;
      Ints<L> next = origin_;
      Mask carry = active;
      for_each_axis(TALUS_AXIS(axis) {
        const Int onward = origin_[axis] + 2 * part(axis);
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
    const RangeMasks masks = masks_of(range);
    Bits words[kWords];
    Bits waiting = 0U;  // A bit for each word that has cells.
#pragma GCC unroll 8
    for (int word = 0; word < kWords; ++word) {
      words[word] = words_[word] & masks.y[word & 1] & masks.x[word >> 1 & 1] & masks.z[word >> 2];
      waiting = waiting | select(words[word] == 0U, Bits(0), Bits(1U << word));
    }
    waiting = select(active, waiting, Bits(0));
    Bits done = 0U;  // The cells already taken from the first waiting word.
    for (Mask lanes = waiting != 0U; any(lanes); lanes = waiting != 0U) {
      const Int word = lowest_bit(waiting);
      const Masks<L> high = {(word & 2) == 2, (word & 1) == 1, (word & 4) == 4};
      const auto column = [&](int low) TALUS_INLINE_LAMBDA {
        return select(high.y, words[low + 1], words[low]);
      };
      const auto slice = [&](int low) TALUS_INLINE_LAMBDA {
        return select(high.x, column(low + 2), column(low));
      };
      const Bits left = select(high.z, slice(4), slice(0)) & ~done;
      const Int bit = lowest_bit(left);
      const Mask exhausted = (left & (left - 1U)) == 0U;
      done = select(exhausted, Bits(0), left ^ (left - 1U));
      waiting = select(exhausted, waiting & (waiting - 1U), waiting);
      visit(origin_ + Ints<L>{(word & 2) << 1 | (bit >> 2 & 3), (word & 1) << 2 | (bit & 3),
                              (word & 4) >> 1 | (bit >> 4 & 1)},
            lanes);
    }
  }

  const Occupancy& voxels_;
  Masks<L> backward_;
  Ints<L> origin_;
  Bits words_[kWords] = {};
};

}  // namespace talus::internal
