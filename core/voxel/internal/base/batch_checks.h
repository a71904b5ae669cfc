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

inline void check_columns(const HitBatch& hits, std::size_t count) {
  require_column("status", hits.status, count);
  allow_column("t", hits.t, count);
  allow_column("point", hits.point, count);
  allow_column("normal", hits.normal, count);
  allow_column("cell", hits.cell, count);
  allow_column("material", hits.material, count);
}

inline void check_columns(const ShapeBatch& shapes, std::size_t count) {
  allow_column("half_extents", shapes.half_extents, count);
  allow_column("radius", shapes.radius, count);
}

}  // namespace talus::internal
