// Finding the switch lines or platforms near a body: a hashed grid of their boxes.
//
// Each axis has cells of 64, 512, 4,096 or 32,768 pixels. An item goes to the finest grid in which
// it covers few cells, so none takes much memory, and nearly all are in the finest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/tile/geometry.h"

namespace talus::internal {

/// A box of pixel positions, with its edges.
template <class L>
struct Area {
  L::Float min_x;
  L::Float min_y;
  L::Float max_x;
  L::Float max_y;
};

struct BoxIndexView {
  /// Items are filed this much larger on each side, so that a small area is asked as a point.
  static constexpr float kPadding = 16;
  /// Whatever is further out than this is filed at the edge.
  static constexpr float kReach = 131'000;
  static constexpr int kScales = 4;

  /// Each bucket's first entry, or 0. An entry is an item's number, and the next entry.
  const std::int32_t* buckets = nullptr;
  const std::int32_t* entries = nullptr;
  int bucket_shift = 0;
  /// Bit `x scale + kScales * y scale` is set for each grid in use.
  std::uint32_t grids = 0;
  int count = 0;

  TALUS_INLINE static constexpr int shift_of(int scale) { return 6 + 3 * scale; }

  template <class Float>
  TALUS_INLINE static auto pixel_of(Float position) {
    return floor_to_int(max(Float(-kReach), min(position, Float(kReach))));
  }

  /// Fibonacci hashing.
  template <class Int>
  TALUS_INLINE Int bucket_of(Int x, Int y, int grid) const {
    return to_int(to_bits(x + (y << 13) + (grid << 26)) * 0x9E3779B1U >> bucket_shift);
  }

  /// Calls `visit(item, where)` for every item that touches `area`, some more than once, and for a
  /// few others. `item` is lanes or one number, and is in range even outside `where`.
  template <class L, class Visit>
  TALUS_INLINE void visit_near(const Area<L>& area, const Visit& visit) const {
    using Int = L::Int;
    using Mask = L::Mask;
    // Up to this many are tested sooner than a bucket is found.
    constexpr int kFew = 4;
    if (count > kFew) {
      const Int left = pixel_of(min(area.min_x + kPadding, area.max_x));
      const Int top = pixel_of(min(area.min_y + kPadding, area.max_y));
      const Int right = max(left, pixel_of(area.max_x - kPadding));
      const Int bottom = max(top, pixel_of(area.max_y - kPadding));
      const Int cells =
          (((right - left) >> shift_of(0)) + 1) * (((bottom - top) >> shift_of(0)) + 1);
      if (!any(cells > count)) {
        for (std::uint32_t rest = grids; rest != 0; rest &= rest - 1) {
          const int grid = lowest_bit(rest);
          const int x_shift = shift_of(grid % kScales);
          const int y_shift = shift_of(grid / kScales);
          for (Int y = top >> y_shift; any(y <= bottom >> y_shift); y = y + 1) {
            for (Int x = left >> x_shift; any(x <= right >> x_shift); x = x + 1) {
              Int entry = gather(buckets, bucket_of(x, y, grid));
              for (; any(entry != 0); entry = gather(entries + 1, entry << 1)) {
                visit(gather(entries, entry << 1), entry != 0);
              }
            }
          }
        }
        return;
      }
    }
    for (int item = 0; item < count; ++item) visit(item, Mask(true));
  }
};

/// Items are numbered from 0, in the order that they are added.
class BoxIndex {
 public:
  void add(const Area<PlainLanes>& box);

  /// Keeps its memory.
  void clear();

  BoxIndexView view() const;
  std::size_t memory_bytes() const;

 private:
  void file(std::size_t item);

  std::vector<Area<PlainLanes>> boxes_;
  std::vector<std::int32_t> buckets_;
  /// Entry 0 ends every chain.
  std::vector<std::int32_t> entries_ = {0, 0};
  std::uint32_t grids_ = 0;
};

}  // namespace talus::internal
