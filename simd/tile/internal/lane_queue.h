// Keeping lanes full when items need different numbers of rounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "talus/simd/internal/items.h"

namespace talus::internal {

/// Some lanes' items, which lie anywhere in their columns.
template <class L>
struct Scatter {
  std::size_t base;
  std::int32_t offsets[L::kWidth];
  std::uint32_t chosen;

  /// Every lane has an offset, chosen or not. Bytes widen to `Int`.
  template <class T>
  TALUS_INLINE auto load(const std::span<T>& column) const {
    if constexpr (sizeof(T) == 1) {
      std::remove_const_t<T> values[L::kWidth];
      for (int lane = 0; lane < L::kWidth; ++lane)
        values[lane] = column.data()[base + offsets[lane]];
      return L::load(values);
    } else {
      return gather(column.data() + base, L::load(offsets));
    }
  }

  /// An empty column is skipped.
  template <class T, class Value>
  TALUS_INLINE void store(const std::span<T>& column, const Value& value) const {
    if (column.empty()) return;
    T values[L::kWidth];
    L::store(values, value);
    for (std::uint32_t rest = chosen; rest != 0; rest &= rest - 1) {
      const int lane = lowest_bit(rest);
      column[base + static_cast<std::size_t>(offsets[lane])] = values[lane];
    }
  }
};

/// Unfinished items, waiting until there are enough to fill the lanes. `State` is a struct whose
/// fields are all lanes of 32-bit numbers.
template <class L, class State>
class LaneQueue {
 public:
  struct Entry {
    State state;
    /// Each item's place in the range.
    L::Int offset;
  };

  TALUS_INLINE int size() const { return size_; }

  /// The queue must hold fewer items than there are lanes.
  TALUS_INLINE void push(const Entry& entry, L::Mask chosen) {
    if (!any(chosen)) return;
    const typename L::Compressor compressor(chosen);
    for (std::size_t field = 0; field < kFields; ++field) {
      Int value;
      std::memcpy(static_cast<void*>(&value),
                  reinterpret_cast<const char*>(&entry) + field * sizeof value, sizeof value);
      compressor.store(fields_[field] + size_, value);
    }
    size_ += compressor.count();
  }

  /// Fills the first `count` lanes with the newest items, and the others with copies of one.
  TALUS_INLINE Entry pop(int count) {
    size_ -= count;
    Entry entry;
    for (std::size_t field = 0; field < kFields; ++field) {
      const std::int32_t* source = fields_[field] + size_;
      Int value = L::load(source);
      if (count < L::kWidth) value = select(L::index() < count, value, Int(*source));
      std::memcpy(reinterpret_cast<char*>(&entry) + field * sizeof value, &value, sizeof value);
    }
    return entry;
  }

 private:
  using Int = L::Int;
  static constexpr std::size_t kFields = sizeof(Entry) / sizeof(Int);

  std::int32_t fields_[kFields][2 * L::kWidth] = {};
  int size_ = 0;
};

/// Takes every item of `range` through rounds of `work.advance(state)` while `state.in_flight()`.
/// `work.start(items)` makes the states, and `work.finish(state, target)` writes their results.
/// Items that outlast their first round are regrouped, so a slow one holds up no others.
template <class L, class Work>
TALUS_INLINE void run_in_rounds(const Work& work, const Range& range) {
  using State = decltype(work.start(Items<L>(0, 0)));
  if constexpr (L::kWidth == 1) {
    for (std::size_t item = range.begin; item < range.end; ++item) {
      State state = work.start(Items<L>(item, item + 1));
      while (state.in_flight()) work.advance(state);
      work.finish(state, Items<L>(item, item + 1));
    }
  } else {
    using Queue = LaneQueue<L, State>;
    // Offsets have 32 bits, so the queue is emptied this often.
    constexpr std::size_t kStretch = std::size_t{1} << 16;
    Queue queue;
    for (std::size_t base = range.begin; base < range.end; base += kStretch) {
      const std::size_t end = min(range.end, base + kStretch);
      std::size_t next = base;
      while (next < end || queue.size() > 0) {
        const bool fresh = next < end && queue.size() < L::kWidth;
        const Items<L> items =
            fresh ? Items<L>(next, range.end) : Items<L>(0, static_cast<std::size_t>(queue.size()));
        typename Queue::Entry entry =
            fresh ? typename Queue::Entry{work.start(items),
                                          L::index() + static_cast<std::int32_t>(next - base)}
                  : queue.pop(items.count);
        work.advance(entry.state);

        const typename L::Mask used = items.present();
        const typename L::Mask in_flight = entry.state.in_flight();
        queue.push(entry, used && in_flight);
        if (fresh) {
          // What this writes for a queued item is overwritten when the item finishes.
          work.finish(entry.state, items);
          next += L::kWidth;
        } else if (any(used && !in_flight)) {
          Scatter<L> scatter = {.base = base, .chosen = lane_bits(used && !in_flight)};
          L::store(scatter.offsets, entry.offset);
          work.finish(entry.state, scatter);
        }
      }
    }
  }
}

/// The same, for items whose costs differ widely. It sorts each block of them by
/// `work.kind(items)`, which is below `Work::kKinds`, so that a register's lanes have much the same
/// to do.
template <class L, class Work>
TALUS_INLINE void run_sorted_in_rounds(const Work& work, const Range& range) {
  using Queue = LaneQueue<L, decltype(work.start(Items<L>(0, 0)))>;
  constexpr int kBlock = 2048;
  Queue queue;
  for (std::size_t base = range.begin; base < range.end; base += kBlock) {
    const int count = static_cast<int>(min<std::size_t>(range.end - base, kBlock));
    std::int32_t kinds[kBlock];
    for (int first = 0; first < count; first += L::kWidth) {
      L::store(kinds + first, work.kind(Items<L>(base + first, range.end)));
    }
    std::int32_t starts[Work::kKinds + 1] = {};
    for (int item = 0; item < count; ++item) ++starts[kinds[item] + 1];
    for (int kind = 0; kind < Work::kKinds; ++kind) starts[kind + 1] += starts[kind];
    std::int32_t order[kBlock + L::kWidth];
    for (int item = 0; item < count; ++item) order[starts[kinds[item]]++] = item;
    L::store(order + count, typename L::Int(order[count - 1]));

    for (int next = 0; next < count || queue.size() > 0;) {
      const bool fresh = next < count && queue.size() < L::kWidth;
      const int used = min(fresh ? count - next : queue.size(), L::kWidth);
      Scatter<L> items = {.base = base};
      if (fresh) std::memcpy(items.offsets, order + next, sizeof items.offsets);
      typename Queue::Entry entry =
          fresh ? typename Queue::Entry{work.start(items), L::load(items.offsets)}
                : queue.pop(used);
      next += fresh ? used : 0;
      work.advance(entry.state);

      const typename L::Mask in_flight = entry.state.in_flight();
      queue.push(entry, L::index() < used && in_flight);
      items.chosen = lane_bits(L::index() < used && !in_flight);
      L::store(items.offsets, entry.offset);
      if (items.chosen != 0) work.finish(entry.state, items);
    }
  }
}

}  // namespace talus::internal
