#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "talus/core/tile/geometry.h"
#include "talus/io/internal/budget.h"

namespace talus::internal {

struct Rgba {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
  std::uint8_t alpha;

  bool opaque() const { return alpha >= 128; }

  /// Below half brightness, by the luma weights of Rec. 601.
  bool dark() const { return 299 * red + 587 * green + 114 * blue < 128 * 1000; }
};

/// Whether a picture's colours are converted to sRGB by the gamma that it declares.
enum class Colors : std::uint8_t { kAsShown, kAsStored };

/// The pixels of a PNG file of any colour type and depth.
class RgbaImage {
 public:
  static constexpr std::uint32_t kMaxEdge = 65'536;
  static constexpr std::size_t kMaxPixels = work_limit(28);

  /// Both throw `Error`, naming the file and the cause. `size_of` decodes no pixel.
  explicit RgbaImage(const std::filesystem::path& path, Colors colors = Colors::kAsShown);
  static Cell2 size_of(const std::filesystem::path& path);

  int width() const { return width_; }
  int height() const { return height_; }
  const Rgba& at(int x, int y) const { return pixels_[index(x, y)]; }
  std::span<const Rgba> pixels() const { return {pixels_.get(), index(0, height_)}; }

 private:
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_ = 0;
  int height_ = 0;
  std::unique_ptr<Rgba[]> pixels_;
};

}  // namespace talus::internal
