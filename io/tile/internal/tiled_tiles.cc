#include "talus/io/tile/internal/tiled_tiles.h"

#include <algorithm>
#include <string>

namespace talus::internal {
namespace {

/// The top three bits of a gid flip it, and the fourth is for hexagonal maps.
constexpr std::uint32_t kGidNumber = 0x0FFFFFFF;

/// Added up over the distinct tiles in use. Each counts as at least a 16-pixel square.
constexpr std::int64_t kMaxMaskPixels = 1 << 28;

Flip flip_of(std::uint32_t gid) {
  const auto when = [&](std::uint32_t bit, Flip flip) {
    return (gid & bit) != 0 ? flip : Flip::kNone;
  };
  return when(0x80000000, Flip::kHorizontal) | when(0x40000000, Flip::kVertical) |
         when(0x20000000, Flip::kDiagonal);
}

}  // namespace

const TiledMask* TiledMasks::of(std::uint32_t gid) {
  if ((gid & kGidNumber) == 0) return nullptr;
  auto found = masks_.find(gid);
  if (found == masks_.end()) found = masks_.emplace(gid, make(gid)).first;
  return &found->second;
}

TiledMask TiledMasks::make(std::uint32_t gid) {
  const std::uint32_t number = gid & kGidNumber;
  const auto after =
      std::ranges::upper_bound(document_->tilesets, number, {}, &TiledTileset::first_gid);
  if (after == document_->tilesets.begin()) {
    throw Error("tile " + std::to_string(number) + " is in no tileset");
  }
  const TiledTileset& tileset = *(after - 1);
  const std::uint32_t id = number - tileset.first_gid;
  const auto described = tileset.tiles.find(id);
  const TiledTile plain;
  const TiledTile& tile = described == tileset.tiles.end() ? plain : described->second;

  const Bitmap pixels = in_context("tile " + std::to_string(id) + " of '" + tileset.name + "'",
                                   [&] { return unflipped(tileset, id, tile); });
  TiledMask mask = {pixels.flipped(flip_of(gid)), tile.properties, &tileset};
  if (std::optional<ByteAngle>& angle = mask.properties.angle) {
    angle = Tile{.angle = *angle}.flipped(flip_of(gid)).angle;
  }
  return mask;
}

Bitmap TiledMasks::unflipped(const TiledTileset& tileset, std::uint32_t id, const TiledTile& tile) {
  const Cell2 size =
      tile.region.empty() ? tileset.tile_size : Cell2{tile.region.width(), tile.region.height()};
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kMaxTileEdge) {
    throw Error("its edges must be from 1 to " + std::to_string(kMaxTileEdge) + " pixels");
  }
  const Cell2 drawn = tileset.fits_grid ? document_->tile_size : size;
  pixels_made_ += std::max({size.x * size.y, drawn.x * drawn.y, kTileSize * kTileSize});
  if (pixels_made_ > kMaxMaskPixels) {
    throw Error("the tiles in use have more than " + std::to_string(kMaxMaskPixels) + " pixels");
  }

  Bitmap pixels(size.x, size.y);
  if (tileset.has_shapes) {
    for (const Outline& shape : tile.shapes) shape.draw(pixels, {});
  } else if (opaque_pixels_) {
    pixels = opaque_part(tileset, id, tile, size);
  } else {
    for (int y = 0; y < size.y; ++y) pixels.set_run(y, 0, size.x);
  }
  if (drawn == size) return pixels;
  return Bitmap::of(drawn.x, drawn.y, [&](int x, int y) {
    return pixels.at((2 * x + 1) * size.x / (2 * drawn.x), (2 * y + 1) * size.y / (2 * drawn.y));
  });
}

Bitmap TiledMasks::opaque_part(const TiledTileset& tileset, std::uint32_t id, const TiledTile& tile,
                               const Cell2& size) {
  const std::filesystem::path& path = tile.image.empty() ? tileset.image : tile.image;
  if (path.empty()) throw Error("it has no image to take opaque pixels from");
  const RgbaImage& image = images_.try_emplace(path, path).first->second;

  std::int64_t left = tile.region.min.x;
  std::int64_t top = tile.region.min.y;
  if (tile.image.empty()) {
    const Cell2 pitch = {size.x + tileset.spacing, size.y + tileset.spacing};
    const int fitting = (image.width() - tileset.margin + tileset.spacing) / pitch.x;
    const std::int64_t columns = tileset.columns > 0 ? tileset.columns : std::max(fitting, 1);
    left = tileset.margin + id % columns * pitch.x;
    top = tileset.margin + id / columns * pitch.y;
  }
  if (left + size.x > image.width() || top + size.y > image.height()) {
    throw Error("it lies outside " + path.string());
  }
  return Bitmap::of(size.x, size.y, [&](int x, int y) {
    const Rgba& pixel = image.at(static_cast<int>(left) + x, static_cast<int>(top) + y);
    const auto color = static_cast<std::uint32_t>(pixel.red << 16 | pixel.green << 8 | pixel.blue);
    return pixel.opaque() && tileset.transparent_color != color;
  });
}

}  // namespace talus::internal
