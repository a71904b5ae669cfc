// Shape casts, with an item in each lane.

#include "talus/core/voxel/internal/move/box_cast.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/round_cast.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/material_pass.h"
#include "talus/simd/voxel/internal/query_kernels.h"
#include "talus/simd/voxel/internal/window_probe.h"

namespace talus::internal {
namespace {

using Materials = MaterialPass<Lanes>;

template <class L>
TALUS_INLINE void store(const HitBatch& hits, Materials& materials, const Items<L>& items,
                        const HitLanes<L>& hit) {
  store_hits(items, hits, hit);
  materials.note(items, select(hit.found(), hit.cell, {kNowhere, kNowhere, kNowhere}));
}

/// Answers the local items that meet no gap. Returns the others.
template <class L>
TALUS_INLINE typename L::Mask cast_local(const TerrainView& terrain, const ShapePath<L>& path,
                                         const Items<L>& items, const HitBatch& hits,
                                         Materials& materials) {
  ShapeInput<L> input(terrain.scale, path);
  const auto local = items.present() && input.is_local(kLocalCastSize);
  input.keep_only(local);
  if (!any(local)) return true;
  WindowProbe<L> probe({terrain, items});
  HitLanes<L> hit;
  if (any(local && !input.round)) cast_box(probe, input, local && !input.round, hit);
  if (any(local && input.round)) cast_round<L>(probe, input, local && input.round, hit);
  hit.to_host(terrain.scale.up);
  if (!hits.point.x.empty()) hit.point = point_of(terrain.scale, path.from, path.motion, hit);
  store(hits, materials, items, hit);
  return !local || probe.met_gap();
}

void cast(const TerrainView& terrain, const ShapeBatch& shapes, const PathBatch& paths,
          const HitBatch& hits, Range range) {
  Materials::run(
      terrain, hits.material, range, [&](const Items<Lanes>& items, Materials& materials) {
        const auto path_of = [&](const auto& some) TALUS_INLINE_LAMBDA {
          return load_paths(some, shapes, paths.from, some.load(paths.motion));
        };
        Lanes::Mask others = true;
        if constexpr (Lanes::kWidth > 1)
          others = cast_local(terrain, path_of(items), items, hits, materials);
        items.for_each(others, [&](const Item& item) {
          store(hits, materials, item, cast_one_shape(terrain.for_item(item.first), path_of(item)));
        });
      });
}

}  // namespace

template <>
CastKernels kernel_table<CastKernels, kIsa>() {
  return {.cast = &cast};
}

}  // namespace talus::internal
