#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/scenes/tile/crowd.h"
#include "talus/scenes/voxel/crowd.h"

namespace talus::internal {

/// A borrowed container of values that travel as their bytes.
struct BodyColumn {
  void* container;
  std::size_t value_size;
  std::span<std::byte> (*bytes)(void* container);
  void (*resize)(void* container, std::size_t count);
};

}  // namespace talus::internal

namespace talus::mpi {

/// Borrows the columns that hold a rank's bodies, one value a body in each:
/// `{bodies, ids, health}`. Every rank lists the same kinds of column, in the same order.
///
/// An argument is a `VoxelBodies`, a `TileBodies`, a crowd's state, an `Array3`, or a resizable
/// container such as `std::vector`. Values travel as their bytes, so they must hold no pointers.
class BodyColumns {
 public:
  template <class... Columns>
    requires(!(std::is_same_v<Columns, BodyColumns> || ...))
  BodyColumns(Columns&... columns) {
    (add(columns), ...);
  }

  /// Adds another, for a host that learns its columns at run time.
  template <class Column>
  void add(Column& column) {
    if constexpr (std::ranges::range<Column>) {
      using Value = typename Column::value_type;
      static_assert(std::ranges::contiguous_range<Column> && std::is_trivially_copyable_v<Value>,
                    "a column is a contiguous container of trivially copyable values");
      list_.push_back(
          {&column, sizeof(Value),
           [](void* self) {
             return std::as_writable_bytes(std::span<Value>(*static_cast<Column*>(self)));
           },
           [](void* self, std::size_t count) { static_cast<Column*>(self)->resize(count); }});
    } else {
      for_each_column(column, [this](auto& part) { this->add(part); });
    }
  }

  template <class T>
  void add(Array3<T>& columns) {
    for (std::vector<T>* axis : {&columns.x, &columns.y, &columns.z}) add(*axis);
  }

  /// For the library's own use.
  std::span<const internal::BodyColumn> list() const { return list_; }

 private:
  std::vector<internal::BodyColumn> list_;
};

}  // namespace talus::mpi
