// A whole level as one picture. docs/tile-files.md gives the limits. Any number of threads may read
// at once.
#pragma once

#include <filesystem>

#include "talus/core/tile/map.h"

namespace talus {

/// Fully solid tiles on both layers, with the picture's top left at the origin. Its opaque pixels
/// are solid, or if none is transparent, its dark ones. Throws `Error`, naming the file and the
/// cause, if it is broken or passes a limit.
TileMap read_png_mask(const std::filesystem::path& path);

}  // namespace talus
