// Moving shapes and hits between a batch's columns and lanes.
#pragma once

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/simd/internal/items.h"

namespace talus::internal {

/// Each item's own value, or `all` if the column is empty.
template <class L>
TALUS_INLINE typename L::Float load_or(const Items<L>& items, const std::span<const float>& column,
                                       float all) {
  return column.empty() ? typename L::Float(all) : items.load(column);
}

template <class L>
TALUS_INLINE Floats<L> load_or(const Items<L>& items, const Columns3<const float>& columns,
                               const Vec3& all) {
  return columns.x.empty() ? Floats<L>{all.x, all.y, all.z} : items.load(columns);
}

template <class L, class T>
TALUS_INLINE ShapePath<L> load_paths(const Items<L>& items, const ShapeBatch& shapes,
                                     const Columns3<T>& from, const Floats<L>& motion) {
  return {load_or(items, shapes.half_extents, shapes.all.half_extents),
          load_or(items, shapes.radius, shapes.all.radius), items.load(from), motion};
}

template <class L>
TALUS_INLINE void store_hits(const Items<L>& items, const HitBatch& hits, const HitLanes<L>& hit) {
  items.store(hits.status, hit.status);
  items.store(hits.t, hit.t);
  items.store(hits.point, hit.point);
  items.store(hits.normal, hit.normal);
  items.store(hits.cell, hit.cell);
  items.store(hits.material, hit.material);
}

}  // namespace talus::internal
