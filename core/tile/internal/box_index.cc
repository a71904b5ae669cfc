#include "talus/core/tile/internal/box_index.h"

#include <algorithm>
#include <bit>

namespace talus::internal {
namespace {

using View = BoxIndexView;

/// The cells that an item covers on one axis, both ends included.
struct Cover {
  int scale = 0;
  int first = 0;
  int last = 0;
};

Cover cover_of(float low, float high) {
  constexpr int kMostCells = 8;
  for (int scale = 0;; ++scale) {
    const int first = View::pixel_of(low - View::kPadding) >> View::shift_of(scale);
    const int last = View::pixel_of(high + View::kPadding) >> View::shift_of(scale);
    if (last - first < kMostCells) return {scale, first, last};
  }
}

}  // namespace

void BoxIndex::add(const Area<PlainLanes>& box) {
  boxes_.push_back(box);
  if (!buckets_.empty()) file(boxes_.size() - 1);
  if (entries_.size() <= buckets_.size()) return;
  // Each entry is two numbers, so at most half of the buckets are in use.
  buckets_.assign(std::bit_ceil(std::max<std::size_t>(entries_.size(), 1024)), 0);
  entries_.resize(2);
  for (std::size_t item = 0; item < boxes_.size(); ++item) file(item);
}

void BoxIndex::file(std::size_t item) {
  const Area<PlainLanes>& box = boxes_[item];
  const Cover across = cover_of(box.min_x, box.max_x);
  const Cover down = cover_of(box.min_y, box.max_y);
  const int grid = across.scale + View::kScales * down.scale;
  grids_ |= 1U << grid;
  const View hash = view();
  for (int y = down.first; y <= down.last; ++y) {
    for (int x = across.first; x <= across.last; ++x) {
      std::int32_t& first = buckets_[hash.bucket_of(x, y, grid)];
      entries_.insert(entries_.end(), {static_cast<std::int32_t>(item), first});
      first = static_cast<std::int32_t>(entries_.size() / 2 - 1);
    }
  }
}

void BoxIndex::clear() {
  boxes_.clear();
  std::ranges::fill(buckets_, 0);
  entries_.resize(2);
  grids_ = 0;
}

View BoxIndex::view() const {
  return {buckets_.data(), entries_.data(), 32 - std::countr_zero(buckets_.size()), grids_,
          static_cast<int>(boxes_.size())};
}

std::size_t BoxIndex::memory_bytes() const {
  return boxes_.capacity() * sizeof(Area<PlainLanes>) +
         (buckets_.capacity() + entries_.capacity()) * sizeof(std::int32_t);
}

}  // namespace talus::internal
