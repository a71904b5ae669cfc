// Fills a new octree from a file.
#pragma once

#include <algorithm>

#include "talus/core/internal/access.h"
#include "talus/core/voxel/internal/edit/store.h"

namespace talus::internal {

/// Writes straight to the octree's store. The public loading calls would compact its node pools
/// after every call, and near the memory limit copy it so as to roll back. A reader needs neither:
/// it compacts once, in `finish`, and discards the octree if it fails.
class OctreeLoader {
 public:
  explicit OctreeLoader(VoxelOctree& octree) : store_(store_of(octree)) {}

  const CellBox& world() const { return store_.world(); }

  /// A few bytes can ask for more memory than can be filled in a second. So a reader first counts
  /// the nodes that it is sure to make. This throws `Error` once those alone pass the memory limit.
  void expect(NodeCounts nodes) const {
    // A root that needs no tables spans fewer cubes of `kTableLevel` than this.
    constexpr double kTablesInARoot = 4096;
    nodes.tables = std::max(nodes.tables - kTablesInARoot, 0.0);
    store_.require_room(nodes);
  }

  /// Makes room for many small brushes within `box`.
  void reserve(const CellBox& box) { store_.reserve(box); }

  /// Throws `Error` at the memory limit.
  void paint(const Brush& brush) {
    store_.require_room(brush);
    store_.paint(brush);
  }

  void finish() { store_.shrink(); }

 private:
  VoxelStore& store_;
};

}  // namespace talus::internal
