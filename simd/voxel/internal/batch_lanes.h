// Moving shapes and hits between a batch's columns and lanes.
#pragma once

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/simd/internal/items.h"

namespace talus::internal {

template <class L, class T>
TALUS_INLINE ShapePath<L> load_paths(const Items<L>& items, const ShapeBatch& shapes,
                                     const Columns3<T>& from, const Floats<L>& motion) {
  const Shape& all = shapes.all;
  return {shapes.half_extents.x.empty()
              ? Floats<L>{all.half_extents.x, all.half_extents.y, all.half_extents.z}
              : items.load(shapes.half_extents),
          shapes.radius.empty() ? typename L::Float(all.radius) : items.load(shapes.radius),
          items.load(from), motion};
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
