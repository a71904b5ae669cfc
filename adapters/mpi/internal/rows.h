// Bodies on the wire: a row is one body's values, column after column, with no padding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/adapters/mpi/columns.h"

namespace talus::internal {

using ColumnList = std::span<const BodyColumn>;

std::size_t row_size(ColumnList columns);

/// Throws `Error` unless each column has `count` values and is listed once.
void require_rows(ColumnList columns, std::size_t count);

/// A hash that is equal for any two lists whose values have the same sizes, in the same order.
std::uint64_t layout_of(ColumnList columns);

std::vector<std::byte> pack_rows(ColumnList columns, std::span<const std::size_t> indices);

void append_rows(ColumnList columns, std::span<const std::byte> rows);

/// `indices` ascend. The last rows move into the gaps, so the cost is that of the rows removed.
void remove_rows(ColumnList columns, std::span<const std::size_t> indices);

}  // namespace talus::internal
