#include "talus/core/voxel/internal/tree/survey.h"

#include <bit>

namespace talus::internal {

Content content_of_large(const Occupancy& voxels, const CellBox& box) {
  if (shows_clear(voxels.brick_entry(box.min), box)) return Content::kClear;
  bool met_gap = false;
  const bool clear = voxels.walk(box, kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    met_gap |= entry.is_gap();
    if (!entry.is_node()) return entry.slot() != kSolidSlot;
    return !any_solid(voxels, intersect(box, cube_at(corner, level)));
  });
  if (!clear) return Content::kSolid;
  return met_gap ? Content::kUnknown : Content::kClear;
}

Content content_of(const Occupancy& voxels, const CellBox& box) {
  // For a few bricks, looking each one up is quicker than reading summaries.
  const Cell size = per_axis(
      TALUS_AXIS(axis) { return to_int(to_bits(box.max[axis]) - to_bits(box.min[axis]) - 1); });
  if (((size.x | size.y | size.z) & ~3) != 0 || voxels.streamed)
    return content_of_inline(voxels, box);
  const auto is_clear = [&](const Cell& corner) TALUS_INLINE_LAMBDA {
    const std::uint64_t mask = voxels.mask(voxels.brick_entry(corner));
    return mask == 0 || (mask & brick_bits(corner, box)) == 0;
  };
  return for_each_cube(box, kBrickLevel, is_clear) ? Content::kClear : Content::kSolid;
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
