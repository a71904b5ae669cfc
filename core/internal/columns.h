// Checking and slicing the columns of a batch.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include "talus/core/geometry/columns.h"

namespace talus::internal {

template <class T, class Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Wanted>;

/// Items `begin` up to `end` of a batch.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

[[noreturn]] void throw_wrong_length(const char* name, std::size_t length, std::size_t expected);

/// Throws `Error`, naming the column, unless it has `count` values.
template <class T>
void require_column(const char* name, std::span<T> column, std::size_t count) {
  if (column.size() != count) throw_wrong_length(name, column.size(), count);
}

template <class T>
void require_column(const char* name, const Columns2<T>& columns, std::size_t count) {
  for (const std::span<T> column : {columns.x, columns.y}) require_column(name, column, count);
}

template <class T>
void require_column(const char* name, const Columns3<T>& columns, std::size_t count) {
  for (const std::span<T> column : {columns.x, columns.y, columns.z}) {
    require_column(name, column, count);
  }
}

/// The same for a column that the host may leave empty.
template <class T>
void allow_column(const char* name, std::span<T> column, std::size_t count) {
  if (!column.empty()) require_column(name, column, count);
}

template <class T>
void allow_column(const char* name, const Columns2<T>& columns, std::size_t count) {
  if (!columns.x.empty() || !columns.y.empty()) require_column(name, columns, count);
}

template <class T>
void allow_column(const char* name, const Columns3<T>& columns, std::size_t count) {
  if (!columns.x.empty() || !columns.y.empty() || !columns.z.empty()) {
    require_column(name, columns, count);
  }
}

/// The columns of a batch of one, over `value`.
template <class T>
Columns3<const T> one_item(const Vector3<T>& value) {
  return {{&value.x, 1}, {&value.y, 1}, {&value.z, 1}};
}

/// Throws `Error`, naming the column, unless `length` values divide equally among `count` items.
void require_shares(const char* name, std::size_t length, std::size_t count);

}  // namespace talus::internal
