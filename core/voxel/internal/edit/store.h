#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/internal/access.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/edit/painter.h"
#include "talus/core/voxel/internal/tree/tree.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {

/// An octree's voxels: the tree that it has now, and a view of that for queries.
class VoxelStore {
 public:
  explicit VoxelStore(const OctreeOptions& options);
  /// These make it a fork of the other, which takes no lock and copies nothing.
  VoxelStore(const VoxelStore& other);
  VoxelStore& operator=(const VoxelStore& other);

  /// A copy of the voxels, with air for gaps, in the arena of `family` or else in a new one.
  VoxelStore copy(const VoxelStore* family = nullptr) const;

  const Occupancy& view() const { return view_; }
  const CellBox& world() const { return world_; }
  const CellBox& in_use() const { return tree_->in_use(); }
  int depth() const { return std::bit_width(to_bits(world_.max.x)); }
  const Arena& arena() const { return hold_.arena(); }
  bool is_solid(Material material) const { return arena().solid().contains(material); }
  bool shares_tree_with(const VoxelStore& other) const { return tree_ == other.tree_; }

  /// Two stores with one stamp have the same nodes in the same slots, so a cache may go by it.
  std::uint64_t stamp() const { return stamp_; }

  /// What counts toward its memory limit; what is not in the arena; and both that and the arena.
  std::size_t node_bytes() const { return tree_->node_bytes(); }
  std::size_t root_bytes() const { return sizeof(Tree) + tree_->root_bytes(); }
  std::size_t memory_bytes() const { return sizeof *this + root_bytes() + arena().memory_bytes(); }

  /// The most that painting so many chunks and bricks adds, and whether that is sure to fit.
  static double most_bytes(double chunks, double bricks);
  bool has_room(double chunks, double bricks) const;

  /// Whether so many more bytes and bricks would fit. The second throws `Error` if not.
  bool fits(double bytes, double bricks) const;
  void require_fit(double bytes, double bricks) const;

  /// A state to go back to. Whatever is painted while it lives is painted on copies.
  std::shared_ptr<Tree> keep() const;
  void go_back(std::shared_ptr<Tree> kept);

  /// Makes the root cover `box`.
  void cover(const CellBox& box);

  /// Calls `paint(i, painter)` for each of `cubes`, perhaps on many threads, and then puts them
  /// into the tree, even if one throws. They are within the root, and do not overlap.
  void change(std::span<DetachedCube> cubes, RunRanges run, std::size_t grain,
              FunctionRef<void(std::size_t, ChunkPainter&)> paint);

  /// After an edit that has emptied cubes within `emptied`: shrinks the bounds, the root and the
  /// memory, where each has become too large.
  void shrink(const CellBox& emptied);

  /// Takes up the newest arrays of its family.
  void update_view();

  /// Makes a new octree a streamed one, in which all of `bounds` is a gap.
  void start_streaming(const CellBox& bounds);

  /// Makes the root cover `box` for good, and counts `solid` among the cells that may be so.
  void expect(const CellBox& box, const CellBox& solid);

  /// Makes a gap of a chunk within the root.
  void unload(const Cell& corner);

 private:
  VoxelStore(const CellBox& world, std::size_t memory_limit, const Arena::Hold& hold);

  /// Calls `work(tree, nodes)` on a tree that is this store's alone.
  template <class Work>
  void write(const Work& work);

  CellBox world_;
  std::size_t memory_limit_;
  Arena::Hold hold_;
  std::shared_ptr<Tree> tree_;
  Occupancy view_;
  std::uint64_t stamp_ = 0;
};

/// Never zero, and never the same twice.
std::uint64_t new_stamp();

/// It stays where it is, and current, for as long as the octree has its voxels.
inline const Occupancy& occupancy_of(const VoxelOctree& octree) { return store_of(octree).view(); }

/// As its options gave them, without air.
inline std::vector<Material> non_solid_materials_of(const VoxelOctree& octree) {
  std::vector<Material> materials;
  for (int number = 1; number < 256; ++number) {
    if (!octree.is_solid(static_cast<Material>(number)))
      materials.push_back(static_cast<Material>(number));
  }
  return materials;
}

inline VoxelOctree octree_of(const VoxelStore& store) {
  return Access::make<VoxelOctree>(std::make_unique<VoxelStore>(store));
}

}  // namespace talus::internal
