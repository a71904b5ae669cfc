// Maps from the Tiled editor. docs/tile-files.md says what is read, and gives the limits. Any
// number of threads may read at once.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "talus/core/tile/map.h"

namespace talus {

struct TiledOptions {
  /// The exact names, in UTF-8, of the layers or groups that collide. Left empty, they are those
  /// with "collision" in their name, or if there are none, all visible tile layers.
  std::vector<std::string> layers = {};
  /// In a tileset with no collision shapes, a tile is its image's opaque pixels, not a full block.
  bool opaque_pixels = false;
  /// Unless null, it gains a line for each thing that was passed over, and one if the map is empty.
  std::vector<std::string>* warnings = nullptr;
};

/// An orthogonal .tmx, .tmj or .json map at its own pixel scale, recut into 16-pixel tiles. Throws
/// `Error`, naming the file and the cause, if it or a file it needs is broken or passes a limit.
TileMap read_tiled(const std::filesystem::path& path, const TiledOptions& options = {});

}  // namespace talus
