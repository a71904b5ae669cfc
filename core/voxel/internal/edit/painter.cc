#include "talus/core/voxel/internal/edit/painter.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace talus::internal {

Cover Brush::cover(const CellBox& cube, Entry entry, const MaterialSet& only) const {
  constexpr Cover kNothing = {Coverage::kNone};
  const CellBox cells = intersect(cube, bounds_);
  if (cells.empty() || entry.is_gap() || entry.is_all(material_)) return kNothing;
  if (!entry.is_node() && !only.contains(static_cast<Material>(entry.material()))) return kNothing;
  const Cover within = cover_within(cells);
  if (entry.is_all(within.material)) return kNothing;
  if (within.coverage == Coverage::kWhole && cells != cube)
    return {Coverage::kPartial, within.material};
  return within;
}

ChunkPainter::~ChunkPainter() {
  if (copied_) {
    nodes_.enter();
    // A copy that is no different would only take memory.
    const bool wanted = !cube_.changed.empty();
    nodes_.release(wanted ? cube_.before : std::exchange(cube_.entry, cube_.before), kChunkLevel);
  }
  if (unsettled_) cube_.entry = nodes_.settle(cube_.entry, kChunkLevel, only_cleared_);
  cube_.growth += nodes_.take_growth();
}

bool ChunkPainter::stroke(const Brush& brush, const MaterialSet& only,
                          std::vector<RemovedVoxels>* removed) {
  const CellBox cube = cube_at(cube_.corner, cube_.level);
  const Cover cover = brush.cover(cube, cube_.entry, only);
  if (cover.coverage == Coverage::kNone) return false;
  only_ = removed != nullptr || only != MaterialSet::all() ? &only : nullptr;
  removed_ = removed;
  first_removed_ = removed != nullptr ? removed->size() : 0;
  was_air_ = cube_.entry.is_all(kAir);
  paints_solid_ = false;
  changed_ = {};
  if (cover.coverage == Coverage::kWhole && (only_ == nullptr || !cube_.entry.is_node())) {
    fill(static_cast<Material>(cover.material));
  } else {
    const CellBox cells = intersect(cube, brush.bounds());
    if (bricks_ == nullptr) open(cells);
    brush.paint(*this, cells);
  }
  cube_.changed = join(cube_.changed, changed_);
  if (paints_solid_) cube_.filled = join(cube_.filled, changed_);
  return !changed_.empty();
}

void ChunkPainter::fill(Material material) {
  count(cube_.entry.material(), std::uint64_t{1} << 3 * cube_.level);
  nodes_.enter();
  cube_.growth -= nodes_.bytes_in(cube_.entry, cube_.level);
  nodes_.release(cube_.entry, cube_.level);
  cube_.entry = nodes_.uniform(material, cube_.level);
  bricks_ = nullptr;
  unsettled_ = false;
  paints_solid_ = nodes_.is_solid(material);
  changed_ = cube_at(cube_.corner, cube_.level);
}

void ChunkPainter::open(const CellBox& cells) {
  TALUS_ASSERT(cube_.level == kChunkLevel);
  if (cube_.entry.is_node()) nodes_.enter();
  const bool shared = nodes_.is_shared(cube_.entry);
  nodes_.prepare(one_stroke_ && !shared ? static_cast<int>(count_cubes(cells, kBrickLevel))
                                        : kChunkEntries);
  if (shared) {
    cube_.entry = nodes_.clone(cube_.entry, kChunkLevel);
    copied_ = true;
  } else if (!cube_.entry.is_node()) {
    cube_.entry = nodes_.divide(cube_.entry, kChunkLevel);
    unsettled_ = true;
    only_cleared_ = false;
  }
  bricks_ = nodes_.children(cube_.entry);
}

std::uint64_t ChunkPainter::change_with_care(
    Entry& brick, std::uint64_t bits, FunctionRef<std::uint64_t(Entry&, std::uint64_t)> change) {
  const BrickMaterials before = nodes_.materials_of(brick);
  for_each_material(before, bits, [&](Material material, std::uint64_t voxels) {
    if (!only_->contains(material)) bits &= ~voxels;
  });
  if (bits == 0) return 0;
  const std::uint64_t changed = change(brick, bits);
  for_each_material(before, changed, [&](Material material, std::uint64_t voxels) {
    count(material, static_cast<std::uint64_t>(std::popcount(voxels)));
  });
  return changed;
}

void ChunkPainter::count(int material, std::uint64_t voxels) {
  if (removed_ == nullptr || material == kAir) return;
  const std::span counted = std::span(*removed_).subspan(first_removed_);
  const auto found = std::ranges::find(counted, material, &RemovedVoxels::material);
  if (found != counted.end()) {
    found->count += voxels;
  } else {
    removed_->push_back({.material = static_cast<Material>(material), .count = voxels});
  }
}

}  // namespace talus::internal
