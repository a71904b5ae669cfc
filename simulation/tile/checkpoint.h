// A `TileCrowd` and its map in one .talus file, to go on from later.
#pragma once

#include <filesystem>

#include "talus/io/tile/talus_file.h"
#include "talus/simulation/tile/crowd.h"

namespace talus::internal {

class ArchiveWriter;

/// Writes what `write_talus` would with the crowd's bodies, and then the rest of the crowd's state.
void write_checkpoint(ArchiveWriter& archive, const TileMap& map, const TileCrowdState& crowd,
                      TileSaveOptions options = {});

struct TileCheckpoint {
  /// Its bodies have moved to `crowd`.
  SavedTiles world;
  /// For `TileCrowd::resume`.
  TileCrowdState crowd;
};

/// Throws `Error` as `read_talus_tiles` does, and if the file has no crowd. Only `shard` of
/// its bodies are kept.
TileCheckpoint read_tile_checkpoint(const std::filesystem::path& path, TileOpenOptions options = {},
                                    const Shard& shard = {});

}  // namespace talus::internal
