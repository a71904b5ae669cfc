#include "talus/core/voxel/internal/voxelize/voxelize.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/voxelize/extent.h"
#include "talus/core/voxel/internal/voxelize/geometry_brush.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {

CellBox internal::voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry,
                           const Progress& progress, RunRanges run) {
  const DefaultFloatMode float_mode;
  const VoxelScale scale = scale_of(terrain);
  const Extent extent = extent_of(geometry, scale.up);
  if (!extent.bounds) return {};
  // A cutter may pass the edge of a small world, since there is nothing there to carve.
  const int depth = extent.adds ? terrain.octree().depth() : kMaxOctreeDepth;
  const VoxelStore& store = store_of(terrain.octree());
  require_room(extent, scale.size, depth, store);
  if (!is_in_world(extent, scale, depth)) {
    throw Error("the geometry reaches outside the world, which ends " +
                to_text(scale.size * (1 << (depth - 1))) + " from its origin");
  }
  const VoxelizeJob job = {store, grow(cells_touching(*extent.bounds, scale), 1), scale, run,
                           progress};
  const auto brush = std::visit([&](const auto& kind) { return brush_of(kind, job); }, geometry);
  const CellBox changed = paint(state_of(terrain), *brush, run);
  if (progress) progress(1);
  return changed;
}

CellBox voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry,
                 const Progress& progress) {
  return internal::voxelize(terrain, geometry, progress, internal::in_one_range);
}

}  // namespace talus
