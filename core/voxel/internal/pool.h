#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace talus::internal {

/// Equal runs of `kLength` values in one flat array, which kernels gather from by index.
template <class T, std::size_t kLength>
class Pool {
 public:
  /// The first `reserved` runs are zero, and are never handed out.
  explicit Pool(std::size_t reserved = 0) : values_(reserved * kLength) {}

  /// A run with stale contents. It may move the array.
  std::int32_t take() {
    if (!free_.empty()) {
      const std::int32_t run = free_.back();
      free_.pop_back();
      return run;
    }
    reserve(runs() + 1);
    values_.resize(values_.size() + kLength);
    return static_cast<std::int32_t>(runs() - 1);
  }

  /// Keeps the array from moving until it has more than `count` runs.
  void reserve(std::size_t count) {
    // Small pools double. The first edit of a large world should not double its memory.
    const std::size_t size = count * kLength;
    if (size > values_.capacity())
      values_.reserve(size + std::max(size / 4, std::min(size, kSmall)));
  }

  void give_back(std::int32_t run) { free_.push_back(run); }
  /// Gives back spare capacity, if there is enough to be worth a copy.
  void shrink() {
    if (values_.capacity() - values_.size() > 2 * kSmall) values_.shrink_to_fit();
  }

  T* operator[](std::int32_t run) {
    return values_.data() + static_cast<std::size_t>(run) * kLength;
  }
  const T* data() const { return values_.data(); }

  std::size_t runs() const { return values_.size() / kLength; }
  std::size_t runs_in_use() const { return runs() - free_.size(); }

  std::size_t memory_bytes() const {
    return values_.capacity() * sizeof(T) + free_.capacity() * sizeof(std::int32_t);
  }

 private:
  static constexpr std::size_t kSmall = 16'384 / sizeof(T);
  std::vector<T> values_;
  std::vector<std::int32_t> free_;
};

}  // namespace talus::internal
