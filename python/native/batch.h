// Arrays of any layout, as the columns that the library's batches take.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "talus/core/function_ref.h"
#include "talus/core/geometry/columns.h"
#include "talus/core/internal/columns.h"

namespace talus::python {

namespace nb = nanobind;

class Block;

/// Rows of one or three values, in memory. Strides are in bytes.
struct Strided {
  std::byte* data = nullptr;
  nb::dlpack::dtype type;
  std::size_t count = 0;
  int width = 1;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t axis_stride = 0;
};

/// Named arrays, with a row for each item. An array of one row serves every item, and one of
/// several rows an item holds a list for each. Make and destroy it with the GIL.
class Batch {
 public:
  /// The dictionaries map names to arrays of one or two dimensions.
  Batch(std::size_t count, const nb::dict& read, const nb::dict& written);

  /// Calls `work` on blocks that fit a core's cache, on all the threads of the arena.
  void in_blocks(FunctionRef<void(Block&)> work) const;

  /// Calls `work` once, for all the items.
  void whole(FunctionRef<void(Block&)> work) const;

 private:
  friend class Block;

  struct Array {
    std::string name;
    nb::ndarray<nb::ro, nb::device::cpu> values;
    bool writable;
  };

  std::size_t count_;
  std::vector<Array> arrays_;
};

/// Some of a batch's items. A column that is contiguous, and of the right type, is the array's own
/// memory. Any other is gathered into scratch, and if it is not `const`, scattered back.
///
/// A missing array gives an empty column. One of the wrong type or shape throws `Error`.
class Block {
 public:
  std::size_t size() const { return range_.end - range_.begin; }

  /// Whether the array is missing, or has one row for all the items.
  bool is_uniform(std::string_view name) const;

  template <class T>
  std::span<T> column(std::string_view name, std::size_t axis = 0) {
    return axis_of<T>(open(name, use_of<T>(), size(), axis, 1), 0);
  }

  template <class T>
  Columns3<T> vectors(std::string_view name) {
    const Strided values = open(name, use_of<T>(), size(), 0, 3);
    return {axis_of<T>(values, 0), axis_of<T>(values, 1), axis_of<T>(values, 2)};
  }

  template <class T>
  Columns2<T> pairs(std::string_view name) {
    const Strided values = open(name, use_of<T>(), size(), 0, 2);
    return {axis_of<T>(values, 0), axis_of<T>(values, 1)};
  }

  /// The value of the block's first item, or zero.
  template <class T>
  T first(std::string_view name, std::size_t axis = 0) {
    const Strided values = open(name, use_of<const T>(), size() == 0 ? 0 : 1, axis, 1);
    return values.count == 0 ? T{} : axis_of<T>(values, 0)[0];
  }

 private:
  friend class Batch;

  struct Use {
    nb::dlpack::dtype type;
    bool writing;
  };

  struct Scratch {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t capacity = 0;
    Strided values;
    /// Where they go back to, if anywhere.
    Strided home;
  };

  template <class T>
  static Use use_of() {
    using Value = std::remove_const_t<T>;
    using Number = typename std::conditional_t<std::is_enum_v<Value>, std::underlying_type<Value>,
                                               std::type_identity<Value>>::type;
    return {nb::dtype<Number>(), !std::is_const_v<T>};
  }

  template <class T>
  static std::span<T> axis_of(const Strided& values, int axis) {
    return {reinterpret_cast<T*>(values.data + axis * values.axis_stride), values.count};
  }

  explicit Block(const Batch& batch) : batch_(batch) {}

  void run(internal::Range range, FunctionRef<void(Block&)> work);
  const Batch::Array* find(std::string_view name) const;

  /// `width` axes from `axis`, of the block's first `items`, with each axis contiguous.
  Strided open(std::string_view name, Use use, std::size_t items, std::size_t axis, int width);
  Strided gather(const Strided& values, Use use);

  const Batch& batch_;
  internal::Range range_;
  std::vector<Scratch> scratch_;
  std::size_t scratch_used_ = 0;
};

/// A new NumPy array of that shape, in C order, which takes over `values`.
template <class T>
nb::ndarray<nb::numpy, T> to_numpy(std::vector<T> values,
                                   std::initializer_list<std::size_t> shape) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return {owned.release()->data(), shape, owner};
}

}  // namespace talus::python
