#pragma once

#include <cstdint>

#include "talus/core/flags.h"

namespace talus {

/// What happened in a move. Test with `has(flags, MoveFlags::kGrounded)`.
enum class MoveFlags : std::uint8_t {
  kNone = 0,
  /// It ended on ground. On voxels that is a slope no steeper than `max_slope`, or the rim of a
  /// step.
  kGrounded = 1,
  /// A wall stopped part of the motion.
  kWall = 2,
  /// A ceiling stopped part of the motion.
  kCeiling = 4,
  /// It is buried, with no way out in reach, and has not moved.
  kStuck = 8,
  /// The item has a NaN, an infinity or a value out of range, and is left as it was.
  kInvalid = 16,
  /// It reaches a chunk of a streamed world that is not loaded, and is left as it was.
  kNotLoaded = 32,
  /// A moving platform has squeezed a box on tiles against something. Its own motion is not made.
  kCrushed = 64,
};

}  // namespace talus
