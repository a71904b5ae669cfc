// A tile world's sections, for the files that add others to them.
#pragma once

#include "talus/io/internal/archive.h"
#include "talus/io/tile/talus_file.h"

namespace talus::internal {

void write_tiles(ArchiveWriter& archive, const TileMap& map, const TileSaveOptions& options);
SavedTiles read_tiles(const ArchiveReader& archive, const TileOpenOptions& options);

}  // namespace talus::internal
