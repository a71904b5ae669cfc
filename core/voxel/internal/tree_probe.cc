#include "talus/core/voxel/internal/tree_probe.h"

namespace talus::internal {

bool TreeProbe::any_solid_in(const CellBox& box) const {
  // For a few bricks, looking each one up is quicker than walking down to them.
  if (largest(box.max - box.min) <= 8) {
    return !for_each_cube(box, kBrickLevel,
                          [&](const Cell& corner) { return solid_bits(corner, box) == 0; });
  }
  const CellBox near = intersect(box, voxels_.bounds);
  return !voxels_.walk(near, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    const std::uint64_t mask = mask_of(entry, near);
    return (level == kBrickLevel ? mask & brick_bits(corner, near) : mask) == 0;
  });
}

}  // namespace talus::internal
