// Edits to a streamed world, and what is kept of them.
#include <algorithm>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"
#include "talus/core/voxel/internal/stream/chunk_stream.h"

namespace talus::internal {
namespace {

/// Bounds the memory that binning a list takes, however often it covers the same chunks.
constexpr std::size_t kMostBinned = std::size_t{1} << 24;

/// 48 bytes each, against a few kilobytes for a packed chunk.
constexpr std::size_t kMostKeptEdits = 256;

}  // namespace

ChunkStream::Reach ChunkStream::find_reach(const Strokes& strokes,
                                           FunctionRef<void(ChunkKey, std::size_t)> visit) const {
  Reach reach;
  const auto for_each_brush = [&](const auto& with) {
    for (std::size_t index = 0; index < strokes.count; ++index)
      strokes.visit(index, [&](const Brush& brush) { with(brush, index); });
  };
  for_each_brush([&](const Brush& brush, std::size_t /*index*/) {
    reach.filled = join(reach.filled, brush.filled());
  });
  require_storable(reach.filled);

  // The world is air outside this.
  const CellBox content = join(store_.view().bounds, reach.filled);
  double reached = 0;
  for_each_brush([&](const Brush& brush, std::size_t /*index*/) {
    const double chunks = count_cubes(intersect(brush.bounds(), content), kChunkLevel);
    if (chunks > kMaxChunksAtOnce) throw_too_many_chunks();
    if ((reached += chunks) <= kMostBinned) return;
    throw Error("these edits reach a chunk more than " + std::to_string(kMostBinned) +
                " times in all: apply them as shorter lists");
  });
  std::vector<ChunkKey> keys;
  for_each_brush([&](const Brush& brush, std::size_t index) {
    const CellBox cells = intersect(brush.bounds(), content);
    if (cells.empty()) return;
    for_each_cube(cells, kChunkLevel, [&](const Cell& corner) {
      constexpr Entry kAnyChunk = Entry::of_slot(kFirstNodeSlot, kAir);
      const Cover cover = brush.cover(cube_at(corner, kChunkLevel), kAnyChunk, MaterialSet::all());
      if (cover.coverage != Coverage::kNone) visit(keys.emplace_back(chunk_key(corner)), index);
      return true;
    });
  });
  remove_repeats(keys);
  for (const ChunkKey key : keys) reach.chunks.push_back(cube_at(chunk_corner(key), kChunkLevel));
  return reach;
}

CellBox ChunkStream::paint_loaded(const Strokes& strokes, const Reach& reach,
                                  const PaintOptions& options) {
  const auto is_loaded = [&](const CellBox& chunk) { return store_.view().is_loaded(chunk); };
  trim(static_cast<std::size_t>(std::ranges::count_if(reach.chunks, is_loaded)), [] {});
  store_.expect(reach.filled, reach.filled);
  const CellBox changed = internal::paint(store_, strokes, options);
  for (const ChangedCube& chunk : *options.changed)
    loaded_.add(chunk_key(chunk.cube.min)).edited = true;
  return changed;
}

CellBox ChunkStream::paint(const Strokes& strokes, const PaintOptions& options) {
  const Reach reach = find_reach(strokes, [](ChunkKey /*chunk*/, std::size_t /*stroke*/) {});
  require(reach.chunks, options.run);
  return paint_loaded(strokes, reach, options);
}

CellBox ChunkStream::apply_lazily(std::span<const VoxelEdit> edits, const PaintOptions& options) {
  const auto brushes = [&](std::size_t index, BrushVisitor visit) {
    with_brush(store_.world(), edits[index], visit);
  };
  const Strokes strokes = {edits.size(), brushes};
  std::vector<std::pair<ChunkKey, std::size_t>> reached;
  const Reach reach = find_reach(
      strokes, [&](ChunkKey chunk, std::size_t stroke) { reached.emplace_back(chunk, stroke); });
  begin_epoch();
  // All that can fail comes before the first change.
  for (const CellBox& chunk : reach.chunks) settle_kept(chunk_key(chunk.min));
  CellBox changed = paint_loaded(strokes, reach, options);
  for (const auto& [key, stroke] : reached) {
    const CellBox chunk = cube_at(chunk_corner(key), kChunkLevel);
    if (store_.view().is_loaded(chunk)) continue;
    keep(key, [&](Kept& kept) { kept.edits.push_back(edits[stroke]); });
    changed = join(changed, chunk);
    options.changed->push_back({chunk, chunk, true});
  }
  return changed;
}

void ChunkStream::visit_edited(
    FunctionRef<void(const CellBox&, std::span<const Material>)> visit) const {
  const DefaultFloatMode float_mode;
  std::vector<ChunkKey> keys;
  for (const auto& [key, kept] : kept_) keys.push_back(key);
  loaded_.for_each([&](const LoadedChunks::Chunk& chunk) {
    if (chunk.edited) keys.push_back(chunk.key);
  });
  std::ranges::sort(keys);
  DenseChunk voxels;
  for (const ChunkKey key : keys) {
    const Cell corner = chunk_corner(key);
    if (!kept_.contains(key)) {
      read_dense(store_.view(), cube_at(corner, kChunkLevel), voxels);
    } else if (!read_kept(key, voxels)) {
      continue;
    }
    visit(cube_at(corner, kChunkLevel), voxels);
  }
}

void ChunkStream::flush() {
  if (!options_->store) throw Error("only a streamed world with a store can be flushed");
  visit_edited(options_->store);
  kept_.clear();
  kept_bytes_ = 0;
  loaded_.mark_unedited();
}

bool ChunkStream::read_kept(ChunkKey key, DenseChunk& voxels) const {
  VoxelStore scratch({.depth = store_.depth()});
  DetachedCube chunk = {.corner = chunk_corner(key)};
  const CellBox cube = cube_at(chunk.corner, kChunkLevel);
  bool edited = false;
  scratch.cover(intersect(cube, scratch.world()));
  scratch.change({&chunk, 1}, in_one_range, 1, [&](std::size_t /*index*/, ChunkPainter& painter) {
    edited = build(chunk.corner, painter);
  });
  read_dense(scratch.view(), cube, voxels);
  return edited;
}

void ChunkStream::read(const Cell& corner, DenseChunk& voxels) const {
  const DefaultFloatMode float_mode;
  if (!store_.view().chunk_entry(corner).is_gap()) {
    read_dense(store_.view(), cube_at(corner, kChunkLevel), voxels);
  } else {
    read_kept(chunk_key(corner), voxels);
  }
}

void ChunkStream::settle_kept(ChunkKey key) {
  const auto found = kept_.find(key);
  if (found == kept_.end() || found->second.edits.size() < kMostKeptEdits) return;
  if (DenseChunk voxels; read_kept(key, voxels)) {
    keep(key, [&](Kept& kept) { kept = Kept::of(voxels); });
  } else {
    forget(key);
  }
}

void ChunkStream::restore(const CellBox& chunk, std::span<const Material> voxels) {
  const CellBox cells = intersect(chunk, store_.world());
  if (cells.empty() || chunk != cube_at(corner_of(cells.min, kChunkLevel), kChunkLevel)) {
    throw Error("these cells are not a chunk of the world");
  }
  if (voxels.size() != DenseChunk().size())
    throw_wrong_length("voxels", voxels.size(), DenseChunk().size());
  CellBox filled;
  for_each_cube(cells, 0, [&](const Cell& cell) {
    if (!filled.contains(cell) && voxels[dense_index(cell - chunk.min)] != kAir) {
      filled = join(filled, cube_at(cell, 0));
    }
    return true;
  });
  require_storable(filled);
  const ChunkKey key = chunk_key(chunk.min);
  keep(key, [&](Kept& kept) { kept = Kept::of(voxels); });
  store_.expect(cells, filled);
  store_.unload(chunk.min);
  begin_epoch();
  loaded_.remove(key);
}

ChunkStream::Kept ChunkStream::Kept::of(std::span<const Material> dense) {
  return {.voxels = std::make_shared<PackedChunk>(pack_chunk(dense))};
}

std::size_t ChunkStream::Kept::memory_bytes() const {
  constexpr std::size_t kOverhead = 160;  // A table's node and bucket, and the allocator's headers.
  return kOverhead + (voxels ? voxels->size() : 0) + edits.size() * sizeof(VoxelEdit);
}

void ChunkStream::keep(ChunkKey key, FunctionRef<void(Kept&)> change) {
  const auto [place, added] = kept_.try_emplace(key);
  const std::size_t before = place->second.memory_bytes();
  if (added) kept_bytes_ += before;
  change(place->second);
  kept_bytes_ += place->second.memory_bytes() - before;
}

void ChunkStream::forget(ChunkKey key) {
  if (const auto node = kept_.extract(key)) kept_bytes_ -= node.mapped().memory_bytes();
}

void ChunkStream::require_storable(const CellBox& cells) const {
  if (options_->store && join(bounds_, cells) != bounds_) {
    throw Error("a streamed world with a store takes no material outside its bounds");
  }
}

}  // namespace talus::internal
