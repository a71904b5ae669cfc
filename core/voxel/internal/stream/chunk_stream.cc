// Loading and evicting. chunk_stream_edits.cc has the rest.
#include "talus/core/voxel/internal/stream/chunk_stream.h"

#include <algorithm>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"

namespace talus::internal {
namespace {

/// The budget is checked between waves, each of which adds at most 5 MB.
constexpr std::size_t kChunksAWave = 128;

/// Visits the chunks that `cells` reach. Those outside the root are air, and never gaps.
template <class Visit>
void for_each_key(const Occupancy& voxels, const CellBox& cells, const Visit& visit) {
  const CellBox inside = intersect(cells, voxels.root_cells());
  if (inside.empty()) return;
  for_each_cube(inside, kChunkLevel, [&](const Cell& corner) {
    visit(chunk_key(corner));
    return true;
  });
}

}  // namespace

void throw_too_many_chunks() {
  throw Error("this needs more than " + std::to_string(kMaxChunksAtOnce) +
              " chunks of a streamed world at once");
}

ChunkStream::ChunkStream(VoxelStore& store, StreamOptions options, ChunkListener& listener)
    : store_(store),
      listener_(listener),
      options_(std::make_shared<StreamOptions>(std::move(options))),
      bounds_(intersect(store_.world(), options_->bounds.value_or(store_.world()))) {
  if (!options_->fill) throw Error("a streamed world needs a fill function");
  if (bounds_.empty()) throw Error("a streamed world's bounds must hold some of its cells");
  store_.start_streaming(bounds_);
}

ChunkStream::ChunkStream(VoxelStore& store, const ChunkStream& other, ChunkListener& listener)
    : store_(store), listener_(listener), options_(other.options_), bounds_(other.bounds_) {
  copy_from(other);
}

void ChunkStream::copy_from(const ChunkStream& other) {
  loaded_ = other.loaded_.copy();
  kept_ = other.kept_;
  kept_bytes_ = other.kept_bytes_;
}

StreamStats ChunkStream::stats() const {
  return {.loaded_chunks = loaded_.size(),
          .loaded_bytes = store_.node_bytes() + loaded_.memory_bytes(),
          .kept_chunks = kept_.size(),
          .kept_bytes = kept_bytes_,
          .chunks_loaded = chunks_loaded_,
          .chunks_evicted = chunks_evicted_};
}

void ChunkStream::touch(const CellBox& cells) {
  for_each_key(store_.view(), cells, [&](ChunkKey key) { loaded_.touch(key); });
}

bool ChunkStream::find_gaps(const CellBox& cells, std::vector<ChunkKey>& gaps) const {
  const CellBox inside = intersect(cells, store_.view().root_cells());
  if (count_cubes(inside, kChunkLevel) > kMaxChunksAtOnce) return false;
  for_each_key(store_.view(), inside, [&](ChunkKey key) {
    if (store_.view().chunk_entry(chunk_corner(key)).is_gap()) gaps.push_back(key);
  });
  if (gaps.size() <= 2 * kMaxChunksAtOnce) return true;
  remove_repeats(gaps);
  return gaps.size() <= kMaxChunksAtOnce;
}

bool ChunkStream::load(std::vector<ChunkKey>& gaps, RunRanges run, bool may_stop,
                       FunctionRef<void()> before_evicting) {
  remove_repeats(gaps);
  for (std::span<const ChunkKey> left = gaps;;) {
    std::size_t count = std::min(left.size(), kChunksAWave);
    trim(count, before_evicting);
    if (may_stop && left.size() < gaps.size() && is_over(16)) return false;
    if (left.empty()) return true;
    while (count > 0 && !has_room(count)) count /= 2;
    if (count == 0 && may_stop) return false;
    if (count == 0)
      throw Error("the chunks that are needed at once could pass the voxels' memory limit");
    load_wave(left.first(count), run);
    left = left.subspan(count);
  }
}

bool ChunkStream::has_room(std::size_t chunks) const {
  const auto count = static_cast<double>(chunks);
  const std::size_t bricks = store_.arena().bricks_in_use() + chunks * kChunkEntries;
  return store_.fits(VoxelStore::most_bytes(count, count * kChunkEntries),
                     static_cast<double>(bricks));
}

void ChunkStream::trim(std::size_t chunks, FunctionRef<void()> before_evicting) {
  if (!is_over(16) && has_room(chunks)) return;
  before_evicting();
  // A little more than needed, so that `before_evicting` is seldom called.
  while ((is_over(15) || !has_room(chunks)) && loaded_.oldest() != nullptr)
    evict(*loaded_.oldest());
}

void ChunkStream::require(std::span<const CellBox> boxes, RunRanges run) {
  std::vector<ChunkKey> gaps;
  for (const CellBox& cells : boxes) {
    if (!find_gaps(cells, gaps)) throw_too_many_chunks();
  }
  remove_repeats(gaps);
  if (gaps.size() > kMaxChunksAtOnce) throw_too_many_chunks();
  begin_epoch();
  for (const CellBox& cells : boxes) touch(cells);
  load(gaps, run, false, [] {});
}

void ChunkStream::pin(std::span<const CellBox> boxes) {
  loaded_.unpin_all();
  for (const CellBox& cells : boxes) {
    for_each_key(store_.view(), cells, [&](ChunkKey key) { loaded_.pin(key); });
  }
}

bool ChunkStream::build(const Cell& corner, ChunkPainter& painter) const {
  const CellBox cube = cube_at(corner, kChunkLevel);
  const auto found = kept_.find(chunk_key(corner));
  const Kept* const kept = found != kept_.end() ? &found->second : nullptr;
  bool edited = kept != nullptr && kept->voxels;
  const CellBox& within = edited ? store_.world() : bounds_;
  DenseChunk voxels{};
  painter.rest();
  if (edited) {
    unpack_chunk(*kept->voxels, voxels);
  } else if (!intersect(cube, within).empty()) {
    options_->fill(cube, voxels);
  }
  painter.fill_gap();
  painter.stroke(DenseBrush(within, cube, voxels));
  if (kept == nullptr) return false;
  for (const VoxelEdit& edit : kept->edits) {
    with_brush(store_.world(), edit, [&](const Brush& brush) { edited |= painter.stroke(brush); });
  }
  return edited;
}

void ChunkStream::load_wave(std::span<const ChunkKey> keys, RunRanges run) {
  std::vector<DetachedCube> chunks;
  for (const ChunkKey key : keys) chunks.push_back({.corner = chunk_corner(key)});
  std::vector<std::uint8_t> edited(keys.size());
  const auto record = [&] {
    listener_.on_loaded();
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (chunks[index].entry.is_gap()) continue;
      loaded_.add(keys[index]).edited = edited[index] != 0;
      forget(keys[index]);
      ++chunks_loaded_;
    }
  };
  try {
    store_.change(chunks, run, 1, [&](std::size_t index, ChunkPainter& painter) {
      edited[index] = build(chunks[index].corner, painter) ? 1 : 0;
    });
  } catch (...) {
    record();  // The chunks that were filled before one failed are in the tree.
    throw;
  }
  record();
}

bool ChunkStream::is_over(std::size_t sixteenths) const {
  const std::size_t bytes = stats().loaded_bytes + listener_.cached_bytes();
  // However large the budget, an entry can number only so many bricks.
  constexpr std::size_t kBrickBudget = std::size_t{kSlotLimit} / 4 * 3;
  return bytes > options_->memory_budget / 16 * sixteenths ||
         store_.arena().bricks_in_use() > kBrickBudget / 16 * sixteenths;
}

void ChunkStream::evict(const LoadedChunks::Chunk& chunk) {
  const ChunkKey key = chunk.key;
  const CellBox cube = cube_at(chunk_corner(key), kChunkLevel);
  if (chunk.edited) {
    DenseChunk voxels;
    read_dense(store_.view(), cube, voxels);
    if (options_->store) {
      options_->store(cube, voxels);
    } else {
      keep(key, [&](Kept& kept) { kept = Kept::of(voxels); });
    }
  }
  store_.unload(cube.min);
  listener_.on_evicted(cube);
  loaded_.remove(key);
  ++chunks_evicted_;
}

}  // namespace talus::internal
