#include "talus/core/voxel/octree.h"

#include <bit>
#include <utility>

#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"
#include "talus/core/voxel/internal/edit/paste_brush.h"
#include "talus/core/voxel/internal/edit/pipeline.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus {

using internal::brush_for;
using internal::BrushVisitor;
using internal::Entry;
using internal::kBrickLevel;
using internal::paint;
using internal::VoxelStore;

VoxelOctree::VoxelOctree(std::unique_ptr<VoxelStore> store) : store_(std::move(store)) {}
VoxelOctree::VoxelOctree(const OctreeOptions& options)
    : store_(std::make_unique<VoxelStore>(options)) {}
VoxelOctree::VoxelOctree(const VoxelOctree& other)
    : store_(std::make_unique<VoxelStore>(other.store_->copy())) {}
VoxelOctree::VoxelOctree(VoxelOctree&& other) noexcept = default;
VoxelOctree& VoxelOctree::operator=(const VoxelOctree& other) { return *this = VoxelOctree(other); }
VoxelOctree& VoxelOctree::operator=(VoxelOctree&& other) noexcept = default;
VoxelOctree::~VoxelOctree() = default;

CellBox VoxelOctree::set(const Cell& cell, Material material) {
  return paint(*store_, brush_for(store_->world(), PointEdit{cell, material}));
}

CellBox VoxelOctree::fill_box(const CellBox& box, Material material) {
  return paint(*store_, brush_for(store_->world(), BoxEdit{box, material}));
}

CellBox VoxelOctree::fill_sphere(const Point& centre, double radius, Material material) {
  const internal::DefaultFloatMode float_mode;
  return paint(*store_, brush_for(store_->world(), SphereEdit{centre, radius, material}));
}

CellBox VoxelOctree::apply(std::span<const VoxelEdit> edits) { return apply(edits, {}); }

CellBox VoxelOctree::apply(std::span<const VoxelEdit> edits, const EditOptions& options) {
  const auto brushes = [&](std::size_t index, BrushVisitor visit) {
    internal::with_brush(store_->world(), edits[index], visit);
  };
  return paint(*store_, {edits.size(), brushes}, {.edit = options});
}

CellBox VoxelOctree::load_dense(const CellBox& box, std::span<const Material> materials) {
  return paint(*store_, internal::DenseBrush(store_->world(), box, materials));
}

CellBox VoxelOctree::load_cells(std::span<const Cell> cells, std::span<const Material> materials) {
  internal::require_column("materials", materials, cells.size());
  const auto brushes = [&](std::size_t index, BrushVisitor visit) {
    visit(brush_for(store_->world(), PointEdit{cells[index], materials[index]}));
  };
  return paint(*store_, {cells.size(), brushes});
}

CellBox VoxelOctree::load_height_map(const Cell& origin, int width,
                                     std::span<const std::int32_t> heights, Material material) {
  return paint(*store_, internal::HeightBrush(store_->world(), origin, width, heights, material,
                                              internal::in_one_range));
}

CellBox VoxelOctree::paste(const VoxelOctree& source, const Cell& offset,
                           const PasteOptions& options) {
  return paint(*store_, internal::PasteBrush(store_->world(), *source.store_, offset, options));
}

void VoxelOctree::read_dense(const CellBox& box, std::span<Material> materials) const {
  internal::read_dense(store_->view(), box, materials);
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

CellBox VoxelOctree::solid_bounds() const { return internal::find_solid_bounds(store_->view()); }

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
