#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/core/voxel/internal/tree/nodes.h"

namespace talus::internal {

/// One state of a world: a root, and a reference to each node below it. The root is a direct table
/// over the cells in use, which grows and shrinks with them.
///
/// Its arena outlives it. Making or destroying one takes a turn there.
class Tree {
 public:
  explicit Tree(Arena& arena) : arena_(arena) {}
  /// Shares the other's nodes.
  Tree(const Tree& other);
  /// Copies them, given a view of the other, and makes air of gaps.
  Tree(Arena& arena, const Tree& other, const Occupancy& source);
  Tree& operator=(const Tree&) = delete;
  ~Tree();

  /// A tree that has been handed to a second owner is never written again.
  void freeze() const { frozen_.store(true, std::memory_order_relaxed); }
  bool is_frozen() const { return frozen_.load(std::memory_order_relaxed); }

  /// Around every cell that is not air, and around the solid ones.
  const CellBox& in_use() const { return in_use_; }
  const CellBox& solid_bounds() const { return shape_.bounds; }
  void include(const CellBox& in_use, const CellBox& solid);

  /// What its nodes count toward the memory limit, whether they are shared or not.
  std::size_t node_bytes() const { return static_cast<std::size_t>(node_bytes_); }
  void add_bytes(std::int64_t bytes) { node_bytes_ += bytes; }
  std::size_t root_bytes() const { return entries_.capacity() * sizeof(Entry); }

  /// Grows the root to cover `box`, which is within `world`. If it would pass 2^18 entries, its
  /// cubes become larger, and the present ones move down into tables.
  void cover(const CellBox& box, const CellBox& world, Nodes& nodes);

  /// Takes smaller bounds, and shrinks the root if that saves much.
  void shrink_to(const CellBox& in_use, const CellBox& solid, Nodes& nodes);

  /// Makes gaps of the root's cubes that `box` reaches, in a tree that has no nodes.
  void fill_with_gaps(const CellBox& box);

  /// The entry of a cube within the root. The tables above it become this tree's alone.
  Entry open(const Cell& corner, int cube_level, Nodes& nodes);

  /// Gives a cube that is open another entry. It frees nothing.
  void set(const Cell& corner, int cube_level, Entry entry, const Nodes& nodes);

  /// Merges tables and renews clear boxes, after `open` and `set`.
  void settle(Nodes& nodes);

  /// Starts `view` anew, with the root and the bounds.
  void describe(Occupancy& view) const;

 private:
  int level() const { return shape_.root_level; }
  CellBox cells() const { return shape_.root_cells(); }

  /// Where a cube's entry is; or that of the uniform cube around it.
  Entry& place_of(const Cell& corner, int cube_level, const Nodes& nodes);

  /// Moves the cubes into a new root over `box`.
  void rebuild(const CellBox& box, int new_level, Nodes& nodes);
  /// A cube of any level and place, as another root would refer to it.
  Entry lend(const Cell& corner, int cube_level, Nodes& nodes);

  /// Brings the root's clear boxes up to date, in the groups that `box` reaches.
  void refresh(const CellBox& box);

  Arena& arena_;
  mutable std::atomic<bool> frozen_ = false;
  CellBox in_use_;
  std::int64_t node_bytes_ = 0;
  Occupancy shape_;  // Only the root's origin, size, level and strides, and the bounds.
  std::vector<Entry> entries_ = {Entry::clear(kChunkLevel, kAir)};
  /// The level and corner of each table, or group of the root, that `settle` has to look at.
  std::set<std::pair<int, ChunkKey>> unsettled_;
};

}  // namespace talus::internal
