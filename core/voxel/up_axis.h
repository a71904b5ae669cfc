#pragma once

#include <cstdint>

namespace talus {

/// The axis that points away from the ground. Its value is the axis's index in a vector.
enum class UpAxis : std::uint8_t { kY = 1, kZ = 2 };

}  // namespace talus
