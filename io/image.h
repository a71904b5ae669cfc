#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace talus {

/// An sRGB colour, with channels from 0 to 255.
struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  friend constexpr bool operator==(const Color&, const Color&) = default;
};

/// A colour for each material.
using Palette = std::array<Color, 256>;

/// In pixels.
inline constexpr int kMaxImageEdge = 16384;

/// A picture in memory. Threads may share one, if no pixel that one writes is used by another.
class Image {
 public:
  /// Throws `Error` unless both edges are from 1 to `kMaxImageEdge` pixels.
  Image(int width, int height, const Color& background = {});

  /// In pixels.
  int width() const { return width_; }
  int height() const { return height_; }

  /// (0, 0) is the top left. The pixel must be inside the image.
  Color& at(int x, int y) { return pixels_[index(x, y)]; }
  const Color& at(int x, int y) const { return pixels_[index(x, y)]; }

  friend bool operator==(const Image&, const Image&) = default;

 private:
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_;
  int height_;
  std::vector<Color> pixels_;
};

/// Creates or overwrites a PNG file, of 8-bit RGB. Throws `Error`, naming the file and the cause,
/// if it cannot be written. Any number of threads may write different files at once.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace talus
