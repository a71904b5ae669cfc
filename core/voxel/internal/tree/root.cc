#include "talus/core/voxel/internal/tree/root.h"

#include <utility>

namespace talus::internal {
namespace {

/// A megabyte: most of it stays in cache, and any world of 2,048 voxels an edge needs no tables.
constexpr std::int64_t kMaxEntries = 1 << 18;

/// The cubes of `level` that `box` reaches, counted in cubes.
CellBox in_cubes(const CellBox& box, int level) {
  CellBox cubes;
  for (int axis = 0; axis < 3; ++axis) {
    cubes.min[axis] = box.min[axis] >> level;
    cubes.max[axis] = ((box.max[axis] - 1) >> level) + 1;
  }
  return cubes;
}

bool fits(const CellBox& box, int level) {
  const CellBox cubes = in_cubes(box, level);
  const auto size = vector_cast<std::int64_t>(cubes.max - cubes.min);
  return size.x * size.y * size.z <= kMaxEntries;
}

}  // namespace

void Root::cover(const CellBox& box, const CellBox& world, Nodes& nodes) {
  const CellBox before = in_use_;
  in_use_ = join(in_use_, box);
  if (intersect(box, cells()) == box) return;

  while (!fits(in_use_, level())) rebuild(before, level() + kTableBits, nodes);

  // Spare room on the growing sides keeps the cost of building outward, edit by edit, linear.
  CellBox roomy = join(in_use_, cells());
  for (int axis = 0; axis < 3 && !before.empty(); ++axis) {
    const int spare = (in_use_.max[axis] - in_use_.min[axis]) / 4;
    if (box.min[axis] < cells().min[axis]) roomy.min[axis] -= spare;
    if (box.max[axis] > cells().max[axis]) roomy.max[axis] += spare;
  }
  roomy = intersect(roomy, world);
  rebuild(fits(roomy, level()) ? roomy : in_use_, level(), nodes);
}

void Root::rebuild(const CellBox& box, int new_level, Nodes& nodes) {
  Root old = std::exchange(*this, {});
  in_use_ = old.in_use_;
  const CellBox cubes = box.empty() ? CellBox{} : in_cubes(box, new_level);
  shape_ = {.root_origin = cubes.min, .root_size = cubes.max - cubes.min, .root_level = new_level};
  shape_.root_stride_x = shape_.root_size.y + 1;
  shape_.root_stride_z = shape_.root_stride_x * (shape_.root_size.x + 1);
  const auto stored = vector_cast<std::size_t>(shape_.root_size + Cell{1, 1, 1});
  entries_.assign(stored.x * stored.y * stored.z, Entry::clear(new_level, kAir));

  const CellBox kept = intersect(old.cells(), cells());
  if (kept.empty()) return;
  for_each_cube(kept, old.level(), [&](const Cell& corner) {
    const Entry entry = old[corner];
    if (entry.is_clear() && entry.material() == kAir) return true;
    Entry& place = (*this)[corner];
    if (new_level == old.level()) {
      place = entry;
      return true;
    }
    if (!place.is_node()) place = nodes.divide(place, new_level);
    nodes.children(place, new_level)[child_index(corner, old.level(), kTableBits)] = entry;
    return true;
  });
  for (Entry& entry : entries_) {
    if (new_level != old.level() && entry.is_node())
      entry = nodes.settle(entry, new_level, cube_at({}, new_level));
  }
  refresh(cells());
}

void Root::refresh(const CellBox& box) {
  for_each_cube(box, level() + kGroupBits, [&](const Cell& group) {
    const CellBox covered = intersect(cube_at(group, level() + kGroupBits), cells());
    const CellBox cubes = in_cubes({covered.min - group, covered.max - group}, level());
    refresh_clear_boxes(&(*this)[covered.min], shape_.root_stride_x, shape_.root_stride_z, cubes,
                        level());
    return true;
  });
}

void Root::describe(Occupancy& view) const {
  view.root = entries_.data();
  view.root_origin = shape_.root_origin;
  view.root_size = shape_.root_size;
  view.root_level = shape_.root_level;
  view.root_stride_x = shape_.root_stride_x;
  view.root_stride_z = shape_.root_stride_z;
}

}  // namespace talus::internal
