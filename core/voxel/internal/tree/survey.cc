#include "talus/core/voxel/internal/tree/survey.h"

#include <bit>

namespace talus::internal {

Content content_of(const Occupancy& voxels, const CellBox& box) {
  const CellBox inside = intersect(box, voxels.bounds);
  if (inside.empty()) return Content::kClear;
  bool met_gap = false;
  const auto is_clear = [&](const Cell& corner, int level, Entry entry) TALUS_INLINE_LAMBDA {
    met_gap |= entry.is_gap();
    return entry.is_clear() || (voxels.mask(entry) & bits_in_box(corner, level, inside)) == 0;
  };
  const auto look_up = [&](const Cell& corner) {
    return is_clear(corner, kBrickLevel, voxels.brick_entry(corner));
  };
  // For a few bricks, looking each one up is quicker than walking down to them. For more, the clear
  // box at one corner often settles it.
  const bool clear = largest(inside.max - inside.min) <= 8
                         ? for_each_cube(inside, kBrickLevel, look_up)
                         : shows_clear(voxels.brick_entry(inside.min), inside) ||
                               voxels.walk(inside, kBrickLevel, is_clear);
  if (!clear) return Content::kSolid;
  return met_gap ? Content::kUnknown : Content::kClear;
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
    if (entry.material() != kMixed) return entry.material() == material;
    for (; bits != 0; bits &= bits - 1) {
      const Cell cell = voxel_cell(corner, std::countr_zero(bits));
      if (voxels.solid_material(entry, cell) != material) return false;
    }
    return true;
  };
  return voxels.walk(box, kBrickLevel, matches) ? material : kAir;
}

}  // namespace talus::internal
