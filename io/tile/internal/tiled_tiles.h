#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "talus/io/tile/internal/bitmap.h"
#include "talus/io/tile/internal/rgba_image.h"
#include "talus/io/tile/internal/tiled_document.h"

namespace talus::internal {

/// What one gid stands for, with its flips applied.
struct TiledMask {
  Bitmap pixels;
  TiledProperties properties;
  const TiledTileset* tileset;
};

/// Makes the mask of each gid once, when it is first used. Images are opened only if needed.
class TiledMasks {
 public:
  /// `document` must outlive this.
  TiledMasks(const TiledDocument& document, bool opaque_pixels)
      : document_(&document), opaque_pixels_(opaque_pixels) {}

  /// Null for an empty cell. Throws `Error` for a gid with no tileset, or a missing image.
  const TiledMask* of(std::uint32_t gid);

 private:
  TiledMask make(std::uint32_t gid);
  Bitmap unflipped(const TiledTileset& tileset, std::uint32_t id, const TiledTile& tile);
  Bitmap opaque_part(const TiledTileset& tileset, std::uint32_t id, const TiledTile& tile,
                     const Cell2& size);

  const TiledDocument* document_;
  bool opaque_pixels_;
  std::int64_t pixels_made_ = 0;
  std::unordered_map<std::uint32_t, TiledMask> masks_;
  std::map<std::filesystem::path, RgbaImage> images_;
};

}  // namespace talus::internal
