#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/tile/bodies.h"
#include "talus/core/voxel/bodies.h"

namespace talus::internal {

struct Access;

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
/// An argument is a `VoxelBodies`, a `TileBodies`, an `Array3`, an `Array2`, or a resizable
/// container such as `std::vector`. Values travel as their bytes, so they must hold no pointers.
/// Each argument must outlive this, and stay where it is.
class BodyColumns {
 public:
  template <class... Columns>
    requires(!(std::is_same_v<Columns, BodyColumns> || ...))
  BodyColumns(Columns&... columns) {
    (add(columns), ...);
  }

  /// Each adds one more of those, for a host that learns its columns at run time.
  template <std::ranges::contiguous_range Column>
  void add(Column& column) {
    using Value = typename Column::value_type;
    static_assert(std::is_trivially_copyable_v<Value>, "values travel as their bytes");
    list_.push_back(
        {&column, sizeof(Value),
         [](void* self) {
           return std::as_writable_bytes(std::span<Value>(*static_cast<Column*>(self)));
         },
         [](void* self, std::size_t count) { static_cast<Column*>(self)->resize(count); }});
  }

  template <class T>
  void add(Array3<T>& columns) {
    for (std::vector<T>* axis : {&columns.x, &columns.y, &columns.z}) add(*axis);
  }

  template <class T>
  void add(Array2<T>& columns) {
    for (std::vector<T>* axis : {&columns.x, &columns.y}) add(*axis);
  }

  void add(VoxelBodies& bodies);
  void add(TileBodies& bodies);

 private:
  friend struct internal::Access;

  std::vector<internal::BodyColumn> list_;
};

}  // namespace talus::mpi
