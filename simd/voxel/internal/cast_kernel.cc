// Shape casts, with an item in each lane.

#include "talus/core/voxel/internal/box_cast.h"
#include "talus/core/voxel/internal/one_item.h"
#include "talus/core/voxel/internal/round_cast.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/query_kernels.h"
#include "talus/simd/voxel/internal/window_probe.h"

namespace talus::internal {
namespace {

/// Answers the local items. Returns the others.
template <class L>
TALUS_INLINE typename L::Mask cast_local(const TerrainView& terrain, const ShapePath<L>& path,
                                         const Items<L>& items, const HitBatch& hits) {
  ShapeInput<L> input(terrain.scale, path);
  const auto local = items.present() && input.local;
  input.keep_only(local);
  WindowProbe<L> probe(terrain.voxels);
  HitLanes<L> hit;
  if (any(local && !input.round)) cast_box(probe, input, local && !input.round, hit);
  if (any(local && input.round)) cast_round<L>(probe, input, local && input.round, hit);
  if (!hits.point.x.empty()) {
    hit.point = select(hit.found(), point_of(terrain.scale, path.from, path.motion, hit), {});
  }
  if (!hits.material.empty())
    hit.material = select(hit.found(), probe.material(hit.cell), hit.material);
  items.store(hits, hit);
  return !local;
}

void cast(const TerrainView& terrain, const ShapeBatch& shapes, const PathBatch& paths,
          const HitBatch& hits, Range range) {
  for (std::size_t index = range.begin; index < range.end; index += Lanes::kWidth) {
    const Items<Lanes> items(index, range.end);
    Lanes::Mask others = true;
    if constexpr (Lanes::kWidth > 1) {
      others = cast_local(terrain, items.load(shapes, paths.from, items.load(paths.motion)), items,
                          hits);
    }
    items.for_each(others, [&](const Item& item) {
      item.store(hits,
                 cast_one_shape(terrain, item.load(shapes, paths.from, item.load(paths.motion))));
    });
  }
}

}  // namespace

template <>
CastKernels kernel_table<CastKernels, kIsa>() {
  return {.cast = &cast};
}

}  // namespace talus::internal
