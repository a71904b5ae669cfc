#include "talus/io/tile/png_mask.h"

#include <algorithm>

#include "talus/io/internal/file.h"
#include "talus/io/tile/internal/bitmap.h"
#include "talus/io/tile/internal/rgba_image.h"

namespace talus {

TileMap read_png_mask(const std::filesystem::path& path) {
  const internal::RgbaImage image(path);
  const bool by_alpha = !std::ranges::all_of(image.pixels(), &internal::Rgba::opaque);
  const auto solid = internal::Bitmap::of(image.width(), image.height(), [&](int x, int y) {
    return by_alpha ? image.at(x, y).opaque() : image.at(x, y).dark();
  });
  TileMap map;
  internal::in_context(path, [&] { internal::stamp(map, solid, {}, {}, Layers::kAll); });
  return map;
}

}  // namespace talus
