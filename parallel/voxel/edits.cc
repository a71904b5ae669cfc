#include "talus/parallel/voxel/edits.h"

#include "talus/core/voxel/internal/edit/dense_brush.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::parallel {

using internal::for_each_range;
using internal::state_of;
using internal::store_of;

CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits) {
  return parallel::apply(terrain, edits, {});
}

CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits,
              const EditOptions& options) {
  return internal::apply_edits(state_of(terrain), edits, for_each_range, options);
}

void apply_lazily(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits) {
  internal::apply_lazily(state_of(terrain), edits, for_each_range);
}

CellBox load_dense(VoxelOctree& octree, const CellBox& box, std::span<const Material> materials) {
  const internal::DenseBrush brush(octree.world_cells(), box, materials, for_each_range);
  return paint(store_of(octree), brush, {for_each_range});
}

CellBox load_height_map(VoxelOctree& octree, const Cell& origin, int width,
                        std::span<const std::int32_t> heights, Material material) {
  const internal::HeightBrush brush(octree.world_cells(), origin, width, heights, material,
                                    for_each_range);
  return paint(store_of(octree), brush, {for_each_range});
}

CellBox load_dense(VoxelTerrainCollider& terrain, const CellBox& box,
                   std::span<const Material> materials) {
  return internal::load_dense(state_of(terrain), box, materials, for_each_range);
}

CellBox paste(VoxelTerrainCollider& terrain, const VoxelOctree& source, const Cell& offset,
              const PasteOptions& options) {
  return internal::paste(state_of(terrain), source, offset, options, for_each_range);
}

void read_dense(const VoxelTerrainCollider& terrain, const CellBox& box,
                std::span<Material> materials) {
  internal::read_dense(state_of(terrain), box, materials, for_each_range);
}

void preload(VoxelTerrainCollider& terrain, const CellBox& cells) {
  state_of(terrain).preload(cells, for_each_range);
}

}  // namespace talus::parallel
