// Fills a new octree from a file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "talus/core/voxel/internal/edit/pipeline.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::internal {

/// Tables of this level are counted toward what a file needs, and larger ones are left out.
constexpr int kCountedTableLevel = kChunkLevel + kTableBits;

/// The nodes that a file is sure to make. They are doubles because they can pass any integer.
struct NodeCounts {
  double tables = 0;
  double chunks = 0;
  double bricks = 0;
  double mixed_bricks = 0;
};

/// Paints on the caller's oneTBB arena. A reader discards the octree if it fails.
class OctreeLoader {
 public:
  explicit OctreeLoader(VoxelOctree& octree) : store_(store_of(octree)) {}

  const CellBox& world() const { return store_.world(); }

  /// A few bytes can ask for more memory than can be filled in a second. So a reader first counts
  /// the nodes that it is sure to make. This throws `Error` once those alone pass the memory limit.
  void expect(const NodeCounts& nodes) const {
    // A root that needs no tables spans fewer cubes of their size than this.
    constexpr double kTablesInARoot = 16'384;
    const double tables = std::max(nodes.tables - kTablesInARoot, 0.0);
    store_.require_fit((tables + nodes.chunks) * kSlotBytes[kNodePool] +
                           nodes.bricks * kSlotBytes[kBrickPool] +
                           nodes.mixed_bricks * kSlotBytes[kBlockPool],
                       nodes.bricks);
  }

  /// Makes room for many small brushes within `box`.
  void reserve(const CellBox& box) { store_.cover(box); }

  /// These throw `Error` at the memory limit. A cell may wait for `finish`.
  void paint(const Strokes& strokes) { internal::paint(store_, strokes, {for_each_range}); }
  void set(const Cell& cell, Material material) {
    points_.push_back({cell, material});
    if (points_.size() == kPointsAtOnce) finish();
  }

  void finish() {
    paint({points_.size(), [&](std::size_t index, BrushVisitor visit) {
             visit(brush_for(world(), points_[index]));
           }});
    points_.clear();
  }

 private:
  static constexpr std::size_t kPointsAtOnce = std::size_t{1} << 16;

  VoxelStore& store_;
  std::vector<PointEdit> points_;
};

}  // namespace talus::internal
