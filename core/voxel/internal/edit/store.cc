#include "talus/core/voxel/internal/edit/store.h"

#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {
namespace {

CellBox world_of(int depth) {
  if (depth < 1 || depth > kMaxOctreeDepth) {
    throw Error("an octree's depth must be from 1 to " + std::to_string(kMaxOctreeDepth) +
                ", not " + std::to_string(depth));
  }
  const int half = 1 << (depth - 1);
  return {{-half, -half, -half}, {half, half, half}};
}

}  // namespace

VoxelStore::VoxelStore(const OctreeOptions& options)
    : world_(world_of(options.depth)),
      memory_limit_(options.memory_limit),
      tree_{.nodes = Nodes(options.non_solid_materials)} {
  update_view();
}

VoxelStore::VoxelStore(const VoxelStore& other)
    : world_(other.world_), memory_limit_(other.memory_limit_), tree_(other.tree_) {
  if (other.view_.streamed) {
    Root& root = tree_.root;
    for_each_cube(root.cells(), root.level(), [&](const Cell& corner) {
      root[corner] = tree_.nodes.fill_gaps(root[corner], root.level());
      return true;
    });
    root.refresh(root.cells());
  }
  update_view();
}

std::size_t VoxelStore::memory_bytes() const {
  return sizeof *this + tree_.nodes.memory_bytes() + tree_.root.memory_bytes();
}

EditCost VoxelStore::cost_of(std::size_t count, FunctionRef<VoxelEdit(std::size_t)> edit_at) const {
  EditCost cost;
  CellBox reached;
  for (std::size_t index = 0; index < count; ++index) {
    with_brush(world_, edit_at(index), [&](const Brush& brush) {
      cost.growth += brush.nodes_within(world_);
      reached = join(reached, brush.bounds());
      if (brush.material() != kAir) cost.filled = join(cost.filled, brush.bounds());
    });
  }
  // Many edits in one area share their nodes.
  const NodeCounts sum = cost.growth;
  cost.growth = {.tables = min(sum.tables,
                               count_cubes(reached, kTableLevel) + count_cubes(reached, kTopLevel)),
                 .chunks = min(sum.chunks, count_cubes(reached, kChunkLevel)),
                 .bricks = min(sum.bricks, count_cubes(reached, kBrickLevel))};
  return cost;
}

void VoxelStore::reserve(const CellBox& box) {
  if (!box.empty()) tree_.root.cover(box, world_, tree_.nodes);
  update_view();
}

void VoxelStore::require_room(const Brush& brush) const {
  const CellBox& bounds = brush.bounds();
  if (bounds.empty()) return;
  // Most edits are small, and most octrees far from full.
  constexpr NodeCounts kMostWithinAChunksEdge = {.tables = 16, .chunks = 8, .bricks = 729};
  const bool small = largest(bounds.max - bounds.min) <= 1 << kChunkLevel;
  if (small && has_room(kMostWithinAChunksEdge)) return;
  if (has_room(brush.nodes_within(world_))) return;

  // Look closer: what already has the material, or is wholly covered, costs nothing.
  NodeCounts growth;
  const auto count = [&](const Cell& corner, int level, Entry entry) {
    const CellBox cube = cube_at(corner, level);
    if (!entry.is_all(brush.material()) && brush.coverage(cube) == Coverage::kPartial) {
      growth += level == kBrickLevel ? NodeCounts{.bricks = 1} : brush.nodes_within(cube);
      require_room(growth);
    }
    return true;
  };
  for_each_cube(brush.bounds(), kTopLevel, [&](const Cell& corner) {
    const CellBox cells = intersect(cube_at(corner, kTopLevel), brush.bounds());
    const bool within_root = intersect(cells, tree_.root.cells()) == cells;
    if (within_root || brush.material() == kAir) return view_.walk(cells, kBrickLevel, count);
    return count(corner, kTopLevel, Entry::clear(kTopLevel, kAir));
  });
}

void VoxelStore::require_room(const NodeCounts& more) const {
  if (has_room(more)) return;
  throw Error("the edit could pass the voxels' memory limit of " + std::to_string(memory_limit_) +
              " bytes or " + std::to_string(kSlotLimit) + " bricks, and was not made");
}

CellBox VoxelStore::paint(const Brush& brush) {
  if (brush.material() != kAir) reserve(brush.bounds());
  Root& root = tree_.root;
  const CellBox box = intersect(brush.bounds(), root.cells());
  CellBox changed;
  if (box.empty()) return changed;

  bool stale_boxes = false;
  const auto finish = [&] {
    if (stale_boxes) root.refresh(box);
    if (paints_solid(brush)) tree_.solid_bounds = join(tree_.solid_bounds, changed);
    update_view();
  };
  try {
    for_each_cube(box, root.level(), [&](const Cell& corner) {
      const Entry before = root[corner];
      root[corner] = paint_cube(brush, before, corner, root.level(), changed);
      stale_boxes |= changed_kind(before, root[corner]);
      return true;
    });
  } catch (...) {
    finish();  // Even when memory runs out, the view must follow the pools.
    throw;
  }
  finish();
  return changed;
}

Entry VoxelStore::paint_cube(const Brush& brush, Entry entry, const Cell& corner, int level,
                             CellBox& changed) {
  if (brush.leaves_alone(entry, cube_at(corner, level))) return entry;
  Nodes& nodes = tree_.nodes;
  const CellBox cube = cube_at(corner, level);
  const Coverage coverage = brush.coverage(cube);
  if (coverage == Coverage::kNone) return entry;
  if (coverage == Coverage::kWhole) {
    nodes.release(entry, level);
    changed = join(changed, cube);
    return nodes.uniform(static_cast<Material>(brush.material()), level);
  }
  if (watch_limit_ && level == kChunkLevel) require_room(brush.nodes_within(cube));
  const CellBox cells = intersect(cube, brush.bounds());
  bool unsettled = !entry.is_node();
  if (unsettled) entry = nodes.divide(entry, level);
  if (level == kChunkLevel) {
    ChunkPainter chunk = {nodes, nodes.children(entry, level), changed, unsettled, !unsettled};
    brush.paint(chunk, cells);
    return chunk.unsettled ? nodes.settle(entry, level, cells, chunk.only_cleared) : entry;
  }
  const int below = child_level(level);
  for_each_cube(cells, below, [&](const Cell& child) {
    const int index = child_index(child, below, level - below);
    const Entry before = nodes.children(entry, level)[index];
    const Entry after = paint_cube(brush, before, child, below, changed);
    nodes.children(entry, level)[index] = after;
    unsettled |= changed_kind(before, after);
    return true;
  });
  return unsettled ? nodes.settle(entry, level, cells) : entry;
}

CellBox VoxelStore::all_or_nothing(const NodeCounts& growth, FunctionRef<CellBox()> work) {
  if (has_room(growth)) return work();
  Tree before = tree_;
  try {
    watch_limit_ = true;
    const CellBox changed = work();
    watch_limit_ = false;
    return changed;
  } catch (...) {
    watch_limit_ = false;
    tree_ = std::move(before);
    update_view();
    throw;
  }
}

void VoxelStore::shrink() {
  tree_.nodes.shrink();
  update_view();
}

bool VoxelStore::paints_solid(const Brush& brush) const {
  return brush.material() < 0 || is_solid(static_cast<Material>(brush.material()));
}

void VoxelStore::update_view() {
  tree_.nodes.describe(view_);
  tree_.root.describe(view_);
  view_.bounds = tree_.solid_bounds;
}

}  // namespace talus::internal
