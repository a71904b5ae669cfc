#pragma once

#include <cstddef>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/internal/brushes.h"
#include "talus/core/voxel/internal/nodes.h"
#include "talus/core/voxel/internal/occupancy.h"
#include "talus/core/voxel/internal/root.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {

/// An octree's memory, and the one routine that changes it.
class VoxelStore {
 public:
  explicit VoxelStore(const OctreeOptions& options);
  VoxelStore(const VoxelStore& other);
  VoxelStore& operator=(const VoxelStore&) = delete;

  const Occupancy& view() const { return view_; }
  const CellBox& world() const { return world_; }
  bool is_solid(Material material) const { return tree_.nodes.is_solid(material); }
  std::size_t memory_bytes() const;

  /// Makes the root cover `box` ahead of many small edits, so that it grows only once.
  void reserve(const CellBox& box);

  /// Throws `Error`, quickly, if painting with a brush of one material could pass the limit.
  void require_room(const Brush& brush) const;

  /// Returns a box around the cells that changed. Call it after `require_room`, or within
  /// `all_or_nothing`.
  CellBox paint(const Brush& brush);

  /// Runs `work`, which adds at most `growth`. If that might not fit, it first keeps a copy to go
  /// back to, and throws `Error` if `work` reaches the limit.
  CellBox all_or_nothing(const NodeCounts& growth, FunctionRef<CellBox()> work);

  /// Gives back spare capacity.
  void shrink();

 private:
  struct Tree {
    Nodes nodes;
    Root root;
    CellBox solid_bounds;
  };

  /// Paints one cube, and returns its new entry.
  Entry paint_cube(const Brush& brush, Entry entry, const Cell& corner, int level,
                   CellBox& changed);

  void require_room(const NodeCounts& more) const;
  void update_view();

  CellBox world_;
  std::size_t memory_limit_;
  bool watch_limit_ = false;  // Only while there is a copy to go back to.
  Tree tree_;
  Occupancy view_;
};

}  // namespace talus::internal
