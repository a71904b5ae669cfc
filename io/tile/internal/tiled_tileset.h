#pragma once

#include <filesystem>
#include <vector>

#include "talus/io/tile/internal/tiled_document.h"
#include "talus/io/tile/internal/tiled_files.h"

namespace talus::internal {

/// The tilesets that a file in `folder` lists, embedded or external, by rising `first_gid`.
std::vector<TiledTileset> read_tilesets(const std::vector<TiledNode>& entries,
                                        const std::filesystem::path& folder, TiledFiles& files);

}  // namespace talus::internal
