#include "talus/core/voxel/internal/tree/survey.h"

#include <bit>
#include <optional>

#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {

namespace {

/// A cube's entry; or nothing, if it is larger than the root's cubes and reaches some.
std::optional<Entry> entry_of(const Occupancy& voxels, const Cell& corner, int level) {
  if (!overlap(cube_at(corner, level), voxels.root_cells())) return Entry::clear(level, kAir);
  if (level > voxels.root_level) return std::nullopt;
  Entry entry = voxels.root[voxels.root_index(corner)];
  for (int above = voxels.root_level; above > level && entry.is_node();
       above = child_level(above)) {
    entry = voxels.children(entry)[child_index(corner, child_level(above), kTableBits)];
  }
  return entry.at_level(level);
}

void compare(const Occupancy& a, const Occupancy& b, const CellBox& cells, int level,
             FunctionRef<void(const CellBox&)> visit) {
  for_each_cube(cells, level, [&](const Cell& corner) {
    const std::optional<Entry> ours = entry_of(a, corner, level);
    const std::optional<Entry> theirs = entry_of(b, corner, level);
    if (ours && ours == theirs) return true;
    const bool uniform = ours && theirs && !ours->is_node() && !theirs->is_node();
    const CellBox cube = cube_at(corner, level);
    uniform || level == kChunkLevel
        ? visit(cube)
        : compare(a, b, intersect(cube, cells), child_level(level), visit);
    return true;
  });
}

}  // namespace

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

CellBox find_solid_bounds(const Occupancy& voxels) {
  CellBox bounds;
  const auto add = [&](const Cell& corner, std::uint64_t bits) {
    bounds = join(bounds, bounds_of_bits(corner, bits));
    return true;
  };
  voxels.walk(voxels.bounds, kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    const CellBox cube = intersect(cube_at(corner, level), voxels.bounds);
    if (entry.slot() == kSolidSlot) bounds = join(bounds, cube);
    if (!entry.is_node() || join(bounds, cube) == bounds) return true;
    return for_each_solid_brick_of(voxels, entry, cube.min, cube.max - Cell{1, 1, 1}, add);
  });
  return bounds;
}

CellBox find_chunks_in_use(const Occupancy& voxels) {
  CellBox cells;
  voxels.walk(voxels.root_cells(), kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    if (!entry.is_all(kAir)) cells = join(cells, cube_at(corner, level));
    return true;
  });
  return cells;
}

void for_each_difference(const Occupancy& a, const Occupancy& b,
                         FunctionRef<void(const CellBox&)> visit) {
  const CellBox cells = join(a.root_cells(), b.root_cells());
  const int level = max(a.root_level, b.root_level);
  if (cells.empty() || a.root == b.root) return;
  if (a.root_cells() != b.root_cells() || a.root_level != b.root_level) {
    compare(a, b, cells, level, visit);
    return;
  }
  // Roots of one shape, as most are, go at the speed of memory.
  const int count = a.root_stride_z * a.root_size.z;
  for (int index = 0; index < count; ++index) {
    if (a.root[index] == b.root[index]) continue;
    const Cell cube = {index % a.root_stride_z / a.root_stride_x, index % a.root_stride_x,
                       index / a.root_stride_z};
    compare(a, b, cube_at((a.root_origin + cube) * (1 << level), level), level, visit);
  }
}

}  // namespace talus::internal
