#include "talus/core/voxel/internal/edits_by_chunk.h"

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
constexpr double kMostChunksToDivide = 4095;

/// So that dividing a long list takes little memory.
constexpr std::size_t kMostPartsAtOnce = std::size_t{1} << 20;

}  // namespace

void divide_edit(const VoxelEdit& edit, const Brush& brush, std::vector<EditPart>& parts) {
  if (brush.bounds().empty()) return;
  for_each_cube(brush.bounds(), kChunkLevel, [&](const Cell& corner) {
    const CellBox cube = cube_at(corner, kChunkLevel);
    if (brush.coverage(cube) == Coverage::kNone) return true;
    const double bricks = count_cubes(intersect(cube, brush.bounds()), kBrickLevel);
    parts.push_back({chunk_key(corner), &edit, static_cast<int>(bricks)});
    return true;
  });
}

void sort_parts(std::vector<EditPart>& parts) {
  std::ranges::stable_sort(parts, {}, &EditPart::chunk);
}

void paint_parts(VoxelStore& store, std::span<const EditPart> parts, RunRanges run,
                 FunctionRef<void(const LooseChunk&)> visit) {
  std::vector<LooseChunk> chunks;
  std::vector<std::span<const EditPart>> shares;
  while (!parts.empty()) {
    chunks.clear();
    shares.clear();
    int bricks = 0;
    while (!parts.empty() && bricks < kBricksAWave && chunks.size() < kChunksAWave) {
      std::size_t count = 0;
      int reached = 0;
      for (; count < parts.size() && parts[count].chunk == parts[0].chunk; ++count) {
        reached = std::min(reached + parts[count].bricks, kChunkEntries);
      }
      if (const Cell corner = chunk_corner(parts[0].chunk);
          store.view().root_cells().contains(corner)) {
        chunks.push_back({.corner = corner});
        shares.push_back(parts.first(count));
        bricks += reached;
      }
      parts = parts.subspan(count);
    }
    store.change_chunks(chunks, bricks, run, kChunkGrain, [&](std::size_t index) {
      for (const EditPart& part : shares[index]) {
        with_brush(store.world(), *part.edit,
                   [&](const Brush& brush) { store.paint(chunks[index], brush); });
      }
    });
    for (const LooseChunk& chunk : chunks) {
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
  std::vector<EditPart> parts;
  const auto paint_waiting = [&] {
    sort_parts(parts);
    paint_parts(store, parts, run,
                [&](const LooseChunk& chunk) { changed = join(changed, chunk.changed); });
    parts.clear();
  };
  for (const VoxelEdit& edit : edits) {
    with_brush(store.world(), edit, [&](const Brush& brush) {
      if (count_cubes(brush.bounds(), kChunkLevel) <= kMostChunksToDivide) {
        divide_edit(edit, brush, parts);
        if (parts.size() >= kMostPartsAtOnce) paint_waiting();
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
