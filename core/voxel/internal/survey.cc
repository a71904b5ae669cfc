#include "talus/core/voxel/internal/survey.h"

#include <bit>

namespace talus::internal {

bool any_solid(const Occupancy& voxels, const CellBox& box) {
  const CellBox inside = intersect(box, voxels.bounds);
  if (inside.empty()) return false;
  // A clear entry tells how far the air around it reaches, which often settles the whole box.
  if (shows_clear(voxels.brick_entry(inside.min), inside)) return false;
  return !voxels.walk(inside, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    return is_clear(entry) || (voxels.mask(entry) & bits_in_box(corner, level, inside)) == 0;
  });
}

bool all_solid(const Occupancy& voxels, const CellBox& box) {
  return intersect(box, voxels.root_cells()) == box &&
         voxels.walk(box, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
           return (~voxels.mask(entry) & bits_in_box(corner, level, box)) == 0;
         });
}

Material uniform_material(const Occupancy& voxels, const CellBox& box) {
  if (intersect(box, voxels.root_cells()) != box) return kAir;
  const Material material = voxels.material(voxels.brick_entry(box.min), box.min);
  const auto matches = [&](const Cell& corner, int level, Entry entry) {
    std::uint64_t bits = bits_in_box(corner, level, box);
    if ((~voxels.mask(entry) & bits) != 0) return false;
    if (material_of(entry) != kMixed) return material_of(entry) == material;
    for (; bits != 0; bits &= bits - 1) {
      const Cell cell = voxel_cell(corner, std::countr_zero(bits));
      if (voxels.solid_material(entry, cell) != material) return false;
    }
    return true;
  };
  return voxels.walk(box, kBrickLevel, matches) ? material : kAir;
}

}  // namespace talus::internal
