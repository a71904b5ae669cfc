#pragma once

#include <cstdint>

namespace talus {

/// What a voxel or a tile is made of. The host gives the numbers their meaning.
using Material = std::uint8_t;

/// Empty space.
inline constexpr Material kAir = 0;

}  // namespace talus
