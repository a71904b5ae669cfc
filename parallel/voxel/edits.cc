#include "talus/parallel/voxel/edits.h"

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::parallel {

using internal::for_each_range;
using internal::Loading;

CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits) {
  return internal::apply_edits(internal::state_of(terrain), edits, for_each_range, Loading::kFirst);
}

void apply_lazily(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits) {
  internal::apply_edits(internal::state_of(terrain), edits, for_each_range, Loading::kOnceNeeded);
}

void preload(VoxelTerrainCollider& terrain, const CellBox& cells) {
  internal::state_of(terrain).preload(cells, for_each_range);
}

}  // namespace talus::parallel
