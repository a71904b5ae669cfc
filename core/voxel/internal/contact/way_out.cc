// The contact of a shape whose centre is in solid, where no face is in front of it.
#include <bit>
#include <limits>
#include <optional>

#include "talus/core/voxel/internal/contact/contact_rule.h"
#include "talus/core/voxel/internal/contact/manifold.h"
#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus::internal {
namespace {

int ceiling_to_int(float value) { return -floor_to_int(-value); }

/// Where the solid that `box` overlaps ends, furthest in a direction. A uniform cube counts whole,
/// so that deep rock is crossed in a few steps.
std::optional<int> end_of_solid(const Occupancy& voxels, const CellBox& box, FaceDirection way) {
  const int axis = axis_of(way);
  const int sign = sign_of(way);
  std::optional<int> end;
  voxels.walk(box, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    const std::uint64_t bits = voxels.mask(entry) & bits_in_box(corner, level, box);
    if (bits == 0) return true;
    const bool whole = voxels.mask(entry) == ~std::uint64_t{0};
    const CellBox solid = whole ? cube_at(corner, level) : bounds_of_bits(corner, bits);
    const int side = sign > 0 ? solid.max[axis] : solid.min[axis];
    if (!end || sign * side > sign * *end) end = side;
    return true;
  });
  return end;
}

/// `cell` if it is solid, or else the first solid cell of `box`, which has one: by chunk, brick and
/// voxel, whatever the shape of the tree.
Cell solid_cell(const Occupancy& voxels, const CellBox& box, const Cell& cell) {
  if (voxels.is_solid(cell)) return cell;
  std::optional<Cell> first;
  voxels.walk(box, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    const std::uint64_t bits = voxels.mask(entry) & bits_in_box(corner, level, box);
    if (bits == 0) return true;
    const Cell found = level == kBrickLevel ? voxel_cell(corner, std::countr_zero(bits))
                                            : intersect(box, cube_at(corner, level)).min;
    if (!first || chunk_key(found) < chunk_key(*first)) first = found;
    return true;
  });
  return first.value_or(cell);
}

/// Slides `cells` until a run of `length` of them is in air. Nothing if that is `limit` or deeper.
std::optional<Penetration> slide_out(const Occupancy& voxels, const PlacedShape& shape,
                                     CellBox cells, int length, FaceDirection way, float limit,
                                     CellBox& wanted) {
  const int axis = axis_of(way);
  const int sign = sign_of(way);
  Penetration penetration = {.is_way_out = true};
  int plane = 0;
  while (const std::optional<int> end = end_of_solid(voxels, cells, way)) {
    plane = *end;
    const float ahead = to_float(sign) * (to_float(plane - shape.cell[axis]) - shape.centre[axis]);
    penetration.depth = shape.radius + (ahead + shape.half[axis]);
    if (penetration.depth >= limit) return std::nullopt;
    cells.min[axis] = sign > 0 ? plane : plane - length;
    cells.max[axis] = cells.min[axis] + length;
    if (wanted.empty() && !voxels.is_loaded(cells)) {
      // As far again as it has come, so that deep rock is not crossed anew for every chunk.
      constexpr int kFarthest = 8192;
      Cell onward;
      onward[axis] = sign * min(abs(plane - shape.cell[axis]), kFarthest) / length;
      wanted = join(cells, {cells.min + onward, cells.max + onward});
    }
  }
  Cell cell = shape.cell;
  cells.min[axis] = cell[axis] = sign > 0 ? plane - 1 : plane;
  cells.max[axis] = cells.min[axis] + 1;
  cell = solid_cell(voxels, cells, cell);
  penetration.face =
      Face::of(cube_at(cell, 0), way, voxels.material(voxels.brick_entry(cell), cell), 0);
  penetration.normal[axis] = to_float(sign);
  return penetration;
}

}  // namespace

Penetration find_way_out(const TerrainView& terrain, const PlacedShape& shape, CellBox& wanted) {
  const Occupancy& voxels = terrain.voxels;
  CellBox cells;
  Cell lengths;
  for (int axis = 0; axis < 3; ++axis) {
    const float reach = shape.half[axis] + shape.radius - kContactTouch;
    cells.min[axis] = shape.cell[axis] + min(floor_to_int(shape.centre[axis] - reach), 0);
    cells.max[axis] = shape.cell[axis] + max(ceiling_to_int(shape.centre[axis] + reach), 1);
    lengths[axis] = max(ceiling_to_int(2 * reach), 1);
  }
  if (!all_solid(voxels, cells)) {
    cells = cube_at(shape.cell, 0);
    lengths = {1, 1, 1};
  }
  const int up = axis_of(terrain.scale.up);
  const int across = kY + kZ - up;
  Penetration best = {.depth = std::numeric_limits<float>::infinity()};
  for (const FaceDirection way :
       {direction_of(up, true), direction_of(kX, true), direction_of(kX, false),
        direction_of(across, true), direction_of(across, false), direction_of(up, false)}) {
    best = slide_out(voxels, shape, cells, lengths[axis_of(way)], way, best.depth, wanted)
               .value_or(best);
  }
  return best;
}

}  // namespace talus::internal
