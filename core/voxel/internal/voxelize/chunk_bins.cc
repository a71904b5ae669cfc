#include "talus/core/voxel/internal/voxelize/chunk_bins.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/cubes.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {
namespace {

constexpr std::size_t kItemsPerBlock = 4096;

/// For a cell of the largest world, or a little outside it.
std::uint64_t morton_order(const Cell& cell) {
  const auto spread = [](int along) {
    std::uint64_t bits = to_bits(along + (1 << kMaxOctreeDepth)) >> kChunkLevel;
    bits = (bits | bits << 16) & 0x0000FF0000FF;
    bits = (bits | bits << 8) & 0x00F00F00F00F;
    bits = (bits | bits << 4) & 0x0C30C30C30C3;
    return (bits | bits << 2) & 0x249249249249;
  };
  return spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2;
}

/// Items that follow each other, and all reach one chunk.
struct Run {
  /// The chunk's key, and later the index of its bin.
  std::uint64_t chunk;
  std::uint32_t first;
  std::uint32_t count;
};

}  // namespace

ChunkBins::ChunkBins(std::size_t items, RunRanges run, FunctionRef<void(std::size_t, Add)> list) {
  std::vector<std::vector<Run>> blocks((items + kItemsPerBlock - 1) / kItemsPerBlock);
  run(blocks.size(), 1, [&](Range range) {
    const DefaultFloatMode float_mode;
    const std::size_t end = std::min(range.end * kItemsPerBlock, items);
    for (std::size_t item = range.begin * kItemsPerBlock; item < end; ++item) {
      std::vector<Run>& runs = blocks[item / kItemsPerBlock];
      list(item, [&](const Cell& cell) {
        const ChunkKey key = chunk_key(cell);
        if (runs.empty() || runs.back().chunk != key ||
            runs.back().first + runs.back().count != item) {
          runs.push_back({key, static_cast<std::uint32_t>(item), 0});
        }
        ++runs.back().count;
      });
    }
  });

  std::unordered_map<ChunkKey, std::size_t> bin_of;
  for (std::vector<Run>& runs : blocks) {
    for (Run& some : runs) {
      const auto [found, is_new] = bin_of.try_emplace(some.chunk, bins_.size());
      if (is_new)
        bins_.push_back({morton_order(chunk_corner(some.chunk)), chunk_corner(some.chunk), 0, 0});
      some.chunk = found->second;
      bins_[some.chunk].count += some.count;
    }
  }
  std::size_t total = 0;
  for (Bin& bin : bins_) {
    bin.first = total;
    total += std::exchange(bin.count, 0);
  }
  items_.resize(total);
  for (std::vector<Run>& runs : blocks) {
    for (const Run& some : std::exchange(runs, {})) {
      Bin& bin = bins_[some.chunk];
      for (std::uint32_t i = 0; i < some.count; ++i)
        items_[bin.first + bin.count++] = some.first + i;
    }
  }
  std::ranges::sort(bins_, {}, &Bin::order);
}

std::size_t ChunkBins::count_cubes(int level) const {
  std::size_t cubes = 0;
  for (std::size_t bin = 0; bin < size(); ++bin)
    cubes += bin == 0 || corner_of(corner(bin), level) != corner_of(corner(bin - 1), level);
  return cubes;
}

std::size_t ChunkBins::find(const CellBox& cells) const {
  int differing = 0;
  for (int axis = 0; axis < 3; ++axis) differing |= cells.min[axis] ^ (cells.max[axis] - 1);
  const int level = std::max<int>(std::bit_width(to_bits(differing)), kChunkLevel);
  const CellBox cube = cube_at(corner_of(cells.min, level), level);
  const auto bin = std::ranges::lower_bound(bins_, morton_order(cube.min), {}, &Bin::order);
  return bin != bins_.end() && cube.contains(bin->corner) ? bin - bins_.begin() : size();
}

}  // namespace talus::internal
