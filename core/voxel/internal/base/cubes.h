// Cubes of cells that are aligned to their own size. A cube's `level` is the log2 of its edge.
#pragma once

#include "talus/core/geometry/bounds.h"
#include "talus/core/internal/assert.h"
#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// The corner of the cube of `level` that holds `cell`.
TALUS_INLINE Cell corner_of(const Cell& cell, int level) {
  return {cell.x >> level << level, cell.y >> level << level, cell.z >> level << level};
}

TALUS_INLINE CellBox cube_at(const Cell& corner, int level) {
  const int edge = 1 << level;
  return {corner, {corner.x + edge, corner.y + edge, corner.z + edge}};
}

/// Calls `visit(corner)` for each cube of `level` that `box` reaches, until it returns false.
/// Returns whether it reached the end. `box` must not be empty.
template <class Visit>
TALUS_INLINE bool for_each_cube(const CellBox& box, int level, Visit&& visit) {
  TALUS_ASSERT(!box.empty());
  const Cell first = corner_of(box.min, level);
  const int edge = 1 << level;
  for (int z = first.z; z < box.max.z; z += edge) {
    for (int x = first.x; x < box.max.x; x += edge) {
      for (int y = first.y; y < box.max.y; y += edge) {
        if (!visit(Cell{x, y, z})) return false;
      }
    }
  }
  return true;
}

/// How many cubes of `level` the cells reach, on each axis.
inline Point cubes_reached(const CellBox& cells, int level) {
  Point counts;
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = ((cells.max[axis] - 1) >> level) - (cells.min[axis] >> level) + 1;
  }
  return counts;
}

/// The same in all.
inline double count_cubes(const CellBox& cells, int level) {
  const Point counts = cubes_reached(cells, level);
  return cells.empty() ? 0 : counts.x * counts.y * counts.z;
}

}  // namespace talus::internal
