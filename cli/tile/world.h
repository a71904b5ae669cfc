#pragma once

#include "talus/cli/world.h"

namespace talus::cli {

std::unique_ptr<World> open_loops(const WorldOptions& options);
std::unique_ptr<World> open_empty_tiles(const WorldOptions& options);
std::unique_ptr<World> open_tiled(const WorldOptions& options);
std::unique_ptr<World> open_png_mask(const WorldOptions& options);
std::unique_ptr<World> open_saved_tiles(const WorldOptions& options);

std::unique_ptr<World> resume_tiles(WorldOptions world, const SimulateOptions& options,
                                    const internal::Shard& shard);

}  // namespace talus::cli
