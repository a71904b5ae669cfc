#include "talus/core/voxel/internal/edit/store.h"

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus::internal {
namespace {

/// With fewer new chunks than this, the arena grows as it is painted.
constexpr std::size_t kFewestChunksToExpect = 9;

CellBox world_of(int depth) {
  if (depth < 1 || depth > kMaxOctreeDepth) {
    throw Error("an octree's depth must be from 1 to " + std::to_string(kMaxOctreeDepth) +
                ", not " + std::to_string(depth));
  }
  const int half = 1 << (depth - 1);
  return {{-half, -half, -half}, {half, half, half}};
}

MaterialSet solid_materials(std::vector<Material> non_solid) {
  non_solid.push_back(kAir);
  return ~MaterialSet(non_solid);
}

/// Whether `emptied` reaches a side of `box` whose outermost cells are `is_empty`.
template <class IsEmpty>
bool has_empty_side(const CellBox& box, const CellBox& emptied, const IsEmpty& is_empty) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int layer : {box.min[axis], box.max[axis] - 1}) {
      CellBox side = box;
      side.min[axis] = layer;
      side.max[axis] = layer + 1;
      if (overlap(side, emptied) && is_empty(side)) return true;
    }
  }
  return false;
}

}  // namespace

std::uint64_t new_stamp() {
  // Each thread takes a block at a time, so that edits of different worlds share no cache line.
  constexpr std::uint64_t kBlock = 1 << 16;
  static std::atomic<std::uint64_t> taken = kBlock;
  thread_local std::uint64_t next = 0;
  if (next % kBlock == 0) next = taken.fetch_add(kBlock, std::memory_order_relaxed);
  return next++;
}

VoxelStore::VoxelStore(const CellBox& world, std::size_t memory_limit, const Arena::Hold& hold)
    : world_(world),
      memory_limit_(memory_limit),
      hold_(hold),
      tree_(std::make_shared<Tree>(hold_.arena())) {
  update_view();
}

VoxelStore::VoxelStore(const OctreeOptions& options)
    : VoxelStore(world_of(options.depth), options.memory_limit,
                 Arena::Hold(solid_materials(options.non_solid_materials))) {}

VoxelStore::VoxelStore(const VoxelStore& other)
    : world_(other.world_),
      memory_limit_(other.memory_limit_),
      hold_(other.hold_),
      tree_(other.keep()),
      view_(other.view_),
      stamp_(other.stamp_) {}

VoxelStore& VoxelStore::operator=(const VoxelStore& other) {
  if (this == &other) return *this;
  world_ = other.world_;
  memory_limit_ = other.memory_limit_;
  tree_ = other.keep();  // The old one goes while its arena is still held.
  hold_ = other.hold_;
  view_ = other.view_;
  stamp_ = other.stamp_;
  return *this;
}

VoxelStore VoxelStore::copy(const VoxelStore* family) const {
  VoxelStore made(world_, memory_limit_,
                  family != nullptr ? family->hold_ : Arena::Hold(arena().solid()));
  made.tree_ = std::make_shared<Tree>(made.hold_.arena(), *tree_, view_);
  made.update_view();
  return made;
}

double VoxelStore::most_bytes(double chunks, double bricks) {
  // A chunk may need a table at each of the three levels above it.
  return 4 * chunks * kSlotBytes[kNodePool] +
         bricks * (kSlotBytes[kBrickPool] + kSlotBytes[kBlockPool]);
}

bool VoxelStore::has_room(double chunks, double bricks) const {
  return fits(most_bytes(chunks, bricks), 0) && arena().has_room(chunks, bricks);
}

bool VoxelStore::fits(double bytes, double bricks) const {
  return static_cast<double>(node_bytes()) + bytes <= static_cast<double>(memory_limit_) &&
         bricks <= kSlotLimit;
}

void VoxelStore::require_fit(double bytes, double bricks) const {
  if (fits(bytes, bricks)) return;
  throw Error("the edit would pass the voxels' memory limit of " + std::to_string(memory_limit_) +
              " bytes or " + std::to_string(kSlotLimit) + " bricks, and was not made");
}

std::shared_ptr<Tree> VoxelStore::keep() const {
  tree_->freeze();
  return tree_;
}

void VoxelStore::go_back(std::shared_ptr<Tree> kept) {
  tree_ = std::move(kept);
  update_view();
}

