#include "talus/io/tile/tiled.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/internal/tiled_document.h"
#include "talus/io/tile/internal/tiled_masks.h"

namespace talus {
namespace internal {
namespace {

/// Tile objects are resampled pixel by pixel, which is this many times the work of cutting a mask.
constexpr int kResamplingCost = 16;

/// An object is drawn this many rows at a time, so that one as large as the world takes 16 MB.
constexpr int kBandRows = 64 * kTileSize;

/// One thing to add to the map: where it goes, and how to make its pixels.
struct Piece {
  CellBox2 pixels;
  TiledProperties properties;
  /// Exactly one of these is set. `draw` is given a part of `pixels`.
  const Bitmap* mask = nullptr;
  std::optional<FunctionRef<Bitmap(const CellBox2&)>> draw;
  /// The work for each cell, and for a shape's edges.
  int cost = 1;
  const Outline* outline = nullptr;
};

using Visit = FunctionRef<void(const Piece&)>;

// A tile sits on its cell's bottom left corner, however large it is. There may be 2^26 of them, so
// `visit` is inlined, and a run of one tile is looked up once.
void visit_cells(const TiledDocument& document, const TiledLayer& layer, TiledMasks& masks,
                 const auto& visit) {
  const Vertex pitch = {1.0 * document.tile_size.x, 1.0 * document.tile_size.y};
  for (const TiledChunk& chunk : layer.chunks) {
    const std::uint32_t* next = chunk.gids.data();
    for (int y = chunk.box.min.y; y < chunk.box.max.y; ++y) {
      for (int x = chunk.box.min.x, end = x; x < chunk.box.max.x; x = end) {
        const std::uint32_t gid = *next;
        for (; end < chunk.box.max.x && *next == gid; ++next) ++end;
        const TiledMask* mask = masks.of(gid, TiledMasks::Use::kCell);
        if (mask == nullptr) continue;
        const int bottom = first_pixel_from(layer.offset.y + mask->offset.y + (y + 1) * pitch.y);
        Cell2 corner = {first_pixel_from(layer.offset.x + mask->offset.x + x * pitch.x),
                        bottom - mask->size.y};
        for (; x < end; ++x, corner.x += document.tile_size.x) {
          for (const TiledMaskPart& part : mask->parts) {
            visit(Piece{
                {corner + part.box.min, corner + part.box.max}, part.properties, &part.pixels});
          }
        }
      }
    }
  }
}

void visit_tile_object(const TiledObject& object, const TiledMask& mask, Visit visit) {
  const TiledTileset& tileset = *mask.tileset;
  const Vertex natural = {1.0 * mask.size.x, 1.0 * mask.size.y};
  const Vertex room = object.size.x >= 1 && object.size.y >= 1 ? object.size : natural;
  Vertex size = room;
  Vertex scale = {size.x / natural.x, size.y / natural.y};
  if (tileset.keeps_aspect) {
    scale.x = scale.y = std::min(scale.x, scale.y);
    size = {natural.x * scale.x, natural.y * scale.y};
  }
  const Vertex low = {mask.offset.x * scale.x - tileset.anchor.x * room.x + (room.x - size.x) / 2,
                      mask.offset.y * scale.y - tileset.anchor.y * room.y + (room.y - size.y) / 2};
  const auto local = [&](int x, int y) { return Vertex{low.x + x * scale.x, low.y + y * scale.y}; };
  for (const TiledMaskPart& part : mask.parts) {
    const auto [from, to] = part.box;
    Outline frame = {
        {local(from.x, from.y), local(to.x, from.y), local(to.x, to.y), local(from.x, to.y)}};
    for (Vertex& corner : frame.corners) corner = object.placement.to_world(corner);

    TiledProperties properties = part.properties;
    // The tile's own angle is wrong once the object is turned or stretched.
    const bool turned =
        frame.corners[0].y != frame.corners[1].y || frame.corners[0].x > frame.corners[1].x;
    if (turned || scale.x != scale.y) properties.angle.reset();
    const auto draw = [&](const CellBox2& box) {
      return Bitmap::of(box.width(), box.height(), [&](int x, int y) {
        const Vertex at = object.placement.to_local({box.min.x + x + 0.5, box.min.y + y + 0.5});
        return part.pixels.at(static_cast<int>(std::floor((at.x - low.x) / scale.x)) - from.x,
                              static_cast<int>(std::floor((at.y - low.y) / scale.y)) - from.y);
      });
    };
    visit({frame.pixels(), object.shapes.properties.within(properties), nullptr, draw,
           kResamplingCost});
  }
}

void visit_shapes(const TiledShapes& shapes, Visit visit) {
  for (const Outline& outline : shapes.outlines) {
    const auto draw = [&](const CellBox2& box) {
      Bitmap pixels(box.width(), box.height());
      outline.draw(pixels, box.min);
      return pixels;
    };
    visit({outline.pixels(), shapes.properties, nullptr, draw, 1, &outline});
  }
}

void visit_layer(const TiledDocument& document, const TiledLayer& layer, TiledMasks& masks,
                 const auto& visit) {
  in_context(layer.place, [&] {
    visit_cells(document, layer, masks, visit);
    for (const TiledObject& object : layer.objects) {
      const TiledMask* mask = masks.of(object.gid, TiledMasks::Use::kObject, object.numbering);
      mask != nullptr ? visit_tile_object(object, *mask, visit)
                      : visit_shapes(object.shapes, visit);
    }
  });
}

/// Refuses a map that is too large before any of it is built.
void check_extent(const TiledDocument& document, TiledMasks& masks, Budget& crossings) {
  Budget covered("the colliding layers cover", kMaxTiledCells, "16-pixel cells");
  for (const TiledLayer& layer : document.layers) {
    visit_layer(document, layer, masks, [&](const Piece& piece) {
      if (piece.pixels.empty()) return covered.spend(1);
      const CellBox2 cells = cells_over(piece.pixels);
      if (intersect(cells, kTileWorld) != cells) {
        throw Error("it reaches more than " + std::to_string(kMaxTileCoordinate * kTileSize) +
                    " pixels from the origin");
      }
      covered.spend(cell_count(cells) * piece.cost);
      if (piece.outline != nullptr) crossings.spend(piece.outline->crossings(piece.pixels));
    });
  }
}

[[gnu::noinline]] TileMap build_map(TiledDocument& document, const TiledOptions& options) {
  Budget crossings("the edges of the shapes cross", work_limit(26), "rows of pixels");
  TiledMasks masks(document, options.opaque_pixels, crossings);
  check_extent(document, masks, crossings);
  masks.draw();
  TileMap map;
  for (const TiledLayer& layer : document.layers) {
    visit_layer(document, layer, masks, [&](const Piece& piece) {
      if (piece.pixels.empty()) return;
      const TiledProperties properties = piece.properties.within(layer.properties);
      const TileOptions tile = {properties.angle, properties.solidity.value_or(Solidity::kFull),
                                properties.material.value_or(TileOptions().material)};
      const Layers layers = properties.layers.value_or(Layers::kAll);
      if (piece.mask != nullptr) {
        stamp(map, *piece.mask, piece.pixels.min, tile, layers);
        return;
      }
      for (CellBox2 band = piece.pixels; band.min.y < piece.pixels.max.y; band.min.y = band.max.y) {
        band.max.y = std::min((band.min.y & -kTileSize) + kBandRows, piece.pixels.max.y);
        stamp(map, (*piece.draw)(band), band.min, tile, layers);
      }
    });
  }
  for (const SwitchLine& line : document.switch_lines) map.add_switch_line(line);
  return map;
}

std::string why_empty(const TiledDocument& document) {
  const char* cause = document.layers.empty()
                          ? "it has no visible tile layer, and none named collision"
                          : "the layers that collide have no solid pixel";
  return "the map is empty, as " + std::string(cause) + ". Its layers are " + document.layer_names +
         ": choose among them with --layer, or the option 'layers'";
}

}  // namespace
}  // namespace internal

TileMap read_tiled(const std::filesystem::path& path, const TiledOptions& options) {
  const internal::DefaultFloatMode mode;
  internal::TiledDocument document = internal::read_tiled_document(path, options);
  TileMap map = internal::in_context(path, [&] { return internal::build_map(document, options); });
  if (options.warnings == nullptr) return map;
  const auto warn = [&](const std::string& text) {
    options.warnings->push_back(internal::on_one_line(path.string() + ": " + text));
  };
  for (const auto& [place, cause] : document.warnings.list()) warn(place + cause);
  if (map.tile_bounds().empty()) warn(internal::why_empty(document));
  return map;
}

}  // namespace talus
