#pragma once

#include "talus/cli/operation.h"
#include "talus/core/tile/map.h"
#include "talus/simd/isa.h"

namespace talus::cli {

/// The answer to `info`.
Json describe_tiles(const TileMap& map);

/// `map` must outlive them.
Operations tile_operations(TileMap& map, const BatchOptions& batch);

}  // namespace talus::cli
