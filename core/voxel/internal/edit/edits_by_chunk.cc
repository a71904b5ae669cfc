#include "talus/core/voxel/internal/edit/edits_by_chunk.h"

#include <algorithm>

namespace talus::internal {
namespace {

/// Threads cannot grow the pools, so room is made first for all that a wave of chunks might add: up
/// to 76 bytes a brick. This is about a millisecond of craters.
constexpr int kBricksAWave = 1 << 15;
constexpr std::size_t kChunksAWave = 1024;

/// About 20 microseconds of craters.
constexpr std::size_t kChunkGrain = 8;

/// A larger edit may cover whole tables, which the tree does in one step.
constexpr double kMostChunksToBin = 4095;

/// So that binning a long list takes little memory.
constexpr std::size_t kMostBinnedAtOnce = std::size_t{1} << 20;

}  // namespace

void bin_edit(const VoxelEdit& edit, const Brush& brush, std::vector<ChunkEdit>& binned) {
  if (brush.bounds().empty()) return;
  for_each_cube(brush.bounds(), kChunkLevel, [&](const Cell& corner) {
    const CellBox cube = cube_at(corner, kChunkLevel);
    if (brush.coverage(cube) == Coverage::kNone) return true;
    const double bricks = count_cubes(intersect(cube, brush.bounds()), kBrickLevel);
    binned.push_back({chunk_key(corner), &edit, static_cast<int>(bricks)});
    return true;
  });
}

void sort_by_chunk(std::vector<ChunkEdit>& binned) {
  std::ranges::stable_sort(binned, {}, &ChunkEdit::chunk);
}

void paint_by_chunk(VoxelStore& store, std::span<const ChunkEdit> binned, RunRanges run,
                    FunctionRef<void(const DetachedChunk&)> visit) {
  std::vector<DetachedChunk> chunks;
  std::vector<std::span<const ChunkEdit>> shares;
  while (!binned.empty()) {
    chunks.clear();
    shares.clear();
    int bricks = 0;
    while (!binned.empty() && bricks < kBricksAWave && chunks.size() < kChunksAWave) {
      std::size_t count = 0;
      int reached = 0;
      for (; count < binned.size() && binned[count].chunk == binned[0].chunk; ++count) {
        reached = std::min(reached + binned[count].bricks, kChunkEntries);
      }
      if (const Cell corner = chunk_corner(binned[0].chunk);
          store.view().root_cells().contains(corner)) {
        chunks.push_back({.corner = corner});
        shares.push_back(binned.first(count));
        bricks += reached;
      }
      binned = binned.subspan(count);
    }
    store.change_chunks(chunks, bricks, run, kChunkGrain, [&](std::size_t index) {
      for (const ChunkEdit& one : shares[index]) {
        with_brush(store.world(), *one.edit,
                   [&](const Brush& brush) { store.paint(chunks[index], brush); });
      }
    });
    for (const DetachedChunk& chunk : chunks) {
      if (!chunk.changed.empty()) visit(chunk);
    }
  }
}

CellBox apply_by_chunk(VoxelOctree& octree, std::span<const VoxelEdit> edits, RunRanges run) {
  VoxelStore& store = store_of(octree);
  const EditCost cost =
      store.cost_of(edits.size(), [&](std::size_t index) { return edits[index]; });
  // Near the limit, only the way that can be undone will do.
  if (!store.has_room(cost.growth)) return octree.apply(edits);
  store.reserve(cost.filled);

  CellBox changed;
  std::vector<ChunkEdit> binned;
  const auto paint_waiting = [&] {
    sort_by_chunk(binned);
    paint_by_chunk(store, binned, run,
                   [&](const DetachedChunk& chunk) { changed = join(changed, chunk.changed); });
    binned.clear();
  };
  for (const VoxelEdit& edit : edits) {
    with_brush(store.world(), edit, [&](const Brush& brush) {
      if (count_cubes(brush.bounds(), kChunkLevel) <= kMostChunksToBin) {
        bin_edit(edit, brush, binned);
        if (binned.size() >= kMostBinnedAtOnce) paint_waiting();
      } else {
        paint_waiting();
        changed = join(changed, store.paint(brush));
      }
    });
  }
  paint_waiting();
  return changed;
}

}  // namespace talus::internal
