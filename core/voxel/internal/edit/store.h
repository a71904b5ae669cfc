#pragma once

#include <bit>
#include <cstddef>
#include <span>

#include "talus/core/function_ref.h"
#include "talus/core/internal/access.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/edit/brushes.h"
#include "talus/core/voxel/internal/tree/nodes.h"
#include "talus/core/voxel/internal/tree/occupancy.h"
#include "talus/core/voxel/internal/tree/root.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {

/// A chunk that is painted apart from the tree, and then put back.
struct DetachedChunk {
  Cell corner;
  Entry entry = kGap;
  /// Around the cells that painting has changed, and those of them that may now be solid.
  CellBox changed;
  CellBox filled;
};

/// What a list of edits may add to an octree, and a box around those that are not of air.
struct EditCost {
  NodeCounts growth;
  CellBox filled;
};

/// An octree's memory, and the one routine that paints it.
class VoxelStore {
 public:
  explicit VoxelStore(const OctreeOptions& options);
  /// Gaps are copied as air.
  VoxelStore(const VoxelStore& other);
  VoxelStore& operator=(const VoxelStore&) = delete;

  const Occupancy& view() const { return view_; }
  const CellBox& world() const { return world_; }
  int depth() const { return std::bit_width(to_bits(world_.max.x)); }
  bool is_solid(Material material) const { return tree_.nodes.is_solid(material); }
  const Nodes& nodes() const { return tree_.nodes; }
  bool has_room(const NodeCounts& more) const { return tree_.nodes.has_room(more, memory_limit_); }
  std::size_t memory_bytes() const;

  /// Throws `Error` if an edit is out of range.
  EditCost cost_of(std::size_t count, FunctionRef<VoxelEdit(std::size_t)> edit_at) const;

  /// Makes the root cover `box` ahead of many small edits, so that it grows only once.
  void reserve(const CellBox& box);

  /// Throws `Error`, quickly, if painting with a brush of one material could pass the limit.
  void require_room(const Brush& brush) const;
  void require_room(const NodeCounts& more) const;

  /// Returns a box around the cells that changed. Call it after `require_room`, or within
  /// `all_or_nothing`.
  CellBox paint(const Brush& brush);

  /// Runs `work`, which adds at most `growth`. If that might not fit, it first keeps a copy to go
  /// back to, and throws `Error` if `work` reaches the limit.
  CellBox all_or_nothing(const NodeCounts& growth, FunctionRef<CellBox()> work);

  /// Gives back spare capacity.
  void shrink();

  /// Calls `change(i)` for each of `chunks`, perhaps on many threads, to paint it. They are
  /// different chunks within the root, and are given their entries first. Painting may reach
  /// `bricks` in all. Those that have been changed stay so if `change` throws.
  void change_chunks(std::span<DetachedChunk> chunks, double bricks, RunRanges run,
                     std::size_t grain, FunctionRef<void(std::size_t)> change);

  /// The chunk is not a gap.
  void paint(DetachedChunk& chunk, const Brush& brush);

  /// A chunk's materials, in which x runs fastest, then y, then z.
  void read_chunk(Entry chunk, std::span<Material> materials) const;

  /// Makes a new octree a streamed one, in which all of `bounds` is a gap.
  void start_streaming(const CellBox& bounds);

  /// Makes the root cover `box`, and counts it among the cells that may be solid.
  void expect_solid(const CellBox& box);

  /// Makes a gap of a chunk within the root.
  void unload(const Cell& corner);

 private:
  struct Tree {
    Nodes nodes;
    Root root;
    CellBox solid_bounds;
  };

  /// Paints one cube, and returns its new entry.
  Entry paint_cube(const Brush& brush, Entry entry, const Cell& corner, int level,
                   CellBox& changed);

  /// Gives a chunk within the root another entry, and frees nothing.
  void set_chunk(const Cell& corner, Entry chunk);
  Entry with_chunk(Entry entry, int level, const Cell& corner, Entry chunk);

  bool paints_solid(const Brush& brush) const;
  void update_view();

  CellBox world_;
  std::size_t memory_limit_;
  bool watch_limit_ = false;  // Only while there is a copy to go back to.
  Tree tree_;
  Occupancy view_;
};

/// It stays where it is, and current, for as long as the octree has its voxels.
inline const Occupancy& occupancy_of(const VoxelOctree& octree) { return store_of(octree).view(); }

}  // namespace talus::internal
