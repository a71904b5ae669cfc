#include "talus/core/voxel/internal/tree/tree.h"

#include <algorithm>

#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// A megabyte: most of it stays in cache, and any world of 2,048 voxels an edge needs no tables.
constexpr double kMaxEntries = 1 << 18;

/// The cubes of `level` that `box` reaches, counted in cubes.
CellBox in_cubes(const CellBox& box, int level) {
  CellBox cubes;
  for (int axis = 0; axis < 3; ++axis) {
    cubes.min[axis] = box.min[axis] >> level;
    cubes.max[axis] = ((box.max[axis] - 1) >> level) + 1;
  }
  return cubes;
}

/// The lowest level at which a root can cover `box`.
int level_for(const CellBox& box) {
  int level = kChunkLevel;
  while (count_cubes(box, level) > kMaxEntries) level += kTableBits;
  return level;
}

}  // namespace

Tree::Tree(const Tree& other)
    : arena_(other.arena_),
      in_use_(other.in_use_),
      node_bytes_(other.node_bytes_),
      shape_(other.shape_),
      entries_(other.entries_) {
  Nodes nodes(arena_);
  nodes.enter();
  for (const Entry entry : entries_) {
    if (entry.is_node()) nodes.retain(entry);
  }
}

Tree::Tree(Arena& arena, const Tree& other, const Occupancy& source) : Tree(arena) {
  in_use_ = other.in_use_;
  shape_ = other.shape_;
  entries_.assign(other.entries_.size(), kGap);
  arena.expect(static_cast<std::size_t>(std::ranges::count_if(other.entries_, &Entry::is_node)));
  Nodes nodes(arena);
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    entries_[index] = nodes.import(source, other.entries_[index], level());
    node_bytes_ += nodes.bytes_in(entries_[index], level());
  }
  if (source.streamed) refresh(cells());
}

Tree::~Tree() {
  {
    Nodes nodes(arena_);
    nodes.enter();
    for (const Entry entry : entries_) {
      if (entry.is_node()) nodes.release(entry, level());
    }
  }
  arena_.trim();
}

void Tree::include(const CellBox& in_use, const CellBox& solid) {
  in_use_ = join(in_use_, in_use);
  shape_.bounds = join(shape_.bounds, solid);
}

void Tree::cover(const CellBox& box, const CellBox& world, Nodes& nodes) {
  const CellBox needed = join(in_use_, box);
  const int new_level = std::max(level_for(needed), level());
  // Spare room on the growing sides keeps the cost of building outward, edit by edit, linear.
  CellBox roomy = join(needed, cells());
  for (int axis = 0; axis < 3 && !in_use_.empty(); ++axis) {
    const int spare = (needed.max[axis] - needed.min[axis]) / 4;
    if (box.min[axis] < cells().min[axis]) roomy.min[axis] -= spare;
    if (box.max[axis] > cells().max[axis]) roomy.max[axis] += spare;
  }
  roomy = intersect(roomy, world);
  rebuild(level_for(roomy) <= new_level ? roomy : needed, new_level, nodes);
}

void Tree::shrink_to(const CellBox& in_use, const CellBox& solid, Nodes& nodes) {
  in_use_ = in_use;
  shape_.bounds = solid;
  const int new_level = level_for(in_use);
  if (new_level < level() || 8 * count_cubes(in_use, level()) < count_cubes(cells(), level()))
    rebuild(in_use, new_level, nodes);
}

void Tree::fill_with_gaps(const CellBox& box) {
  for_each_cube(box, level(), [&](const Cell& corner) {
    entries_[shape_.root_index(corner)] = kGap;
    return true;
  });
  refresh(cells());
}

