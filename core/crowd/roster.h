// Lasting names for bodies that come and go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/voxel/bodies.h"

namespace talus {

using BodyId = std::uint32_t;

namespace internal {

/// Each calls `visit` with every `std::vector` of a column.
template <class T>
void for_each_vector(std::vector<T>& column, const auto& visit) {
  visit(column);
}
template <class T>
void for_each_vector(Array3<T>& column, const auto& visit) {
  for (std::vector<T>* axis : {&column.x, &column.y, &column.z}) visit(*axis);
}
void for_each_vector(VoxelBodies& bodies, const auto& visit) {
  for_each_vector(bodies.position, visit);
  for_each_vector(bodies.velocity, visit);
  visit(bodies.flags);
  visit(bodies.ground_material);
}

/// `rows` ascend. The others keep their order.
template <class T>
void erase_rows(std::vector<T>& column, std::span<const std::size_t> rows) {
  if (rows.empty()) return;
  std::size_t kept = rows.front();
  for (std::size_t row = kept, next = 0; row < column.size(); ++row) {
    if (next < rows.size() && rows[next] == row) {
      ++next;
    } else {
      column[kept++] = std::move(column[row]);
    }
  }
  column.erase(column.begin() + static_cast<std::ptrdiff_t>(kept), column.end());
}

}  // namespace internal

/// Gives each row of a crowd's columns an id that it keeps, and that no other body ever has. Ids
/// ascend with the rows. A column is a `VoxelBodies`, an `Array3` or a `std::vector`, and each call
/// takes all of them. One that throws `Error` changes nothing.
class Roster {
 public:
  std::size_t size() const { return ids_.size(); }
  std::span<const BodyId> ids() const { return ids_; }

  /// Nothing if it has been removed.
  std::optional<std::size_t> index_of(BodyId id) const;

  /// Adds rows of zeros, and returns the index of the first. Throws once 2^32 ids have been given.
  std::size_t add(std::size_t count, auto&... columns) {
    (require_size(columns), ...);
    append(count);
    (internal::for_each_vector(columns, [&](auto& column) { column.resize(size()); }), ...);
    return size() - count;
  }

  /// Throws if one of them is not here.
  void remove(std::span<const BodyId> ids, auto&... columns) {
    (require_size(columns), ...);
    const std::vector<std::size_t> rows = rows_of(ids);
    const auto erase = [&](auto& column) { internal::erase_rows(column, rows); };
    erase(ids_);
    (internal::for_each_vector(columns, erase), ...);
  }

 private:
  void require_size(auto& columns) const {
    internal::for_each_vector(columns, [&](const auto& column) { require_length(column.size()); });
  }
  void require_length(std::size_t length) const;
  void append(std::size_t count);
  std::vector<std::size_t> rows_of(std::span<const BodyId> ids) const;

  std::vector<BodyId> ids_;
  std::uint64_t given_ = 0;
};

}  // namespace talus
