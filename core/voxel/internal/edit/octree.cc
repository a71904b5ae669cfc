#include "talus/core/voxel/octree.h"

#include <bit>
#include <variant>

#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/edit/brushes.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"
#include "talus/core/voxel/internal/edit/store.h"

namespace talus {

using internal::Brush;
using internal::brush_for;
using internal::Entry;
using internal::kBrickLevel;
using internal::VoxelStore;

namespace {

template <class Edit>
CellBox apply_one(VoxelStore& store, const Edit& edit) {
  const auto brush = brush_for(store.world(), edit);
  store.require_room(brush);
  return store.paint(brush);
}

CellBox load(VoxelStore& store, const Brush& brush) {
  const CellBox changed =
      store.all_or_nothing(brush.nodes_within(store.world()), [&] { return store.paint(brush); });
  store.shrink();
  return changed;
}

/// Applies `edit_at(0)`, `edit_at(1)` and so on: all of them, or none.
template <class EditAt>
CellBox apply_all(VoxelStore& store, std::size_t count, const EditAt& edit_at) {
  const internal::EditCost cost = store.cost_of(count, edit_at);
  return store.all_or_nothing(cost.growth, [&] {
    store.reserve(cost.filled);
    CellBox changed;
    for (std::size_t index = 0; index < count; ++index) {
      const auto paint = [&](const auto& edit) { return apply_one(store, edit); };
      changed = join(changed, std::visit(paint, edit_at(index)));
    }
    return changed;
  });
}

}  // namespace

VoxelOctree::VoxelOctree(const OctreeOptions& options)
    : store_(std::make_unique<VoxelStore>(options)) {}
VoxelOctree::VoxelOctree(const VoxelOctree& other)
    : store_(std::make_unique<VoxelStore>(*other.store_)) {}
VoxelOctree::VoxelOctree(VoxelOctree&& other) noexcept = default;
VoxelOctree& VoxelOctree::operator=(const VoxelOctree& other) { return *this = VoxelOctree(other); }
VoxelOctree& VoxelOctree::operator=(VoxelOctree&& other) noexcept = default;
VoxelOctree::~VoxelOctree() = default;

CellBox VoxelOctree::set(const Cell& cell, Material material) {
  return apply_one(*store_, PointEdit{cell, material});
}

CellBox VoxelOctree::fill_box(const CellBox& box, Material material) {
  return apply_one(*store_, BoxEdit{box, material});
}

CellBox VoxelOctree::fill_sphere(const Point& centre, double radius, Material material) {
  const internal::DefaultFloatMode float_mode;
  return apply_one(*store_, SphereEdit{centre, radius, material});
}

CellBox VoxelOctree::apply(std::span<const VoxelEdit> edits) {
  const internal::DefaultFloatMode float_mode;
  return apply_all(*store_, edits.size(), [&](std::size_t index) { return edits[index]; });
}

CellBox VoxelOctree::load_dense(const CellBox& box, std::span<const Material> materials) {
  return load(*store_, internal::DenseBrush(store_->world(), box, materials));
}

CellBox VoxelOctree::load_cells(std::span<const Cell> cells, std::span<const Material> materials) {
  internal::require_column("materials", materials, cells.size());
  const CellBox changed = apply_all(*store_, cells.size(), [&](std::size_t index) {
    return VoxelEdit(PointEdit{cells[index], materials[index]});
  });
  store_->shrink();
  return changed;
}

CellBox VoxelOctree::load_height_map(const Cell& origin, int width,
                                     std::span<const std::int32_t> heights, Material material) {
  return load(*store_, internal::HeightBrush(store_->world(), origin, width, heights, material));
}

Material VoxelOctree::material_at(const Cell& cell) const {
  const internal::Occupancy& voxels = store_->view();
  return voxels.material(voxels.brick_entry(cell), cell);
}

bool VoxelOctree::is_solid(Material material) const { return store_->is_solid(material); }

bool VoxelOctree::is_solid_at(const Cell& cell) const {
  const internal::Occupancy& voxels = store_->view();
  return voxels.is_solid(cell);
}

int VoxelOctree::depth() const { return store_->depth(); }

CellBox VoxelOctree::world_cells() const { return store_->world(); }

CellBox VoxelOctree::solid_bounds() const {
  const internal::Occupancy& voxels = store_->view();
  CellBox bounds;
  voxels.walk(voxels.bounds, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
    if (const std::uint64_t mask = voxels.mask(entry); mask != 0) {
      bounds = join(bounds, level == kBrickLevel ? internal::bounds_of_bits(corner, mask)
                                                 : internal::cube_at(corner, level));
    }
    return true;
  });
  return bounds;
}

std::uint64_t VoxelOctree::solid_count() const {
  const internal::Occupancy& voxels = store_->view();
  std::uint64_t count = 0;
  voxels.walk(voxels.bounds, kBrickLevel, [&](const Cell& /*corner*/, int level, Entry entry) {
    count += static_cast<std::uint64_t>(std::popcount(voxels.mask(entry)))
             << 3 * (level - kBrickLevel);
    return true;
  });
  return count;
}

std::size_t VoxelOctree::memory_bytes() const { return store_->memory_bytes(); }

}  // namespace talus
