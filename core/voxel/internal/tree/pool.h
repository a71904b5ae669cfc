#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "talus/core/internal/assert.h"

namespace talus::internal {

/// Equal runs of `kLength` numbers in one flat array, which kernels gather from by index.
///
/// It grows with `realloc`, which remaps a large array where a vector would hold two copies.
template <class T, std::size_t kLength>
class Pool {
 public:
  /// The first `reserved` runs are zero, and are never handed out.
  explicit Pool(std::size_t reserved = 0) {
    for (std::size_t run = 0; run < reserved; ++run) take();
  }
  Pool(const Pool& other) : runs_(other.runs_), free_(other.free_) {
    reallocate(runs_);
    std::copy_n(other.data(), runs_ * kLength, values_.get());
  }
  Pool(Pool&&) noexcept = default;
  Pool& operator=(Pool&&) noexcept = default;

  /// Hands out a run, which holds zeros or old values. It may move the array.
  std::int32_t take() {
    if (!free_.empty()) {
      const std::int32_t run = free_.back();
      free_.pop_back();
      return run;
    }
    reserve(runs_ + 1);
    const auto run = static_cast<std::int32_t>(runs_++);
    std::fill_n((*this)[run], kLength, T{});
    return run;
  }

  /// Keeps the array from moving until it has more than `count` runs.
  void reserve(std::size_t count) {
    // Small pools double. The first edit of a large world should not double its memory.
    constexpr std::size_t kSmall = 16'384 / kRunBytes;
    if (count > capacity_) reallocate(count + std::max(count / 4, std::min(count, kSmall)));
  }

  void give_back(std::int32_t run) {
    TALUS_ASSERT(static_cast<std::size_t>(run) < runs_);
    free_.push_back(run);
  }
  void shrink() { reallocate(runs_); }

  T* operator[](std::int32_t run) {
    TALUS_ASSERT(static_cast<std::size_t>(run) < capacity_);
    return values_.get() + static_cast<std::size_t>(run) * kLength;
  }
  const T* data() const { return values_.get(); }

  std::size_t runs() const { return runs_; }
  std::size_t runs_in_use() const { return runs_ - free_.size(); }

  std::size_t memory_bytes() const {
    return capacity_ * kRunBytes + free_.capacity() * sizeof(std::int32_t);
  }

 private:
  static constexpr std::size_t kRunBytes = kLength * sizeof(T);

  struct Free {
    void operator()(T* values) const { std::free(values); }
  };

  void reallocate(std::size_t capacity) {
    if (capacity == 0) return;
    T* const old = values_.release();
    T* const moved = static_cast<T*>(std::realloc(old, capacity * kRunBytes));
    values_.reset(moved != nullptr ? moved : old);
    if (moved == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<T, Free> values_;
  std::size_t runs_ = 0;
  std::size_t capacity_ = 0;
  std::vector<std::int32_t> free_;
};

}  // namespace talus::internal