template <class Work>
void VoxelStore::write(const Work& work) {
  try {
    if (tree_->is_frozen()) tree_ = std::make_shared<Tree>(*tree_);
    Nodes nodes(hold_.arena());
    work(*tree_, nodes);
  } catch (...) {
    update_view();  // Even when memory runs out, the view must follow the arrays.
    throw;
  }
  update_view();
}

void VoxelStore::cover(const CellBox& box) {
  if (box.empty() || intersect(box, view_.root_cells()) == box) return;
  write([&](Tree& tree, Nodes& nodes) { tree.cover(box, world_, nodes); });
}

void VoxelStore::change(std::span<DetachedCube> cubes, RunRanges run, std::size_t grain,
                        FunctionRef<void(std::size_t, ChunkPainter&)> paint) {
  const auto paint_range = [&](Nodes& nodes, Range range) {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      ChunkPainter painter(nodes, cubes[index]);
      paint(index, painter);
    }
  };
  const auto open_and_paint = [&](Tree& tree, Nodes& nodes) {
    nodes.enter();
    std::size_t uniform = 0;
    for (DetachedCube& cube : cubes) {
      cube.before = cube.entry = tree.open(cube.corner, cube.level, nodes);
      if (!cube.entry.is_node()) ++uniform;
    }
    tree.add_bytes(nodes.take_growth());
    if (cubes.size() <= grain) return paint_range(nodes, {0, cubes.size()});
    nodes.rest();
    if (uniform >= kFewestChunksToExpect) hold_.arena().expect(uniform);
    run(cubes.size(), grain, [&](Range range) {
      const DefaultFloatMode float_mode;
      Nodes own(hold_.arena());
      paint_range(own, range);
    });
  };
  const auto publish = [&](Tree& tree, Nodes& nodes) {
    nodes.enter();
    for (const DetachedCube& cube : cubes) {
      if (cube.entry != cube.before) tree.set(cube.corner, cube.level, cube.entry, nodes);
      tree.include(cube.changed, cube.filled);
      tree.add_bytes(cube.growth);
    }
    tree.settle(nodes);
  };
  write([&](Tree& tree, Nodes& nodes) {
    try {
      open_and_paint(tree, nodes);
    } catch (...) {
      publish(tree, nodes);
      throw;
    }
    publish(tree, nodes);
  });
}

void VoxelStore::shrink(const CellBox& emptied) {
  // A streamed world's bounds hold what is not loaded too, and its budget bounds its memory.
  if (view_.streamed) return;
  const auto has_no_solid = [&](const CellBox& cells) { return !any_solid(view_, cells); };
  const auto is_air = [&](const CellBox& cells) {
    return view_.walk(cells, kChunkLevel,
                      [](const Cell&, int, Entry entry) { return entry.is_all(kAir); });
  };
  if (!emptied.empty() && (has_empty_side(view_.bounds, emptied, has_no_solid) ||
                           has_empty_side(in_use(), emptied, is_air))) {
    const CellBox cells = intersect(find_chunks_in_use(view_), in_use());
    const CellBox solid = find_solid_bounds(view_);
    write([&](Tree& tree, Nodes& nodes) { tree.shrink_to(cells, solid, nodes); });
  }
  if (!arena().is_shared() && arena().memory_bytes() > 4 * node_bytes() + kFewestBytesToFree)
    *this = copy();
}

void VoxelStore::update_view() {
  hold_.renew();
  const bool streamed = view_.streamed;
  tree_->describe(view_);
  hold_.describe(view_);
  view_.streamed = streamed;
  stamp_ = new_stamp();
}

void VoxelStore::start_streaming(const CellBox& bounds) {
  view_.streamed = true;
  expect(bounds, bounds);
  write([&](Tree& tree, Nodes& /*nodes*/) { tree.fill_with_gaps(bounds); });
}

void VoxelStore::expect(const CellBox& box, const CellBox& solid) {
  if (join(in_use(), box) == in_use() && join(view_.bounds, solid) == view_.bounds) return;
  cover(box);
  write([&](Tree& tree, Nodes& /*nodes*/) { tree.include(box, solid); });
}

void VoxelStore::unload(const Cell& corner) {
  if (view_.chunk_entry(corner).is_gap()) return;
  write([&](Tree& tree, Nodes& nodes) {
    nodes.enter();
    const Entry chunk = tree.open(corner, kChunkLevel, nodes);
    tree.set(corner, kChunkLevel, kGap, nodes);
    tree.add_bytes(-nodes.bytes_in(chunk, kChunkLevel));
    nodes.release(chunk, kChunkLevel);
    tree.settle(nodes);
  });
}

}  // namespace talus::internal