void Tree::rebuild(const CellBox& box, int new_level, Nodes& nodes) {
  const CellBox cubes = box.empty() ? CellBox{} : in_cubes(box, new_level);
  Occupancy shape = {.root_origin = cubes.min,
                     .root_size = cubes.max - cubes.min,
                     .root_level = new_level,
                     .bounds = shape_.bounds};
  shape.root_stride_x = shape.root_size.y + 1;
  shape.root_stride_z = shape.root_stride_x * (shape.root_size.x + 1);
  const auto stored = vector_cast<std::size_t>(shape.root_size + Cell{1, 1, 1});
  std::vector entries(stored.x * stored.y * stored.z, Entry::clear(new_level, kAir));

  nodes.enter();
  if (const CellBox kept = intersect(in_use_, shape.root_cells()); !kept.empty()) {
    for_each_cube(kept, new_level, [&](const Cell& corner) {
      entries[shape.root_index(corner)] = lend(corner, new_level, nodes);
      return true;
    });
  }
  for (const Entry entry : entries_) {
    if (!entry.is_node()) continue;
    node_bytes_ -= nodes.bytes_in(entry, level(), new_level + kTableBits);
    nodes.release(entry, level());
  }
  node_bytes_ += nodes.take_growth();
  shape_ = shape;
  entries_ = std::move(entries);
  if (!in_use_.empty()) refresh(cells());
}

Entry Tree::lend(const Cell& corner, int cube_level, Nodes& nodes) {
  if (!overlap(cube_at(corner, cube_level), cells())) return Entry::clear(cube_level, kAir);
  if (cube_level <= level()) {
    const Entry entry = place_of(corner, cube_level, nodes);
    nodes.retain(entry);
    return entry.at_level(cube_level);
  }
  nodes.prepare(0);
  const Entry table = nodes.divide(Entry::clear(cube_level, kAir), cube_level);
  const int below = child_level(cube_level);
  for_each_cube(intersect(cube_at(corner, cube_level), cells()), below, [&](const Cell& cube) {
    const Entry child = lend(cube, below, nodes);
    nodes.children(table)[child_index(cube, below, kTableBits)] = child;
    return true;
  });
  return nodes.settle(table, cube_level);
}

Entry& Tree::place_of(const Cell& corner, int cube_level, const Nodes& nodes) {
  Entry* place = &entries_[shape_.root_index(corner)];
  for (int above = level(); above > cube_level && place->is_node(); above = child_level(above)) {
    place = nodes.children(*place) + child_index(corner, child_level(above), kTableBits);
  }
  return *place;
}

Entry Tree::open(const Cell& corner, int cube_level, Nodes& nodes) {
  for (int above = level(); above > cube_level; above = child_level(above)) {
    const Entry table = place_of(corner, above, nodes);
    if (table.is_node() && !nodes.is_shared(table)) continue;
    nodes.prepare(0);
    if (!table.is_node()) unsettled_.emplace(above, chunk_key(corner_of(corner, above)));
    set(corner, above, table.is_node() ? nodes.clone(table, above) : nodes.divide(table, above),
        nodes);
    nodes.release(table, above);
  }
  return place_of(corner, cube_level, nodes);
}

void Tree::set(const Cell& corner, int cube_level, Entry entry, const Nodes& nodes) {
  if (!changed_kind(std::exchange(place_of(corner, cube_level, nodes), entry), entry)) return;
  const int above = cube_level + kTableBits;
  unsettled_.emplace(above, chunk_key(corner_of(corner, above)));
}

void Tree::settle(Nodes& nodes) {
  // The lowest level comes first, since a table that merges unsettles its parent.
  while (!unsettled_.empty()) {
    const auto [cube_level, key] = unsettled_.extract(unsettled_.begin()).value();
    const Cell corner = chunk_corner(key);
    if (cube_level > level()) {
      refresh(cube_at(corner, cube_level));
    } else {
      set(corner, cube_level, nodes.settle(place_of(corner, cube_level, nodes), cube_level), nodes);
    }
  }
  node_bytes_ += nodes.take_growth();
}

void Tree::refresh(const CellBox& box) {
  for_each_cube(box, level() + kGroupBits, [&](const Cell& group) {
    const CellBox covered = intersect(cube_at(group, level() + kGroupBits), cells());
    const CellBox cubes = in_cubes({covered.min - group, covered.max - group}, level());
    refresh_clear_boxes(&entries_[shape_.root_index(covered.min)], shape_.root_stride_x,
                        shape_.root_stride_z, cubes, level());
    return true;
  });
}

void Tree::describe(Occupancy& view) const {
  view = shape_;
  view.root = entries_.data();
}

}  // namespace talus::internal
