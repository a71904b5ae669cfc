#include "talus/core/voxel/internal/tree_probe.h"

#include "talus/core/voxel/internal/survey.h"

namespace talus::internal {

bool TreeProbe::any_solid_in(const CellBox& box) const {
  // For a few bricks, looking each one up is quicker than walking down to them.
  if (largest(box.max - box.min) <= 8) {
    return !for_each_cube(box, kBrickLevel,
                          [&](const Cell& corner) { return solid_bits(corner, box) == 0; });
  }
  const CellBox near = intersect(box, voxels_.bounds);
  return !voxels_.walk(near, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    return (mask_of(entry, near) & bits_in_box(corner, level, near)) == 0;
  });
}

}  // namespace talus::internal
