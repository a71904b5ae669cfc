// The store's work on whole chunks, for threads and for streaming. store.cc has the rest.
#include <mutex>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/tree/chunk.h"

namespace talus::internal {

void VoxelStore::change_chunks(std::span<DetachedChunk> chunks, double bricks, RunRanges run,
                               std::size_t grain, FunctionRef<void(std::size_t)> change) {
  const auto entry_at = [&](const Cell& corner) {
    return view_.chunk_entry(corner).at_level(kChunkLevel);
  };
  NodeCounts more = {.bricks = bricks};
  for (DetachedChunk& chunk : chunks) {
    chunk.entry = entry_at(chunk.corner);
    if (!chunk.entry.is_node()) ++more.chunks;
  }
  const auto put_back = [&] {
    tree_.nodes.unshare();
    update_view();
    for (const DetachedChunk& chunk : chunks) {
      tree_.solid_bounds = join(tree_.solid_bounds, chunk.filled);
      if (chunk.entry != entry_at(chunk.corner)) set_chunk(chunk.corner, chunk.entry);
    }
    update_view();
  };
  std::mutex lock;
  try {
    tree_.nodes.share(more, lock);
    run(chunks.size(), grain, [&](Range range) {
      const DefaultFloatMode float_mode;
      for (std::size_t index = range.begin; index < range.end; ++index) change(index);
    });
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
}

void VoxelStore::paint(DetachedChunk& chunk, const Brush& brush) {
  if (intersect(brush.bounds(), cube_at(chunk.corner, kChunkLevel)).empty()) return;
  CellBox changed;
  chunk.entry = paint_cube(brush, chunk.entry, chunk.corner, kChunkLevel, changed);
  chunk.changed = join(chunk.changed, changed);
  if (paints_solid(brush)) chunk.filled = join(chunk.filled, changed);
}

void VoxelStore::read_chunk(Entry chunk, std::span<Material> materials) const {
  Occupancy pools;
  tree_.nodes.describe(pools);
  for_each_cube(cube_at({}, kChunkLevel), kBrickLevel, [&](const Cell& corner) {
    const BrickMaterials brick = tree_.nodes.materials_of(pools.brick_entry(chunk, corner));
    for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
      materials[dense_index(voxel_cell(corner, voxel))] = brick[voxel];
    }
    return true;
  });
}

void VoxelStore::start_streaming(const CellBox& bounds) {
  view_.streamed = true;
  expect_solid(bounds);
  Root& root = tree_.root;
  for_each_cube(bounds, root.level(), [&](const Cell& corner) {
    root[corner] = kGap;
    return true;
  });
  root.refresh(root.cells());
}

void VoxelStore::expect_solid(const CellBox& box) {
  tree_.solid_bounds = join(tree_.solid_bounds, box);
  reserve(box);
}

void VoxelStore::unload(const Cell& corner) {
  const Entry chunk = view_.chunk_entry(corner);
  if (chunk.is_gap()) return;
  set_chunk(corner, kGap);
  tree_.nodes.release(chunk, kChunkLevel);
}

void VoxelStore::set_chunk(const Cell& corner, Entry chunk) {
  Root& root = tree_.root;
  const Entry before = root[corner];
  root[corner] = with_chunk(before, root.level(), corner, chunk);
  if (changed_kind(before, root[corner])) root.refresh(cube_at(corner, kChunkLevel));
  update_view();
}

Entry VoxelStore::with_chunk(Entry entry, int level, const Cell& corner, Entry chunk) {
  if (level == kChunkLevel) return chunk;
  Nodes& nodes = tree_.nodes;
  const Entry table = entry.is_node() ? entry : nodes.divide(entry, level);
  const int below = child_level(level);
  const int index = child_index(corner, below, kTableBits);
  const Entry before = nodes.children(table, level)[index];
  const Entry after = with_chunk(before, below, corner, chunk);
  nodes.children(table, level)[index] = after;
  const bool unsettled = table != entry || changed_kind(before, after);
  return unsettled ? nodes.settle(table, level, cube_at(corner, kChunkLevel)) : table;
}

}  // namespace talus::internal
