#pragma once

#include <string>

#include "talus/bench/comparison.h"

namespace talus::bench {

/// Runs the tile workloads on `world`, or returns false if it is not a tile world.
bool compare_tiles(Comparison& comparison, const std::string& world);

}  // namespace talus::bench
