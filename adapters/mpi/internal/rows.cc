#include "talus/adapters/mpi/internal/rows.h"

#include <cstring>
#include <set>
#include <string>

#include "talus/core/error.h"
#include "talus/io/internal/hash.h"

namespace talus::internal {
namespace {

std::size_t length_of(const BodyColumn& column) {
  return column.bytes(column.container).size() / column.value_size;
}

/// The usual sizes compile to one move each, rather than a call.
void copy_value(std::byte* to, const std::byte* from, std::size_t size) {
  if (size == 4) {
    std::memcpy(to, from, 4);
  } else if (size == 8) {
    std::memcpy(to, from, 8);
  } else if (size == 1) {
    *to = *from;
  } else {
    std::memcpy(to, from, size);
  }
}

}  // namespace

std::size_t row_size(ColumnList columns) {
  std::size_t size = 0;
  for (const BodyColumn& column : columns) size += column.value_size;
  return size;
}

void require_rows(ColumnList columns, std::size_t count) {
  if (columns.empty()) throw Error("bodies need at least one column");
  std::set<const void*> seen;
  for (const BodyColumn& column : columns) {
    if (!seen.insert(column.container).second) throw Error("a column is listed twice");
    if (length_of(column) != count) {
      throw Error("a column has " + std::to_string(length_of(column)) + " values for " +
                  std::to_string(count) + " bodies");
    }
  }
}

std::uint64_t layout_of(ColumnList columns) {
  std::uint64_t layout = 0;
  for (const BodyColumn& column : columns) layout = hash_of(layout, column.value_size);
  return layout;
}

std::vector<std::byte> pack_rows(ColumnList columns, std::span<const std::size_t> indices) {
  const std::size_t stride = row_size(columns);
  std::vector<std::byte> rows(indices.size() * stride);
  std::size_t offset = 0;
  for (const BodyColumn& column : columns) {
    const std::byte* values = column.bytes(column.container).data();
    const std::size_t size = column.value_size;
    for (std::size_t row = 0; row < indices.size(); ++row) {
      copy_value(&rows[row * stride + offset], values + indices[row] * size, size);
    }
    offset += size;
  }
  return rows;
}

void append_rows(ColumnList columns, std::span<const std::byte> rows) {
  const std::size_t stride = row_size(columns);
  const std::size_t count = rows.size() / stride;
  std::size_t offset = 0;
  for (const BodyColumn& column : columns) {
    const std::size_t first = length_of(column);
    column.resize(column.container, first + count);
    std::byte* values = column.bytes(column.container).data();
    const std::size_t size = column.value_size;
    for (std::size_t row = 0; row < count; ++row) {
      copy_value(values + (first + row) * size, &rows[row * stride + offset], size);
    }
    offset += size;
  }
}

void remove_rows(ColumnList columns, std::span<const std::size_t> indices) {
  for (const BodyColumn& column : columns) {
    std::byte* values = column.bytes(column.container).data();
    const std::size_t size = column.value_size;
    std::size_t length = length_of(column);
    // From the back, so that the last row is never one that is still to be removed.
    for (auto gap = indices.rbegin(); gap != indices.rend(); ++gap) {
      if (*gap != --length) copy_value(values + *gap * size, values + length * size, size);
    }
    column.resize(column.container, length);
  }
}

}  // namespace talus::internal
