#include "talus/core/voxel/internal/probe/targets.h"

namespace talus::internal {

bool Targets::is_chosen(int material) const {
  return material != kAir && materials_->contains(static_cast<Material>(material));
}

std::uint64_t Targets::chosen_mask(Entry brick) const {
  if (!brick.is_mixed()) {
    if (!is_chosen(brick.material())) return 0;
    return brick.is_node() ? voxels_.mask(brick) : ~std::uint64_t{0};
  }
  std::uint64_t mask = 0;
  for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
    mask |= std::uint64_t{is_chosen(voxels_.solid_material(brick, voxel_cell({}, voxel)))} << voxel;
  }
  return mask;
}

}  // namespace talus::internal
