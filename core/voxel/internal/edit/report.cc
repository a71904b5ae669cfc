#include "talus/core/voxel/internal/edit/report.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "talus/core/voxel/internal/tree/chunk.h"

namespace talus::internal {
namespace {

void merge_removed(std::vector<RemovedVoxels>& removed) {
  const auto key = [](const RemovedVoxels& one) { return std::pair(one.edit, one.material); };
  std::ranges::sort(removed, {}, key);
  std::vector<RemovedVoxels> merged;
  for (const RemovedVoxels& one : removed) {
    if (merged.empty() || key(merged.back()) != key(one))
      merged.push_back({one.edit, one.material});
    merged.back().count += one.count;
  }
  removed = std::move(merged);
}

void merge_chunks(std::vector<ChangedChunk>& chunks) {
  // Of the cubes at one corner, the largest comes first. So each follows all that hold it.
  const auto key = [](std::uint32_t world, const Cell& corner, int edge) {
    return std::tuple(world, chunk_key(corner), -edge);
  };
  const auto key_of = [&](const ChangedChunk& chunk) {
    return key(chunk.world, chunk.cells.min, chunk.cells.max.x - chunk.cells.min.x);
  };
  std::ranges::sort(chunks, {}, key_of);
  std::vector<ChangedChunk> merged;
  for (const ChangedChunk& chunk : chunks) {
    bool held = false;
    for (int level = kChunkLevel; level <= kTopClearLevel + kTableBits; level += kTableBits) {
      const auto around = key(chunk.world, corner_of(chunk.cells.min, level), 1 << level);
      held = held || std::ranges::binary_search(merged, around, {}, key_of);
    }
    if (!held) merged.push_back(chunk);
  }
  chunks = std::move(merged);
}

}  // namespace

void sort_and_merge(EditReport& report) {
  merge_removed(report.removed);
  merge_chunks(report.chunks);
}

}  // namespace talus::internal
