#include "talus/io/tile/tiled.h"

#include <cmath>
#include <functional>
#include <string>

#include "talus/core/internal/float_mode.h"
#include "talus/io/tile/internal/tiled_document.h"
#include "talus/io/tile/internal/tiled_tiles.h"

namespace talus {
namespace internal {
namespace {

/// Tile objects are resampled pixel by pixel, which is this many times the work of cutting a mask.
constexpr int kResamplingCost = 16;

/// One thing to add to the map: where it goes, and how to make its pixels.
struct Piece {
  CellBox2 pixels;
  TiledProperties properties;
  /// Exactly one of these is set.
  const Bitmap* mask = nullptr;
  std::function<Bitmap()> draw;
  int cost = 1;
};

using Visit = FunctionRef<void(const Piece&)>;

// A tile sits on its cell's bottom left corner, however large it is.
void visit_cells(const TiledDocument& document, const TiledLayer& layer, TiledMasks& masks,
                 Visit visit) {
  for (const TiledChunk& chunk : layer.chunks) {
    const std::uint32_t* gid = chunk.gids.data();
    for (int y = chunk.box.min.y; y < chunk.box.max.y; ++y) {
      for (int x = chunk.box.min.x; x < chunk.box.max.x; ++x) {
        const TiledMask* mask = masks.of(*gid++);
        if (mask == nullptr) continue;
        const Vertex& nudge = mask->tileset->offset;
        const int left = first_pixel_from(layer.offset.x + nudge.x + x * document.tile_size.x);
        const int bottom =
            first_pixel_from(layer.offset.y + nudge.y + (y + 1) * document.tile_size.y);
        visit({{{left, bottom - mask->pixels.height()}, {left + mask->pixels.width(), bottom}},
               mask->properties,
               &mask->pixels});
      }
    }
  }
}

void visit_tile_object(const TiledObject& object, const TiledMask& mask, Visit visit) {
  const Vertex natural = {1.0 * mask.pixels.width(), 1.0 * mask.pixels.height()};
  const Vertex size = object.size.x >= 1 && object.size.y >= 1 ? object.size : natural;
  const Vertex scale = {size.x / natural.x, size.y / natural.y};
  const TiledTileset& tileset = *mask.tileset;
  const Vertex low = {tileset.offset.x * scale.x - tileset.anchor.x * size.x,
                      tileset.offset.y * scale.y - tileset.anchor.y * size.y};
  const Vertex high = {low.x + size.x, low.y + size.y};
  Outline frame = {{low, {high.x, low.y}, high, {low.x, high.y}}};
  for (Vertex& corner : frame.corners) corner = object.placement.to_world(corner);
  const CellBox2 box = frame.pixels();

  TiledProperties properties = mask.properties;
  // The tile's own angle is wrong once the object is turned or stretched.
  const bool turned =
      frame.corners[0].y != frame.corners[1].y || frame.corners[0].x > frame.corners[1].x;
  if (turned || scale.x != scale.y) properties.angle.reset();
  const auto draw = [&] {
    return Bitmap::of(box.width(), box.height(), [&](int x, int y) {
      const Vertex at = object.placement.to_local({box.min.x + x + 0.5, box.min.y + y + 0.5});
      return mask.pixels.at(static_cast<int>(std::floor((at.x - low.x) / scale.x)),
                            static_cast<int>(std::floor((at.y - low.y) / scale.y)));
    });
  };
  visit({box, object.properties.within(properties), nullptr, draw, kResamplingCost});
}

void visit_shape(const TiledObject& object, Visit visit) {
  const CellBox2 box = object.outline.pixels();
  const auto draw = [&] {
    Bitmap pixels(box.width(), box.height());
    object.outline.draw(pixels, box.min);
    return pixels;
  };
  visit({box, object.properties, nullptr, draw});
}

void visit_layer(const TiledDocument& document, const TiledLayer& layer, TiledMasks& masks,
                 Visit visit) {
  in_context("layer '" + layer.name + "'", [&] {
    visit_cells(document, layer, masks, visit);
    for (const TiledObject& object : layer.objects) {
      const TiledMask* mask = masks.of(object.gid);
      mask != nullptr ? visit_tile_object(object, *mask, visit) : visit_shape(object, visit);
    }
  });
}

/// Refuses a map that is too large before any of it is built.
void check_extent(const TiledDocument& document, TiledMasks& masks) {
  std::int64_t covered = 0;
  for (const TiledLayer& layer : document.layers) {
    visit_layer(document, layer, masks, [&](const Piece& piece) {
      if (piece.pixels.empty()) return;
      const CellBox2 cells = cells_over(piece.pixels);
      if (intersect(cells, kTileWorld) != cells) {
        throw Error("it reaches more than " + std::to_string(kMaxTileCoordinate * kTileSize) +
                    " pixels from the origin");
      }
      covered += std::int64_t{cells.width()} * cells.height() * piece.cost;
      if (covered > kMaxTiledCells) {
        throw Error("the colliding layers cover more than " + std::to_string(kMaxTiledCells) +
                    " 16-pixel cells");
      }
    });
  }
}

[[gnu::noinline]] TileMap build_map(const TiledDocument& document, const TiledOptions& options) {
  TiledMasks masks(document, options.opaque_pixels);
  check_extent(document, masks);
  TileMap map;
  for (const TiledLayer& layer : document.layers) {
    visit_layer(document, layer, masks, [&](const Piece& piece) {
      if (piece.pixels.empty()) return;
      const TiledProperties properties = piece.properties.within(layer.properties);
      const TileOptions tile = {properties.angle, properties.solidity.value_or(Solidity::kFull),
                                properties.material.value_or(TileOptions().material)};
      const auto add = [&](const Bitmap& pixels) {
        stamp(map, pixels, piece.pixels.min, tile, properties.layers.value_or(Layers::kBoth));
      };
      piece.mask != nullptr ? add(*piece.mask) : add(piece.draw());
    });
  }
  for (const SwitchLine& line : document.switch_lines) map.add_switch_line(line);
  return map;
}

}  // namespace
}  // namespace internal

TileMap read_tiled(const std::filesystem::path& path, const TiledOptions& options) {
  const internal::DefaultFloatMode mode;
  const internal::TiledDocument document = internal::read_tiled_document(path, options);
  return internal::in_context(path.string(),
                              [&] { return internal::build_map(document, options); });
}

}  // namespace talus
