#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/edit/pipeline.h"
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

/// Loads and evicts the chunks of a streamed collider, and keeps the edits of those that are not
/// loaded. Time is divided into epochs: no chunk that the current epoch has touched is evicted.
class ChunkStream {
 public:
  /// `store` is empty. It and `listener` outlive this. Throws `Error` if there is no `fill`.
  ChunkStream(VoxelStore& store, StreamOptions options, ChunkListener& listener);

  /// For a `store` that is a fork of the other's.
  ChunkStream(VoxelStore& store, const ChunkStream& other, ChunkListener& listener);

  /// Takes the other's place, once its store is a fork of the other's.
  void copy_from(const ChunkStream& other);

  /// Whether the two come from one terrain, and so have the same functions.
  bool is_related_to(const ChunkStream& other) const { return options_ == other.options_; }
  bool has_store() const { return static_cast<bool>(options_->store); }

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

  /// Loads the chunks that the strokes reach, and paints them: all, or none. Returns a box around
  /// the cells that they changed. `options.changed` is not null.
  CellBox paint(const Strokes& strokes, const PaintOptions& options);

  /// The same for edits in voxels, but it loads nothing. The chunks that it leaves for later count
  /// as changed throughout.
  CellBox apply_lazily(std::span<const VoxelEdit> edits, const PaintOptions& options);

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
    /// Replaces those voxels, unless it is null. Forks share it.
    std::shared_ptr<const PackedChunk> voxels;
    /// Still to be applied.
    std::vector<VoxelEdit> edits;

    static Kept of(std::span<const Material> dense);
    std::size_t memory_bytes() const;
  };

  /// The chunks that some strokes reach, and a box around all that they may fill.
  struct Reach {
    std::vector<CellBox> chunks;
    CellBox filled;
  };

  /// Throws `Error` if the strokes reach too much. Calls `visit(chunk, stroke)` along the way.
  Reach find_reach(const Strokes& strokes, FunctionRef<void(ChunkKey, std::size_t)> visit) const;
  CellBox paint_loaded(const Strokes& strokes, const Reach& reach, const PaintOptions& options);

  /// Paints a chunk that is not loaded. Returns whether it is edited.
  bool build(const Cell& corner, ChunkPainter& painter) const;
  void load_wave(std::span<const ChunkKey> keys, RunRanges run);

  /// Whether it holds more than this many sixteenths of the budget.
  bool is_over(std::size_t sixteenths) const;
  void evict(const LoadedChunks::Chunk& chunk);

  /// Evicts what it may, to keep to the budget and to leave room for `chunks` within the limit.
  void trim(std::size_t chunks, FunctionRef<void()> before_evicting);
  bool has_room(std::size_t chunks) const;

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
  std::shared_ptr<const StreamOptions> options_;
  CellBox bounds_;
  LoadedChunks loaded_;
  std::unordered_map<ChunkKey, Kept> kept_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t chunks_loaded_ = 0;
  std::uint64_t chunks_evicted_ = 0;
};

[[noreturn]] void throw_too_many_chunks();

}  // namespace talus::internal
