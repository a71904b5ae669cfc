#pragma once

#include <filesystem>
#include <vector>

#include "talus/io/tile/internal/tiled_document.h"
#include "talus/io/tile/internal/tiled_files.h"

namespace talus::internal {

/// The tilesets of a map in `folder`, embedded or external, by rising `first_gid`.
std::vector<TiledTileset> read_tilesets(const TiledNode& map, const std::filesystem::path& folder,
                                        TiledFiles& files);

}  // namespace talus::internal
