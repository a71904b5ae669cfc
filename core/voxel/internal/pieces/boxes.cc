#include "talus/core/voxel/internal/pieces/boxes.h"

#include <algorithm>
#include <bit>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/tree/brick.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/pieces.h"

namespace talus {
namespace internal {
namespace {

/// Joins the boxes that meet end to end along `axis`, and have one cross-section and material.
void join_along(int axis, std::vector<BoxEdit>& boxes) {
  const int first = (axis + 1) % 3;
  const int second = (axis + 2) % 3;
  const auto section = [&](const BoxEdit& edit) {
    const auto& [min, max] = edit.box;
    return std::tuple(min[first], min[second], max[first], max[second], edit.material);
  };
  std::ranges::sort(
      boxes, {}, [&](const BoxEdit& edit) { return std::pair(section(edit), edit.box.min[axis]); });
  std::size_t kept = 0;
  for (const BoxEdit& next : boxes) {
    if (kept > 0 && boxes[kept - 1].box.max[axis] == next.box.min[axis] &&
        section(boxes[kept - 1]) == section(next)) {
      boxes[kept - 1].box.max[axis] = next.box.max[axis];
    } else {
      boxes[kept++] = next;
    }
  }
  boxes.resize(kept);
}

}  // namespace

void BoxMerger::add_box(const CellBox& box, Material material) {
  if (boxes_.size() == kMaxPieceSearch) {
    throw Error("the voxels make more than " + std::to_string(kMaxPieceSearch) +
                " boxes: merge a part of them at a time");
  }
  boxes_.push_back({box, by_material_ ? material : kAir});
}

void BoxMerger::add(const Cell& corner, std::uint64_t bits) {
  if (corner_of(corner, kChunkLevel) != chunk_) finish_chunk();
  chunk_ = corner_of(corner, kChunkLevel);
  const auto add_brick = [&](Material material, std::uint64_t voxels) {
    bricks_.push_back({material, corner - chunk_, voxels});
  };
  if (!by_material_) return add_brick(kAir, bits);
  for_each_material(materials_of(voxels_, voxels_.brick_entry(corner)), bits, add_brick);
}

void BoxMerger::add(const CellBox& cells) {
  const CellBox box = intersect(cells, voxels_.bounds);
  const auto add_brick = [&](const Cell& corner, std::uint64_t bits) {
    add(corner, bits);
    return true;
  };
  voxels_.walk(box, kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    const CellBox cube = intersect(box, cube_at(corner, level));
    if (entry.slot() == kSolidSlot) add_box(cube, static_cast<Material>(entry.material()));
    return !entry.is_node() ||
           for_each_solid_brick_of(voxels_, entry, cube.min, cube.max - Cell{1, 1, 1}, add_brick);
  });
}

void BoxMerger::finish_chunk() {
  std::ranges::sort(bricks_, {}, &Brick::material);
  for (std::size_t i = 0; i < bricks_.size(); ++i) {
    const auto& [material, at, bits] = bricks_[i];
    for (int column = 0; column < 16; ++column) {
      columns_[at.z + column / 4][at.x + column % 4] |=
          static_cast<std::uint32_t>(bits >> 4 * column & 15) << at.y;
    }
    if (i + 1 == bricks_.size() || bricks_[i + 1].material != material) take_boxes(material);
  }
  bricks_.clear();
}

void BoxMerger::take_boxes(Material material) {
  for (int z = 0; z < 32; ++z) {
    for (int x = 0; x < 32; ++x) {
      while (const std::uint32_t column = columns_[z][x]) {
        const std::uint32_t run = column & ~(column + (column & -column));
        const auto has_run = [&](std::uint32_t bits) { return (bits & run) == run; };
        int width = 1;
        while (x + width < 32 && has_run(columns_[z][x + width])) ++width;
        int depth = 0;
        for (; z + depth < 32; ++depth) {
          const std::span row = std::span(columns_[z + depth]).subspan(x, width);
          if (!std::ranges::all_of(row, has_run)) break;
          for (std::uint32_t& bits : row) bits &= ~run;
        }
        const Cell low = chunk_ + Cell{x, std::countr_zero(run), z};
        add_box({low, low + Cell{width, std::popcount(run), depth}}, material);
      }
    }
  }
}

std::vector<BoxEdit> BoxMerger::finish() {
  finish_chunk();
  for (const int axis : {1, 0, 2}) join_along(axis, boxes_);
  return std::move(boxes_);
}

std::vector<BoxEdit> boxes_in(const Occupancy& voxels, const CellBox& cells, bool by_material) {
  BoxMerger merger(voxels, by_material);
  merger.add(cells);
  return merger.finish();
}

}  // namespace internal

namespace {

const internal::Occupancy& loaded(const VoxelTerrainCollider& terrain, const CellBox& cells) {
  if (!terrain.is_loaded(cells))
    throw Error("the cells to merge reach a chunk that is not loaded: preload them");
  return internal::view_of(terrain).voxels;
}

}  // namespace

std::vector<CellBox> merge_boxes(const VoxelTerrainCollider& terrain, const CellBox& cells) {
  std::vector<CellBox> boxes;
  for (const BoxEdit& merged : boxes_in(loaded(terrain, cells), cells, false))
    boxes.push_back(merged.box);
  return boxes;
}

std::vector<BoxEdit> merge_boxes_by_material(const VoxelTerrainCollider& terrain,
                                             const CellBox& cells) {
  return boxes_in(loaded(terrain, cells), cells, true);
}

}  // namespace talus
