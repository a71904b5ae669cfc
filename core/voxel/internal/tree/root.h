#pragma once

#include <cstddef>
#include <vector>

#include "talus/core/voxel/internal/tree/nodes.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// The top of an octree: a direct table over the bounds in use, which grows with them.
class Root {
 public:
  int level() const { return shape_.root_level; }
  CellBox cells() const { return shape_.root_cells(); }

  /// The entry of the cube at `corner`, which is within `cells()`.
  Entry& operator[](const Cell& corner) { return entries_[shape_.root_index(corner)]; }

  /// Grows to cover `box`, which is within `world`. If the table would pass 2^18 entries, its cubes
  /// become 16 times as wide, and the present ones move down into tables of `nodes`.
  void cover(const CellBox& box, const CellBox& world, Nodes& nodes);

  /// Brings clear boxes up to date, after the entries that `box` reaches have changed.
  void refresh(const CellBox& box);

  std::size_t memory_bytes() const { return entries_.capacity() * sizeof(Entry); }

  /// Points `view` at the table.
  void describe(Occupancy& view) const;

 private:
  /// Moves the entries into a new table over `box`, at `level()` or one table's worth above.
  void rebuild(const CellBox& box, int new_level, Nodes& nodes);

  CellBox in_use_;
  Occupancy shape_;  // Only its origin, size, level and strides.
  std::vector<Entry> entries_ = {Entry::clear(kChunkLevel, kAir)};
};

}  // namespace talus::internal
