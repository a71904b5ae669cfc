// Chunks of floors and walls, as the few boxes that they are.
#pragma once

#include <array>
#include <cstdint>

#include "talus/core/voxel/internal/probe/targets.h"

namespace talus::internal {

struct ChunkBoxes {
  static constexpr int kMost = 31;
  static constexpr int kTooMany = -1;

  /// From the chunk's corner. The fourth of each is idle.
  struct Box {
    std::uint8_t min[4];
    std::uint8_t max[4];
  };

  int count = 0;
  Box boxes[kMost];
};

/// Remembers the boxes of the chunks lately asked about, in 1 MB.
class ChunkBoxCache {
 public:
  /// This thread's own. It reuses only what it found under the same `stamp`, which must be another
  /// whenever the voxels or the targets are.
  static ChunkBoxCache& under(std::uint64_t stamp);

  /// The targets of a chunk that is a node. The answer is valid until the next.
  const ChunkBoxes& of(const Targets& targets, Entry chunk);

 private:
  static constexpr int kPlaces = 4096;

  struct Key {
    std::uint64_t stamp = 0;
    std::int32_t slot = 0;
  };

  std::uint64_t stamp_ = 0;
  std::array<Key, kPlaces> keys_;
  std::array<ChunkBoxes, kPlaces> boxes_;
};

}  // namespace talus::internal
