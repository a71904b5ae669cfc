#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/stream/loaded_chunks.h"
#include "talus/core/voxel/stream.h"

namespace talus::internal {

/// Whoever caches something that is made from the loaded voxels, within the same budget.
class ChunkListener {
 public:
  virtual std::size_t cached_bytes() const = 0;
  virtual void on_loaded() = 0;
  virtual void on_evicted(const CellBox& chunk) = 0;

 protected:
  ~ChunkListener() = default;
};

/// When the chunks that an edit reaches are loaded.
enum class Loading : std::uint8_t { kFirst, kOnceNeeded };

/// Loads and evicts the chunks of a streamed collider, and keeps the edits of those that are not
/// loaded. Time is divided into epochs: no chunk that the current epoch has touched is evicted.
class ChunkStream {
 public:
  /// `store` is empty. It and `listener` outlive this. Throws `Error` if there is no `fill`.
  ChunkStream(VoxelStore& store, StreamOptions options, ChunkListener& listener);

  const CellBox& bounds() const { return bounds_; }
  StreamStats stats() const;

  /// What it holds outside the octree.
  std::size_t memory_bytes() const { return loaded_.memory_bytes() + kept_bytes_; }

  /// Returns the new epoch's number.
  std::uint64_t begin_epoch() { return loaded_.begin_epoch(); }

  /// Marks the loaded chunks that a small box reaches as used in this epoch.
  void touch(const CellBox& cells);

  /// Appends to `gaps` the chunks that `cells` reach and that are not loaded. It may add repeats.
  /// Returns false if `cells`, or all the gaps, come to more than `kMaxChunksAtOnce`.
  bool find_gaps(const CellBox& cells, std::vector<ChunkKey>& gaps) const;

  /// Loads `gaps`, and evicts others to keep to the budget, calling `before_evicting` first. If it
  /// `may_stop`, it does so, and returns false, when the current epoch alone passes the budget.
  bool load(std::vector<ChunkKey>& gaps, RunRanges run, bool may_stop,
            FunctionRef<void()> before_evicting);

  /// Begins an epoch, and loads all that the boxes reach. Throws `Error` if that is too much.
  void require(std::span<const CellBox> boxes, RunRanges run);

  /// Keeps the chunks of these boxes, which were just required, until the next call.
  void pin(std::span<const CellBox> boxes);

  /// Applies edits in voxels: all, or none. Returns a box around the cells that they changed, and
  /// around all that they reach in chunks that are left for later.
  CellBox apply(std::span<const VoxelEdit> edits, RunRanges run, Loading loading);

  /// The voxels of the chunk at `corner`, loaded or not. It loads nothing, so any number of threads
  /// may ask at once.
  void read(const Cell& corner, DenseChunk& voxels) const;

  /// The collider's `flush`, `visit_edited_chunks` and `restore_chunk`.
  void flush();
  void visit_edited(FunctionRef<void(const CellBox&, std::span<const Material>)> visit) const;
  void restore(const CellBox& chunk, std::span<const Material> voxels);

 private:
  /// How a chunk that is not loaded differs from what `fill` gives.
  struct Kept {
    /// Replaces those voxels, unless it is empty.
    PackedChunk voxels;
    /// Still to be applied.
    std::vector<VoxelEdit> edits;

    std::size_t memory_bytes() const;
  };

  /// Paints a chunk that is not loaded into `nodes`. Returns whether it is edited.
  bool build(VoxelStore& nodes, DetachedChunk& chunk) const;
  void load_wave(std::span<const ChunkKey> keys, RunRanges run);

  /// Whether it holds more than this many sixteenths of the budget.
  bool is_over(std::size_t sixteenths) const;
  void evict(const LoadedChunks::Chunk& chunk);

  /// Evicts what it may, to keep to the budget and to leave `room` within the memory limit.
  void trim(const NodeCounts& room, FunctionRef<void()> before_evicting);

  /// Works out the voxels of a chunk that is not loaded. Returns whether they are edited.
  bool read_kept(ChunkKey key, DenseChunk& voxels) const;

  /// Applies the edits that are kept for a chunk, if they have come to outweigh its voxels.
  void settle_kept(ChunkKey key);

  /// Changes what is kept of a chunk.
  void keep(ChunkKey key, FunctionRef<void(Kept&)> change);
  void forget(ChunkKey key);

  /// Throws `Error` if material in `cells` would be handed to the store, and never asked back.
  void require_storable(const CellBox& cells) const;

  VoxelStore& store_;
  ChunkListener& listener_;
  StreamOptions options_;
  CellBox bounds_;
  LoadedChunks loaded_;
  std::unordered_map<ChunkKey, Kept> kept_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t chunks_loaded_ = 0;
  std::uint64_t chunks_evicted_ = 0;
};

[[noreturn]] void throw_too_many_chunks();

}  // namespace talus::internal
