// The columns that several voxel batches have. Each check throws `Error`, naming the column.
#pragma once

#include <cstddef>

#include "talus/core/geometry/shape.h"
#include "talus/core/internal/columns.h"
#include "talus/core/voxel/hit.h"

namespace talus::internal {

inline void check_columns(const PathBatch& paths) {
  require_column("from", paths.from, paths.size());
  require_column("motion", paths.motion, paths.size());
}

inline void check_columns(const ShapeBatch& shapes, std::size_t count) {
  allow_column("half_extents", shapes.half_extents, count);
  allow_column("radius", shapes.radius, count);
}

}  // namespace talus::internal
