// Edits to a streamed world, and what is kept of them.
#include <algorithm>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/edit/edits_by_chunk.h"
#include "talus/core/voxel/internal/stream/chunk_stream.h"

namespace talus::internal {
namespace {

/// Bounds the memory that binning a list takes, however often it covers the same chunks.
constexpr std::size_t kMostBinned = std::size_t{1} << 24;

/// 48 bytes each, against a few kilobytes for a packed chunk.
constexpr std::size_t kMostKeptEdits = 256;

/// The edits, binned and sorted by chunk, in a world that is air outside `content`. Throws `Error`
/// if there are too many.
std::vector<ChunkEdit> bin_edits(const CellBox& content, std::span<const VoxelEdit> edits) {
  double reached = 0;
  for (const VoxelEdit& edit : edits) {
    const double chunks = with_brush(
        content, edit, [](const Brush& brush) { return count_cubes(brush.bounds(), kChunkLevel); });
    if (chunks > kMaxChunksAtOnce) throw_too_many_chunks();
    reached += chunks;
  }
  if (reached > kMostBinned) {
    throw Error("these edits reach a chunk more than " + std::to_string(kMostBinned) +
                " times in all: apply them as shorter lists");
  }
  std::vector<ChunkEdit> binned;
  for (const VoxelEdit& edit : edits) {
    with_brush(content, edit, [&](const Brush& brush) { bin_edit(edit, brush, binned); });
  }
  sort_by_chunk(binned);
  return binned;
}

std::vector<CellBox> chunks_of(std::span<const ChunkEdit> binned) {
  std::vector<CellBox> chunks;
  for (const ChunkEdit& one : binned) {
    const CellBox chunk = cube_at(chunk_corner(one.chunk), kChunkLevel);
    if (chunks.empty() || chunks.back() != chunk) chunks.push_back(chunk);
  }
  return chunks;
}

}  // namespace

CellBox ChunkStream::apply(std::span<const VoxelEdit> edits, RunRanges run, Loading loading) {
  VoxelStore& voxels = store_;
  const EditCost cost =
      voxels.cost_of(edits.size(), [&](std::size_t index) { return edits[index]; });
  require_storable(cost.filled);
  std::vector<ChunkEdit> binned = bin_edits(join(voxels.view().bounds, cost.filled), edits);
  const std::vector<CellBox> chunks = chunks_of(binned);
  if (loading == Loading::kFirst) {
    require(chunks, run);
  } else {
    begin_epoch();
  }
  const auto is_loaded = [&](const Cell& cell) {
    return !voxels.view().chunk_entry(cell).is_gap();
  };
  const auto loaded = static_cast<double>(std::ranges::count_if(chunks, is_loaded, &CellBox::min));
  const NodeCounts growth = {.tables = std::min(cost.growth.tables, 2 * loaded),
                             .chunks = std::min(cost.growth.chunks, loaded),
                             .bricks = std::min(cost.growth.bricks, loaded * kChunkEntries)};
  // All that can fail comes before the first change.
  trim(growth, [] {});
  voxels.require_room(growth);
  for (const CellBox& chunk : chunks) settle_kept(chunk_key(chunk.min));

  const std::span<const ChunkEdit> later = std::ranges::stable_partition(
      binned, [&](const ChunkEdit& one) { return is_loaded(chunk_corner(one.chunk)); });
  const std::span<const ChunkEdit> now = std::span(binned).first(binned.size() - later.size());
  voxels.expect_solid(cost.filled);

  CellBox changed;
  for (const ChunkEdit& one : later) {
    keep(one.chunk, [&](Kept& kept) { kept.edits.push_back(*one.edit); });
    changed = join(changed, cube_at(chunk_corner(one.chunk), kChunkLevel));
  }
  paint_by_chunk(voxels, now, run, [&](const DetachedChunk& chunk) {
    loaded_.add(chunk_key(chunk.corner)).edited = true;
    changed = join(changed, chunk.changed);
  });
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
      store_.read_chunk(store_.view().chunk_entry(corner), voxels);
    } else if (!read_kept(key, voxels)) {
      continue;
    }
    visit(cube_at(corner, kChunkLevel), voxels);
  }
}

void ChunkStream::flush() {
  if (!options_.store) throw Error("only a streamed world with a store can be flushed");
  visit_edited(options_.store);
  kept_.clear();
  kept_bytes_ = 0;
  loaded_.for_each([](LoadedChunks::Chunk& chunk) { chunk.edited = false; });
}

bool ChunkStream::read_kept(ChunkKey key, DenseChunk& voxels) const {
  VoxelStore scratch({.depth = store_.depth()});
  DetachedChunk chunk = {.corner = chunk_corner(key)};
  const bool edited = build(scratch, chunk);
  scratch.read_chunk(chunk.entry, voxels);
  return edited;
}

void ChunkStream::read(const Cell& corner, DenseChunk& voxels) const {
  const DefaultFloatMode float_mode;
  if (const Entry entry = store_.view().chunk_entry(corner); !entry.is_gap()) {
    store_.read_chunk(entry, voxels);
  } else {
    read_kept(chunk_key(corner), voxels);
  }
}

void ChunkStream::settle_kept(ChunkKey key) {
  const auto found = kept_.find(key);
  if (found == kept_.end() || found->second.edits.size() < kMostKeptEdits) return;
  if (DenseChunk voxels; read_kept(key, voxels)) {
    keep(key, [&](Kept& kept) { kept = {.voxels = pack_chunk(voxels)}; });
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
  keep(key, [&](Kept& kept) { kept = {.voxels = pack_chunk(voxels)}; });
  store_.reserve(cells);
  store_.expect_solid(filled);
  store_.unload(chunk.min);
  loaded_.remove(key);
}

std::size_t ChunkStream::Kept::memory_bytes() const {
  constexpr std::size_t kOverhead = 112;  // A table's node and bucket, and the allocator's headers.
  return kOverhead + voxels.capacity() + edits.capacity() * sizeof(VoxelEdit);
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
  if (options_.store && join(bounds_, cells) != bounds_) {
    throw Error("a streamed world with a store takes no material outside its bounds");
  }
}

}  // namespace talus::internal
