// Checking and slicing the columns of a batch.
#pragma once

#include <cstddef>
#include <span>

#include "talus/core/geometry/columns.h"

namespace talus::internal {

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
void allow_column(const char* name, const Columns3<T>& columns, std::size_t count) {
  if (!columns.x.empty() || !columns.y.empty() || !columns.z.empty()) {
    require_column(name, columns, count);
  }
}

}  // namespace talus::internal
