#include "talus/io/tile/png_mask.h"

#include <algorithm>
#include <vector>

#include "talus/core/tile/internal/tile_table.h"
#include "talus/io/internal/file.h"
#include "talus/io/tile/internal/bitmap.h"
#include "talus/io/tile/internal/rgba_image.h"

namespace talus {
namespace {

using internal::Bitmap;

Bitmap solid_pixels(const internal::RgbaImage& image) {
  const auto where = [&](const auto& solid) {
    return Bitmap::of(image.width(), image.height(),
                      [&](int x, int y) { return solid(image.at(x, y)); });
  };
  const auto opaque = [](const internal::Rgba& pixel) { return pixel.opaque(); };
  const auto dark = [](const internal::Rgba& pixel) { return pixel.dark(); };
  return std::ranges::all_of(image.pixels(), opaque) ? where(dark) : where(opaque);
}

/// Refuses too many distinct tiles before any is made. Equal hashes can only lower the count.
void check_distinct_tiles(const Bitmap& solid) {
  const CellBox2 cells = internal::cells_over({{}, {solid.width(), solid.height()}});
  if (internal::cell_count(cells) <= TileMap::kMaxDistinctTiles) return;
  std::vector<std::size_t> hashes;
  for (int y = 0; y < solid.height(); y += kTileSize) {
    for (int x = 0; x < solid.width(); x += kTileSize) {
      const Tile tile = {solid.rows_from(x, y)};
      if (!tile.empty()) hashes.push_back(internal::TileHash()(tile));
    }
  }
  std::ranges::sort(hashes);
  internal::require_room_for_tiles(hashes.size() - std::ranges::unique(hashes).size());
}

}  // namespace

TileMap read_png_mask(const std::filesystem::path& path) {
  const Bitmap solid = solid_pixels(internal::RgbaImage(path));
  TileMap map;
  internal::in_context(path, [&] {
    check_distinct_tiles(solid);
    internal::stamp(map, solid, {}, {}, Layers::kAll);
  });
  return map;
}

}  // namespace talus
