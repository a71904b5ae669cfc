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

/// One axis of a tile of `natural` pixels, stretched over `length` from `start`.
struct Stretch {
  int natural;
  int start;
  int length;

  /// The first fitted pixel that shows natural pixel `edge`, or one after it.
  int fitted(int edge) const { return start + first_pixel_from(1.0 * edge * length / natural); }

  int source(int pixel) const {
    return static_cast<int>(std::floor((pixel - start + 0.5) * natural / length));
  }
};

std::pair<Stretch, Stretch> stretches(const Cell2& natural, const CellBox2& filled) {
  return {{natural.x, filled.min.x, filled.width()}, {natural.y, filled.min.y, filled.height()}};
}

/// A box in a tile, which is `size` once it is flipped.
CellBox2 flipped(CellBox2 box, Flip flip, const Cell2& size) {
  if (has(flip, Flip::kDiagonal)) box = {{box.min.y, box.min.x}, {box.max.y, box.max.x}};
  if (has(flip, Flip::kHorizontal))
    box = {{size.x - box.max.x, box.min.y}, {size.x - box.min.x, box.max.y}};
  if (has(flip, Flip::kVertical))
    box = {{box.min.x, size.y - box.max.y}, {box.max.x, size.y - box.min.y}};
  return box;
}

}  // namespace

const TiledMask* TiledMasks::of(std::uint32_t gid, Use use, std::uint32_t numbering) {
  if ((gid & kGidNumber) == 0) return nullptr;
  const std::uint64_t key =
      (std::uint64_t{numbering} << 1 | static_cast<std::uint64_t>(use)) << 32 | gid;
  auto found = entries_.find(key);
  if (found == entries_.end()) found = entries_.emplace(key, plan(gid, use, numbering)).first;
  return &found->second.mask;
}

void TiledMasks::draw() {
  for (auto& [key, entry] : entries_) {
    const auto [across, down] = stretches(entry.natural, entry.filled);
    for (std::size_t part = 0; part < entry.boxes.size(); ++part) {
      const auto& [natural, fitted] = entry.boxes[part];
      Bitmap pixels = natural_pixels(entry, part);
      if (entry.fitted != entry.natural) {
        pixels = Bitmap::of(fitted.width(), fitted.height(), [&](int x, int y) {
          return pixels.at(across.source(fitted.min.x + x) - natural.min.x,
                           down.source(fitted.min.y + y) - natural.min.y);
        });
      }
      entry.mask.parts[part].pixels = pixels.flipped(entry.flip);
    }
  }
  for (auto& [name, sheet] : sheets_) sheet.image.reset();
}

TiledMasks::Entry TiledMasks::plan(std::uint32_t gid, Use use, std::uint32_t numbering) {
  const std::uint32_t number = gid & kGidNumber;
  const std::vector<TiledTileset>& tilesets = document_.tilesets[numbering];
  const auto after = std::ranges::upper_bound(tilesets, number, {}, &TiledTileset::first_gid);
  if (after == tilesets.begin())
    throw Error("tile " + std::to_string(number) + " is in no tileset");
  const TiledTileset& tileset = *(after - 1);
  if (!tileset.fault.empty()) throw Error(tileset.fault);
  const std::uint32_t id = number - tileset.first_gid;
  const auto described = tileset.tiles.find(id);
  static const TiledTile plain;
  const TiledTile& tile = described == tileset.tiles.end() ? plain : described->second;

  Entry entry = {{&tileset}, &tile, flip_of(gid)};
  const std::string place = "tile " + std::to_string(id) + " of '" + tileset.name + "'";
  document_.warnings.add(tile.warnings, place);
  in_context(place, [&] {
    if (!tile.fault.empty()) throw Error(tile.fault);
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

  mask_pixels_.spend(std::uint64_t{kTileSize} * kTileSize);
  if (!tileset.has_shapes) add_part(entry, {{}, size}, entry.tile->properties);
  for (const TiledShapes& shapes : entry.tile->shapes) {
    CellBox2 all;
    for (const Outline& outline : shapes.outlines) {
      const CellBox2 box = outline.pixels();
      crossings_.spend(outline.crossings(box));
      // A shape is filled many pixels at a time.
      mask_pixels_.spend(cell_count(box) / kTileSize);
      all = join(all, box);
    }
    add_part(entry, all, shapes.properties.within(entry.tile->properties));
  }
}

void TiledMasks::add_part(Entry& entry, const CellBox2& natural, TiledProperties properties) {
  const auto [across, down] = stretches(entry.natural, entry.filled);
  const CellBox2 fitted = {{across.fitted(natural.min.x), down.fitted(natural.min.y)},
                           {across.fitted(natural.max.x), down.fitted(natural.max.y)}};
  // The first tile's worth has been counted.
  constexpr std::uint64_t kCounted = std::uint64_t{kTileSize} * kTileSize;
  const std::uint64_t pixels = std::max({cell_count(natural), cell_count(fitted), kCounted});
  mask_pixels_.spend(entry.boxes.empty() ? pixels - kCounted : pixels);
  if (properties.angle)
    properties.angle = Tile{.angle = *properties.angle}.flipped(entry.flip).angle;
  entry.boxes.emplace_back(natural, fitted);
  entry.mask.parts.push_back({properties, flipped(fitted, entry.flip, entry.mask.size)});
}

void TiledMasks::find_in_sheet(Entry& entry, std::uint32_t id) {
  const TiledTileset& tileset = *entry.mask.tileset;
  const TiledTile& tile = *entry.tile;
  const std::filesystem::path& path = tile.image.empty() ? tileset.image : tile.image;
  if (path.empty()) throw Error("it has no image to take opaque pixels from");
  Sheet& sheet = sheets_[path.string()];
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

Bitmap TiledMasks::natural_pixels(const Entry& entry, std::size_t part) {
  const TiledTileset& tileset = *entry.mask.tileset;
  const Cell2& size = entry.natural;
  if (Sheet* sheet = entry.sheet) {
    const RgbaImage& image =
        sheet->image ? *sheet->image : sheet->image.emplace(sheet->path, Colors::kAsStored);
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
  const CellBox2& box = entry.boxes[part].first;
  Bitmap pixels(box.width(), box.height());
  for (int y = 0; y < size.y && !tileset.has_shapes; ++y) pixels.set_run(y, 0, size.x);
  if (!tileset.has_shapes) return pixels;
  for (const Outline& outline : entry.tile->shapes[part].outlines) outline.draw(pixels, box.min);
  return pixels;
}

}  // namespace talus::internal
