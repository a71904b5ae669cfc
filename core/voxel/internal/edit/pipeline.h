// The one way that every edit and load reaches the tree: its brushes are binned by chunk, each
// chunk is painted on one thread, and then all are put back. Edits to different chunks commute, so
// that gives the result of painting in order.
#pragma once

#include <cstddef>
#include <vector>

#include "talus/core/voxel/internal/edit/brushes.h"
#include "talus/core/voxel/internal/edit/store.h"

namespace talus::internal {

using BrushVisitor = FunctionRef<void(const Brush&)>;

/// A list of brushes, which are made as they are needed, on any thread and more than once.
struct Strokes {
  std::size_t count;
  FunctionRef<void(std::size_t, BrushVisitor)> visit;
};

/// A chunk or a larger cube, the cells in it that have changed, and whether any became solid.
struct ChangedCube {
  CellBox cube;
  CellBox cells;
  bool filled;
};

struct PaintOptions {
  RunRanges run = in_one_range;
  EditOptions edit = {};
  /// Filled anew, perhaps with repeats, unless it is null.
  std::vector<ChangedCube>* changed = nullptr;
};

/// Paints all the strokes, or throws `Error` and paints none. It leaves gaps alone. Returns a box
/// around the cells that changed.
CellBox paint(VoxelStore& store, const Strokes& strokes, const PaintOptions& options = {});

inline CellBox paint(VoxelStore& store, const Brush& brush, const PaintOptions& options = {}) {
  return paint(store, {1, [&](std::size_t /*index*/, BrushVisitor visit) { visit(brush); }},
               options);
}

}  // namespace talus::internal
