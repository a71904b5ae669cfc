// The built-in tile world. It is the same, pixel for pixel, on every machine.
#pragma once

#include "talus/core/tile/map.h"

namespace talus {

/// A level 3,072 pixels wide. From the left: a plateau at y = 256, a hill down to y = 512, a loop
/// centred on x = 1,088, slopes under top-only platforms, a half-pipe, steps, a tunnel and a wall
/// that curves into a ceiling. Its materials are 1 for ground, 2 for the loop and 3 for platforms.
TileMap make_loops();

}  // namespace talus
