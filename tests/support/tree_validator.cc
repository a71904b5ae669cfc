#include "talus/tests/support/tree_validator.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/edit/store.h"

namespace talus::test {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

class Validator {
 public:
  explicit Validator(const VoxelStore& store) : store_(store), voxels_(store.view()) {}

  std::string run() {
    if (!voxels_.root_cells().empty()) {
      for_each_cube(voxels_.root_cells(), voxels_.root_level, [&](const Cell& corner) {
        check_cube(voxels_.root[voxels_.root_index(corner)], corner, voxels_.root_level);
        return fault_.empty();
      });
    }
    require(store_.node_bytes() == bytes_, "the bytes are miscounted");
    require(
        store_.arena().is_shared() || store_.arena().bricks_in_use() == kFirstNodeSlot + bricks_,
        "a brick has leaked");
    require(voxels_.chunk_entry(Cell{1 << 20, 0, 0}).is_all(kAir), "the outside is not air");
    return fault_;
  }

 private:
  void require(bool holds, const char* otherwise) {
    if (holds || !fault_.empty()) return;
    std::ostringstream text;
    text << otherwise << ", at " << at_.x << " " << at_.y << " " << at_.z;
    fault_ = text.str();
  }

  void check_cube(Entry entry, const Cell& corner, int level) {
    at_ = corner;
    const CellBox cube = cube_at(corner, level);
    require(entry.is_all(kAir) || overlap(cube, store_.in_use()),
            "a cube is outside the cells in use");
    if (entry.is_gap()) {
      require(voxels_.streamed && level >= kChunkLevel, "a gap is out of place");
    } else if (entry.is_clear()) {
      check_clear(entry, corner, level);
    } else if (!entry.is_node()) {
      require(store_.is_solid(static_cast<Material>(entry.material())),
              "a solid cube is not solid");
      require(intersect(cube, voxels_.bounds) == cube, "solid is outside the bounds");
    } else {
      require(nodes_.emplace(std::min(level, kChunkLevel), entry.slot()).second,
              "a node is shared");
      level == kBrickLevel ? check_brick(entry, corner) : check_children(entry, corner, level);
    }
  }

  /// Rays trust these: whatever an entry calls clear must hold neither solid nor a gap.
  void check_clear(Entry entry, const Cell& corner, int level) {
    require(level_of_clear(entry) == std::min(level, kTopClearLevel),
            "a clear cube has the wrong level");
    require(!store_.is_solid(static_cast<Material>(entry.material())), "a clear cube is solid");
    const CellBox box = clear_box(entry, corner);
    if (std::ranges::find(clear_boxes_, box) != clear_boxes_.end()) return;
    if (clear_boxes_.size() == kBoxesRemembered) clear_boxes_.clear();
    clear_boxes_.push_back(box);
    const CellBox group = cube_at(corner_of(corner, level + kGroupBits), level + kGroupBits);
    require(intersect(box, group) == box, "a clear box leaves its group");
    require(
        voxels_.walk(box, kBrickLevel, [](const Cell&, int, Entry in) { return in.is_clear(); }),
        "a clear box is not clear");
  }

  void check_children(Entry node, const Cell& corner, int level) {
    const int below = child_level(level);
    const Entry* const children = voxels_.children(node);
    bool alike = !children[0].is_node();
    for_each_cube(cube_at(corner, level), below, [&](const Cell& cube) {
      const Entry child = children[child_index(cube, below, level - below)];
      alike = alike && child.at_level(level) == children[0].at_level(level);
      bytes_ += sizeof child;
      if (level == kChunkLevel && !child.is_clear()) {
        const int index = child_index(cube, below, kChunkBits);
        const GroupBits& summary = voxels_.summaries[node.slot() - kFirstNodeSlot];
        require((summary[index / 64] >> index % 64 & 1) != 0, "a summary lacks a brick");
      }
      check_cube(child, cube, below);
      return true;
    });
    require(!alike, "a uniform cube is a node");
  }

  void check_brick(Entry brick, const Cell& corner) {
    const BrickMaterials materials = materials_of(voxels_, brick);
    ++bricks_;
    std::uint64_t solid = 0;
    for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
      solid |= std::uint64_t{store_.is_solid(materials[voxel])} << voxel;
    }
    require(solid == voxels_.mask(brick), "a mask disagrees with its materials");
    require(std::ranges::count(materials, materials[0]) < kBrickVoxels,
            "a uniform brick is a node");
    const CellBox filled = solid == 0 ? CellBox{} : bounds_of_bits(corner, solid);
    require(join(voxels_.bounds, filled) == voxels_.bounds, "solid is outside the bounds");
    bytes_ += sizeof solid + sizeof(std::int32_t) + (brick.is_mixed() ? kBrickVoxels : 0);
  }

  static constexpr std::size_t kBoxesRemembered = 64;

  const VoxelStore& store_;
  const Occupancy& voxels_;
  std::set<std::pair<int, int>> nodes_;
  std::vector<CellBox> clear_boxes_;
  std::size_t bytes_ = 0;
  std::size_t bricks_ = 0;
  Cell at_;
  std::string fault_;
};

}  // namespace

std::string find_tree_fault(const VoxelOctree& octree) { return Validator(store_of(octree)).run(); }

}  // namespace talus::test
