#include "talus/cli/voxel/sample.h"

#include <utility>

#include "talus/parallel/voxel/edits.h"

namespace talus::cli {

std::optional<VoxelTerrainCollider> sample_of(VoxelTerrainCollider& terrain) {
  if (!terrain.streamed_bounds()) return std::nullopt;
  parallel::preload(terrain, kSample);
  VoxelOctree octree = terrain.octree();
  // Whatever else happens to be loaded must not show.
  for (int axis = 0; axis < 3; ++axis) {
    CellBox before = octree.world_cells();
    CellBox after = before;
    before.max[axis] = kSample.min[axis];
    after.min[axis] = kSample.max[axis];
    octree.fill_box(before, kAir);
    octree.fill_box(after, kAir);
  }
  return VoxelTerrainCollider(
      std::move(octree),
      {.world_size = terrain.world_size(), .up = terrain.up(), .origin = terrain.origin()});
}

}  // namespace talus::cli
