#include "talus/io/tile/internal/tiled_masks.h"

#include <algorithm>
#include <cmath>

#include "talus/io/internal/file.h"

namespace talus::internal {
namespace {

/// The top three bits of a gid flip it, and the fourth is for hexagonal maps.
constexpr std::uint32_t kGidNumber = 0x0FFFFFFF;

Flip flip_of(std::uint32_t gid) {
  const auto when = [&](std::uint32_t bit, Flip flip) {
    return (gid & bit) != 0 ? flip : Flip::kNone;
  };
  return when(0x80000000, Flip::kHorizontal) | when(0x40000000, Flip::kVertical) |
         when(0x20000000, Flip::kDiagonal);
}

/// The largest box of the proportions of `size` in the middle of `room`, to the nearest pixel.
CellBox2 centred_in(const Cell2& room, const Cell2& size) {
  const double scale = std::min(1.0 * room.x / size.x, 1.0 * room.y / size.y);
  const auto scaled = [&](int edge) {
    return std::max(static_cast<int>(std::lround(edge * scale)), 1);
  };
  const Cell2 corner = {(room.x - scaled(size.x)) / 2, (room.y - scaled(size.y)) / 2};
  return {corner, {corner.x + scaled(size.x), corner.y + scaled(size.y)}};
}

/// A bitmap of `size`, with `pixels` stretched over a `box` of it.
Bitmap stretched(const Bitmap& pixels, const Cell2& size, const CellBox2& box) {
  return Bitmap::of(size.x, size.y, [&](int x, int y) {
    return box.contains({x, y}) &&
           pixels.at((2 * (x - box.min.x) + 1) * pixels.width() / (2 * box.width()),
                     (2 * (y - box.min.y) + 1) * pixels.height() / (2 * box.height()));
  });
}

}  // namespace

const TiledMask* TiledMasks::of(std::uint32_t gid, Use use) {
  if ((gid & kGidNumber) == 0) return nullptr;
  const std::uint64_t key = static_cast<std::uint64_t>(use) << 32 | gid;
  auto found = entries_.find(key);
  if (found == entries_.end()) found = entries_.emplace(key, plan(gid, use)).first;
  return &found->second.mask;
}

void TiledMasks::draw() {
  for (auto& [key, entry] : entries_) {
    Bitmap pixels = natural_pixels(entry);
    if (entry.fitted != entry.natural) pixels = stretched(pixels, entry.fitted, entry.filled);
    entry.mask.pixels = pixels.flipped(entry.flip);
  }
  for (auto& [name, sheet] : sheets_) sheet.image.reset();
}

TiledMasks::Entry TiledMasks::plan(std::uint32_t gid, Use use) {
  const std::uint32_t number = gid & kGidNumber;
  const auto after =
      std::ranges::upper_bound(document_.tilesets, number, {}, &TiledTileset::first_gid);
  if (after == document_.tilesets.begin()) {
    throw Error("tile " + std::to_string(number) + " is in no tileset");
  }
  const TiledTileset& tileset = *(after - 1);
  const std::uint32_t id = number - tileset.first_gid;
  const auto described = tileset.tiles.find(id);
  static const TiledTile plain;
  const TiledTile& tile = described == tileset.tiles.end() ? plain : described->second;

  Entry entry = {{&tileset, tile.properties}, &tile, flip_of(gid)};
  if (std::optional<ByteAngle>& angle = entry.mask.properties.angle) {
    angle = Tile{.angle = *angle}.flipped(entry.flip).angle;
  }
  in_context("tile " + std::to_string(id) + " of '" + tileset.name + "'", [&] {
    measure(entry, use);
    if (opaque_pixels_ && !tileset.has_shapes) find_in_sheet(entry, id);
  });
  return entry;
}

void TiledMasks::measure(Entry& entry, Use use) {
  const TiledTileset& tileset = *entry.mask.tileset;
  const CellBox2& region = entry.tile->region;
  const Cell2 size = region.empty() ? tileset.tile_size : Cell2{region.width(), region.height()};
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kMaxTileEdge) {
    throw Error("its edges must be from 1 to " + std::to_string(kMaxTileEdge) + " pixels");
  }
  const Cell2 fitted = tileset.fits_grid && use == Use::kCell ? document_.tile_size : size;
  entry.natural = size;
  entry.fitted = fitted;
  entry.filled = tileset.keeps_aspect ? centred_in(fitted, size) : CellBox2{{}, fitted};
  entry.mask.size = has(entry.flip, Flip::kDiagonal) ? Cell2{fitted.y, fitted.x} : fitted;
  entry.mask.offset = {tileset.offset.x * entry.filled.width() / size.x,
                       tileset.offset.y * entry.filled.height() / size.y};

  mask_pixels_.spend(std::max({size.x * size.y, fitted.x * fitted.y, kTileSize * kTileSize}));
  for (const Outline& shape : entry.tile->shapes) {
    const CellBox2 box = intersect(shape.pixels(), {{}, size});
    crossings_.spend(shape.crossings(box));
    // A shape is filled many pixels at a time.
    mask_pixels_.spend(cell_count(box) / kTileSize);
  }
}

void TiledMasks::find_in_sheet(Entry& entry, std::uint32_t id) {
  const TiledTileset& tileset = *entry.mask.tileset;
  const TiledTile& tile = *entry.tile;
  const std::filesystem::path& path = tile.image.empty() ? tileset.image : tile.image;
  if (path.empty()) throw Error("it has no image to take opaque pixels from");
  Sheet& sheet = sheets_[path.native()];
  if (sheet.path.empty()) {
    sheet = {path, RgbaImage::size_of(path)};
    sheet_pixels_.spend(cell_count({{}, sheet.size}));
  }

  const Cell2& size = entry.natural;
  std::int64_t left = tile.region.min.x;
  std::int64_t top = tile.region.min.y;
  if (tile.image.empty()) {
    const Cell2 pitch = {size.x + tileset.spacing, size.y + tileset.spacing};
    const int fitting = (sheet.size.x - tileset.margin + tileset.spacing) / pitch.x;
    const std::int64_t columns = tileset.columns > 0 ? tileset.columns : std::max(fitting, 1);
    left = tileset.margin + id % columns * pitch.x;
    top = tileset.margin + id / columns * pitch.y;
  }
  if (left + size.x > sheet.size.x || top + size.y > sheet.size.y) {
    throw Error("it lies outside " + path.string());
  }
  entry.sheet = &sheet;
  entry.corner = {static_cast<int>(left), static_cast<int>(top)};
}

Bitmap TiledMasks::natural_pixels(const Entry& entry) {
  const TiledTileset& tileset = *entry.mask.tileset;
  const Cell2& size = entry.natural;
  if (Sheet* sheet = entry.sheet) {
    const RgbaImage& image = sheet->image ? *sheet->image : sheet->image.emplace(sheet->path);
    if (Cell2{image.width(), image.height()} != sheet->size) {
      throw_file_error(sheet->path, "the file changed while it was read");
    }
    return Bitmap::of(size.x, size.y, [&](int x, int y) {
      const Rgba& pixel = image.at(entry.corner.x + x, entry.corner.y + y);
      const auto color =
          static_cast<std::uint32_t>(pixel.red << 16 | pixel.green << 8 | pixel.blue);
      return pixel.opaque() && tileset.transparent_color != color;
    });
  }
  Bitmap pixels(size.x, size.y);
  for (const Outline& shape : entry.tile->shapes) shape.draw(pixels, {});
  for (int y = 0; y < size.y && !tileset.has_shapes; ++y) pixels.set_run(y, 0, size.x);
  return pixels;
}

}  // namespace talus::internal
