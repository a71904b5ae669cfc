// Moving a register of items between a batch's columns and lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "talus/core/geometry/columns.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// Up to a register's worth of neighbouring items.
template <class L>
struct Items {
  std::size_t first;
  int count;

  /// Those from `index`, stopping short of `end`.
  TALUS_INLINE Items(std::size_t index, std::size_t end)
      : first(index), count(static_cast<int>(min<std::size_t>(end - index, L::kWidth))) {}

  TALUS_INLINE typename L::Mask present() const { return L::index() < count; }

  template <class T>
  TALUS_INLINE auto load(const std::span<T>& column) const {
    return L::load(column.data() + first, count);
  }

  template <class T>
  TALUS_INLINE auto load(const Columns3<T>& columns) const {
    return Vector3<decltype(load(columns.x))>{load(columns.x), load(columns.y), load(columns.z)};
  }

  /// An empty column is skipped.
  template <class T, class Value>
  TALUS_INLINE void store(const std::span<T>& column, const Value& value) const {
    if (!column.empty()) L::store(column.data() + first, value, count);
  }

  template <class T, class Value>
  TALUS_INLINE void store(const Columns3<T>& columns, const Vector3<Value>& value) const {
    store(columns.x, value.x);
    store(columns.y, value.y);
    store(columns.z, value.z);
  }

  /// Calls `visit` with each of the chosen items on its own.
  template <class Visit>
  TALUS_INLINE void for_each(typename L::Mask chosen, Visit&& visit) const {
    for (std::uint32_t lanes = lane_bits(chosen && present()); lanes != 0; lanes &= lanes - 1) {
      const std::size_t index = first + static_cast<std::size_t>(lowest_bit(lanes));
      visit(Items<PlainLanes>(index, index + 1));
    }
  }
};

using Item = Items<PlainLanes>;

}  // namespace talus::internal
