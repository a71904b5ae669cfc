// What `VoxelCrowd` and `TileCrowd` have in common.
#pragma once

#include <cstddef>
#include <cstdint>

namespace talus::internal {

/// Names a body for as long as its crowd lasts, wherever it is stored. A crowd of `n` bodies has
/// the ids from 0 up to `n`, and `n` is at most 2^32.
using BodyId = std::uint32_t;

/// The most craters in one step.
inline constexpr int kMaxCraters = 1'000'000;

/// One of `count` equal ranges of a crowd's ids, for a crowd that several processes hold.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

}  // namespace talus::internal
