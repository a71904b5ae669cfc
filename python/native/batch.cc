#include "talus/python/native/batch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <nanobind/stl/string.h>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::python {
namespace {

/// The rays of a block take 144 KB of scratch, which stays in a core's second cache.
constexpr std::size_t kBlockSize = 4096;

/// How far ahead a gather fetches its rows.
constexpr std::ptrdiff_t kRowsAhead = 128;

template <class To, class From, int kWidth>
[[gnu::noinline]] void copy_rows(Strided to, Strided from) {
  for (std::size_t row = 0; row < to.count; ++row) {
    __builtin_prefetch(from.data + kRowsAhead * from.row_stride);
#pragma GCC unroll 3
    for (int axis = 0; axis < kWidth; ++axis) {
      From value;
      std::memcpy(&value, from.data + axis * from.axis_stride, sizeof(From));
      const auto converted = static_cast<To>(value);
      std::memcpy(to.data + axis * to.axis_stride, &converted, sizeof(To));
    }
    from.data += from.row_stride;
    to.data += to.row_stride;
  }
}

template <class To, class From = To>
void copy_as(const Strided& to, const Strided& from) {
  constexpr std::array kByWidth = {copy_rows<To, From, 1>, copy_rows<To, From, 2>,
                                   copy_rows<To, From, 3>};
  kByWidth.at(to.width - 1)(to, from);
}

/// The two have one type, or are float and double.
void copy(const Strided& to, const Strided& from) {
  const internal::DefaultFloatMode float_mode;
  if (to.type != from.type) {
    to.type.bits == 32 ? copy_as<float, double>(to, from) : copy_as<double, float>(to, from);
  } else if (to.type.bits == 8) {
    copy_as<std::uint8_t>(to, from);
  } else {
    to.type.bits == 32 ? copy_as<std::uint32_t>(to, from) : copy_as<std::uint64_t>(to, from);
  }
}

bool is_real(nb::dlpack::dtype type) {
  return type == nb::dtype<float>() || type == nb::dtype<double>();
}

}  // namespace

Batch::Batch(std::size_t count, const nb::dict& read, const nb::dict& written) : count_(count) {
  using Readable = decltype(Array::values);
  const auto add = [&](nb::handle key, nb::handle array, bool writable) {
    const auto name = nb::cast<std::string>(key);
    Readable values;
    nb::ndarray<nb::device::cpu> changeable;
    if (writable ? nb::try_cast(array, changeable, false) : nb::try_cast(array, values, false)) {
      if (writable) values = Readable(changeable);
    }
    if (!values.is_valid() || values.ndim() < 1 || values.ndim() > 2) {
      throw Error(name + " must be a " + (writable ? "writable " : "") + "array of rows");
    }
    arrays_.push_back({name, values, writable});
  };
  for (const auto [name, array] : read) add(name, array, false);
  for (const auto [name, array] : written) add(name, array, true);
}

void Batch::in_blocks(FunctionRef<void(Block&)> work) const {
  if (count_ <= kBlockSize) return whole(work);
  internal::for_each_range(count_, kBlockSize, [&](internal::Range range) {
    Block block(*this);
    for (std::size_t begin = range.begin; begin < range.end; begin += kBlockSize) {
      block.run({begin, std::min(begin + kBlockSize, range.end)}, work);
    }
  });
}

void Batch::whole(FunctionRef<void(Block&)> work) const { Block(*this).run({0, count_}, work); }

void Block::run(internal::Range range, FunctionRef<void(Block&)> work) {
  range_ = range;
  scratch_used_ = 0;
  work(*this);
  for (const Scratch& scratch : std::span(scratch_).first(scratch_used_)) {
    if (scratch.home.count > 0) copy(scratch.home, scratch.values);
  }
}

const Batch::Array* Block::find(std::string_view name) const {
  const auto found = std::ranges::find(batch_.arrays_, name, &Batch::Array::name);
  return found == batch_.arrays_.end() ? nullptr : &*found;
}

bool Block::is_uniform(std::string_view name) const {
  const Batch::Array* array = find(name);
  return array == nullptr || array->values.shape(0) == 1;
}

Strided Block::open(std::string_view name, Use use, std::size_t items, std::size_t axis,
                    int width) {
  const Batch::Array* array = find(name);
  if (array == nullptr || items == 0) return {};
  const auto& values = array->values;
  const std::size_t rows = values.shape(0);
  const std::size_t axes = values.ndim() == 2 ? values.shape(1) : 1;
  const bool repeated = rows == 1 && !use.writing;
  const bool converts = !use.writing && is_real(use.type) && is_real(values.dtype());
  const bool fits = use.writing ? array->writable && rows > 0 && rows % batch_.count_ == 0
                                : repeated || rows == batch_.count_;
  if ((values.dtype() != use.type && !converts) || axis + width > axes || !fits) {
    throw Error(array->name + " has the wrong type or shape for its batch");
  }
  const std::size_t rows_an_item = repeated ? 1 : rows / batch_.count_;
  const auto size = static_cast<std::ptrdiff_t>(values.itemsize());
  Strided found = {.data = static_cast<std::byte*>(const_cast<void*>(values.data())),
                   .type = values.dtype(),
                   .count = items * rows_an_item,
                   .width = width,
                   .row_stride = repeated ? 0 : values.stride(0) * size,
                   .axis_stride = axes > 1 ? values.stride(1) * size : 0};
  found.data += static_cast<std::ptrdiff_t>(range_.begin * rows_an_item) * found.row_stride +
                static_cast<std::ptrdiff_t>(axis) * found.axis_stride;
  const bool aligned = reinterpret_cast<std::uintptr_t>(found.data) % size == 0;
  return found.type == use.type && found.row_stride == size && aligned ? found : gather(found, use);
}

Strided Block::gather(const Strided& values, Use use) {
  if (scratch_used_ == scratch_.size()) scratch_.emplace_back();
  Scratch& scratch = scratch_[scratch_used_++];
  const std::size_t size = use.type.bits / 8;
  // The padding keeps the three axes out of each other's cache sets.
  const std::size_t axis_bytes = values.count * size + 192;
  if (scratch.capacity < axis_bytes * values.width) {
    scratch.bytes = std::make_unique_for_overwrite<std::byte[]>(axis_bytes * values.width);
    scratch.capacity = axis_bytes * values.width;
  }
  scratch.values = {.data = scratch.bytes.get(),
                    .type = use.type,
                    .count = values.count,
                    .width = values.width,
                    .row_stride = static_cast<std::ptrdiff_t>(size),
                    .axis_stride = static_cast<std::ptrdiff_t>(axis_bytes)};
  scratch.home = use.writing ? values : Strided{};
  copy(scratch.values, values);
  return scratch.values;
}

}  // namespace talus::python
