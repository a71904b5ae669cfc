#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <png.h>

#include "talus/core/error.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/files.h"
#include "talus/tests/support/tile_levels.h"

namespace talus::test {

/// Writes a temporary PNG whose pixels `color(x, y)` gives as 0xAABBGGRR, and returns its path.
inline std::string make_png(const std::string& name, int width, int height,
                            const std::function<std::uint32_t(int, int)>& color) {
  std::vector<std::uint32_t> pixels;
  pixels.reserve(static_cast<std::size_t>(width) * height);
  for (int i = 0; i < width * height; ++i) pixels.push_back(color(i % width, i / width));
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(width),
                   .height = static_cast<png_uint_32>(height),
                   .format = PNG_FORMAT_RGBA};
  std::string path = make_file(name, "");
  EXPECT_TRUE(png_image_write_to_file(&png, path.c_str(), 0, pixels.data(), 0, nullptr));
  return path;
}

/// Expects the map's fully solid pixels to be just those in `box` for which `solid(x, y)` is true.
inline void expect_pixels(const TileMap& map, const CellBox2& box,
                          const std::function<bool(int, int)>& solid) {
  std::uint64_t count = 0;
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int x = box.min.x; x < box.max.x; ++x) {
      ASSERT_EQ(tile_over(map, {x, y}, Sees::kFull).has_value(), solid(x, y)) << x << ", " << y;
      count += solid(x, y) ? 1 : 0;
    }
  }
  EXPECT_EQ(map.solid_count(), count);
}

}  // namespace talus::test
