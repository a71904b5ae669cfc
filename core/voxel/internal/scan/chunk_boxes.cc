#include "talus/core/voxel/internal/scan/chunk_boxes.h"

#include <cstring>
#include <memory>

namespace talus::internal {
namespace {

/// A chunk of more cells than this, once like layers are merged, seldom has few enough boxes.
constexpr int kMostMergedCells = 1024;

/// A chunk in which each run of identical layers is one layer.
class MergedChunk {
 public:
  /// Returns false, perhaps early, if too much is left.
  bool read(const Targets& targets, Entry chunk) {
    const Entry* const bricks = targets.voxels().children(chunk);
    const std::uint64_t* const summary = targets.bricks_of(chunk);
    std::memset(masks_, 0, sizeof masks_);
    for (int z = 0; z < 8; ++z) {
      std::uint64_t* const slice = masks_ + kSlice * (z + 1);
      const Entry* const entries = bricks + kSlice * z;
      for (std::uint64_t left = summary[z]; left != 0; left &= left - 1) {
        slice[first_set(left)] = targets.mask(entries[first_set(left)]);
      }
      compare_layers(slice, z);
    }
    for_each_axis(TALUS_AXIS(axis) {
      int& count = size_[axis];
      for (int layer = 0; layer < 32; ++layer) {
        starts_[axis][count] = static_cast<std::uint8_t>(layer);
        count +=
            layer == 0 || (changes_[axis][layer >> 2] & kLayerBits[axis][1 << (layer & 3)]) != 0;
      }
      starts_[axis][count] = 32;
    });
    return size_.x * size_.y * size_.z <= kMostMergedCells;
  }

  /// Returns false if there are too many.
  bool list(ChunkBoxes& found) const {
    return for_each_cube({{}, size_}, kBrickLevel, [&](const Cell& corner) {
      return for_each_box_of(brick_at(corner), [&](const CellBox& box) {
        if (found.count == ChunkBoxes::kMost) return false;
        ChunkBoxes::Box& added = found.boxes[found.count++];
        added = {};
        for_each_axis(TALUS_AXIS(axis) {
          added.min[axis] = starts_[axis][corner[axis] + box.min[axis]];
          added.max[axis] = starts_[axis][corner[axis] + box.max[axis]];
        });
        return true;
      });
    });
  }

 private:
  static constexpr int kSlice = 64;

  using Pair [[gnu::vector_size(16)]] = std::uint64_t;

  TALUS_INLINE static Pair load(const std::uint64_t* masks) {
    Pair pair;
    std::memcpy(&pair, masks, sizeof pair);
    return pair;
  }

  /// Marks each voxel that differs from the one before it. What a chunk's first layer is compared
  /// with makes no difference.
  TALUS_INLINE void compare_layers(const std::uint64_t* slice, int z) {
    if (std::memcmp(slice, slice - kSlice, sizeof *slice * kSlice) == 0 && is_prism_) return;
    const auto changes = [](Pair masks, Pair before, int axis, int stride) TALUS_INLINE_LAMBDA {
      const std::uint64_t first = kLayerBits[axis][1];
      return masks ^ ((masks << stride & ~first) | (before >> 3 * stride & first));
    };
    Pair along_z = {};
    Pair within = {};
    for (int x = 0; x < 8; ++x) {
      Pair along_x = {};
#pragma GCC unroll 4
      for (int y = 0; y < 8; y += 2) {
        const std::uint64_t* const here = slice + 8 * x + y;
        const Pair masks = load(here);
        const Pair along_y = load(changes_[kY] + y) | changes(masks, load(here - 1), kY, 1);
        std::memcpy(changes_[kY] + y, &along_y, sizeof along_y);
        along_x |= changes(masks, load(here - 8), kX, 4);
        along_z |= masks ^ load(here - kSlice) >> 48;
        within |= masks ^ masks << 16;
      }
      changes_[kX][x] |= along_x[0] | along_x[1];
    }
    const std::uint64_t inner = (within[0] | within[1]) & ~kLayerBits[kZ][1];
    changes_[kZ][z] = inner | ((along_z[0] | along_z[1]) & kLayerBits[kZ][1]);
    is_prism_ = inner == 0;
  }

  /// Four merged layers on each axis, laid out as a brick's voxels are.
  std::uint64_t brick_at(const Cell& corner) const {
    std::uint64_t bits = 0;
    for_each_cube(intersect({{}, size_}, cube_at(corner, kBrickLevel)), 0, [&](const Cell& merged) {
      const Cell cell = per_axis(TALUS_AXIS(axis) { return int{starts_[axis][merged[axis]]}; });
      const std::uint64_t mask = masks_[kSlice + child_index(cell, kBrickLevel, kChunkBits)];
      bits |= (mask >> voxel_index(cell) & 1) << voxel_index(merged);
      return true;
    });
    return bits;
  }

  /// By brick, after a slice of air.
  std::uint64_t masks_[kSlice + kChunkEntries];
  /// For each axis and each slice of bricks across it, the voxels marked in any of them.
  std::uint64_t changes_[3][8] = {};
  /// The last slice that was compared is the same all along z.
  bool is_prism_ = true;
  Cell size_;
  /// Where each merged layer starts, and the last one ends.
  std::uint8_t starts_[3][33];
};

}  // namespace

ChunkBoxCache& ChunkBoxCache::under(std::uint64_t stamp) {
  // On the heap, so that threads that make no scans pay nothing.
  thread_local const auto cache = std::make_unique<ChunkBoxCache>();
  cache->stamp_ = stamp;
  return *cache;
}

const ChunkBoxes& ChunkBoxCache::of(const Targets& targets, Entry chunk) {
  // Slots are dense, so the chunks of a world that fits have a place each.
  const int place = chunk.slot() % kPlaces;
  ChunkBoxes& found = boxes_[place];
  if (keys_[place].stamp == stamp_ && keys_[place].slot == chunk.slot()) return found;
  keys_[place] = {stamp_, chunk.slot()};
  found.count = 0;
  MergedChunk merged;
  if (!merged.read(targets, chunk) || !merged.list(found)) found.count = ChunkBoxes::kTooMany;
  return found;
}

}  // namespace talus::internal
