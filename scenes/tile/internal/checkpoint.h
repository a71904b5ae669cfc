// A `TileCrowd` and its map in one .talus file, to go on from later.
#pragma once

#include <filesystem>

#include "talus/io/tile/talus_file.h"
#include "talus/scenes/tile/internal/crowd.h"

namespace talus::internal {

/// `write_talus` with the crowd's bodies in place of those of `options`, and the rest of its state.
void write_checkpoint(const std::filesystem::path& path, const TileMap& map,
                      const TileCrowdState& crowd, const TileSaveOptions& options = {});

struct TileCheckpoint {
  /// Its bodies have moved to `crowd`.
  SavedTiles world;
  /// For `TileCrowd::resume`.
  TileCrowdState crowd;
};

/// Throws `Error` as `read_talus_tiles` does, and if the file has no crowd. Only `share` of
/// its bodies are kept.
TileCheckpoint read_tile_checkpoint(const std::filesystem::path& path, TileOpenOptions options = {},
                                    const CrowdShare& share = {});

class ArchiveWriter;
void write_checkpoint(ArchiveWriter& archive, const TileMap& map, const TileCrowdState& crowd,
                      TileSaveOptions options);

}  // namespace talus::internal
