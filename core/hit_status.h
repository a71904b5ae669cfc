#pragma once

#include <cstdint>

namespace talus {

/// How one ray or cast of a batch ended.
enum class HitStatus : std::uint8_t {
  kMiss,
  kHit,
  /// A hit, from a start in solid.
  kInside,
  /// The item has a NaN, an infinity or a value out of range.
  kInvalid,
  /// It reaches a chunk of a streamed world that is not loaded, so there is no answer.
  kNotLoaded,
};

/// What `shape_overlaps` or `box_overlaps` would say of one item of a batch.
enum class OverlapStatus : std::uint8_t {
  kClear,
  kOverlapping,
  /// The item has a NaN, an infinity or a value out of range.
  kInvalid,
  /// It is near a chunk of a streamed world that is not loaded, so there is no answer.
  kNotLoaded,
};

}  // namespace talus
