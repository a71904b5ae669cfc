// Masks of any size, and how they are cut into tiles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/tile/map.h"

namespace talus::internal {

class Bitmap {
 public:
  Bitmap(int width, int height)
      : width_(width), height_(height), stride_((width + 15) / 16), words_(word_index(0, height)) {}

  /// Sets the pixels for which `solid(x, y)` is true.
  template <class Solid>
  static Bitmap of(int width, int height, const Solid& solid) {
    Bitmap bitmap(width, height);
    for (int y = 0; y < height; ++y) {
      for (int left = 0; left < width; left += 16) {
        unsigned word = 0;
        for (int x = std::min(left + 16, width) - 1; x >= left; --x) word += word + solid(x, y);
        bitmap.words_[bitmap.word_index(left / 16, y)] = static_cast<std::uint16_t>(word);
      }
    }
    return bitmap;
  }

  int width() const { return width_; }
  int height() const { return height_; }

  /// Sets the pixels of row `y` from `begin` up to `end`, which are within the width.
  void set_run(int y, int begin, int end);

  /// Sixteen pixels rightward from (x, y). Those outside are clear, here and in `at`.
  std::uint16_t run_from(int x, int y) const;
  bool at(int x, int y) const { return (run_from(x, y) & 1) != 0; }

  /// The tile's worth of pixels whose top left is (x, y).
  TileRows rows_from(int x, int y) const;

  Bitmap flipped(Flip flip) const;

 private:
  std::size_t word_index(int word, int y) const {
    return static_cast<std::size_t>(y) * stride_ + word;
  }

  int width_;
  int height_;
  int stride_;
  std::vector<std::uint16_t> words_;
};

/// Its cells or pixels.
inline std::uint64_t cell_count(const CellBox2& box) {
  return box.empty() ? 0 : static_cast<std::uint64_t>(box.width()) * box.height();
}

/// The cells that a box of pixels touches.
inline CellBox2 cells_over(const CellBox2& pixels) {
  return {{pixels.min.x >> 4, pixels.min.y >> 4},
          {(pixels.max.x + 15) >> 4, (pixels.max.y + 15) >> 4}};
}

/// Adds a bitmap to a map, with its top left at pixel `corner`. A pixel that is taken keeps the
/// first of full, top only and left-right-bottom. Of equal solidities, it gets the new material.
void stamp(TileMap& map, const Bitmap& bitmap, const Cell2& corner, const TileOptions& options,
           Layers layers);

}  // namespace talus::internal
