// Tile worlds in .talus files. talus/io/talus_file.h says what holds for every such file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/map.h"
#include "talus/io/talus_file.h"

namespace talus {

struct TileSaveOptions {
  /// What the host calls the world, in up to 65,536 bytes.
  std::string name = {};
  /// Saved with the map, unless null. Their columns must be equally long.
  const TileBodies* bodies = nullptr;
};

/// Saves both layers and the switch lines. Equal maps give equal files.
void write_talus(const std::filesystem::path& path, const TileMap& map,
                 const TileSaveOptions& options = {});

struct TileOpenOptions {
  /// False leaves the file's bodies unread.
  bool bodies = true;
};

/// What was saved. Whatever the file lacks, or was left unread, is empty.
struct SavedTiles {
  TileMap map;
  std::string name;
  std::optional<TileBodies> bodies;
};

/// Throws `Error` if the file holds voxels, is broken or passes a limit.
SavedTiles read_talus_tiles(const std::filesystem::path& path, const TileOpenOptions& options = {});

}  // namespace talus
