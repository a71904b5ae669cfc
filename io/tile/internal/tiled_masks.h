// The pixels that each gid of a Tiled map stands for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "talus/io/internal/budget.h"
#include "talus/io/tile/internal/bitmap.h"
#include "talus/io/tile/internal/rgba_image.h"
#include "talus/io/tile/internal/tiled_document.h"

namespace talus::internal {

/// The pixels of a tile that have the same properties.
struct TiledMaskPart {
  TiledProperties properties;
  /// From the tile's top left. It may reach past the tile's edges.
  CellBox2 box;
  /// Empty until `TiledMasks::draw`.
  Bitmap pixels{0, 0};
};

/// One gid, with its flips applied.
struct TiledMask {
  const TiledTileset* tileset = nullptr;
  Cell2 size;
  /// The tileset's, stretched with the tile.
  Vertex offset;
  std::vector<TiledMaskPart> parts;
};

/// Masks are measured as they are asked for, and drawn once all are known to be within the limits.
class TiledMasks {
 public:
  /// Only in a cell is a tile fitted to the map's grid.
  enum class Use : std::uint8_t { kCell, kObject };

  /// `document` and `crossings`, which the tiles' shapes are counted in, must outlive this. The
  /// document is given the warnings of the tiles that are used.
  TiledMasks(TiledDocument& document, bool opaque_pixels, Budget& crossings)
      : document_(document), opaque_pixels_(opaque_pixels), crossings_(crossings) {}

  /// Null for an empty cell. Throws `Error` for a gid with no tileset, a missing image, or a limit
  /// that is passed. Images are opened only if they are needed.
  const TiledMask* of(std::uint32_t gid, Use use, std::uint32_t numbering = 0);

  /// Gives every mask so far its pixels.
  void draw();

 private:
  struct Sheet {
    std::filesystem::path path;
    Cell2 size;
    std::optional<RgbaImage> image;
  };

  /// A mask, and how to draw it.
  struct Entry {
    TiledMask mask;
    const TiledTile* tile = nullptr;
    Flip flip = Flip::kNone;
    /// The tile's own size, the size that it is fitted to, and the part of that which it fills.
    Cell2 natural;
    Cell2 fitted;
    CellBox2 filled;
    /// Each part's box at the tile's own size, and once it is fitted.
    std::vector<std::pair<CellBox2, CellBox2>> boxes;
    /// Null unless it is the opaque pixels of an image, from `corner` on.
    Sheet* sheet = nullptr;
    Cell2 corner;
  };

  Entry plan(std::uint32_t gid, Use use, std::uint32_t numbering);
  void measure(Entry& entry, Use use);
  void add_part(Entry& entry, const CellBox2& natural, TiledProperties properties);
  void find_in_sheet(Entry& entry, std::uint32_t id);
  static Bitmap natural_pixels(const Entry& entry, std::size_t part);

  TiledDocument& document_;
  bool opaque_pixels_;
  Budget& crossings_;
  Budget mask_pixels_{"the tiles in use have", work_limit(28), "pixels"};
  Budget sheet_pixels_{"the images in use have", RgbaImage::kMaxPixels, "pixels"};
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::map<std::string, Sheet> sheets_;
};

}  // namespace talus::internal
