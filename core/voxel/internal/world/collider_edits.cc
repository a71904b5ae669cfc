// The collider's edits, and what each makes stale.
#include <variant>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"
#include "talus/core/voxel/internal/edit/paste_brush.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_search.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {
namespace internal {
namespace {

CellBox paint_strokes(ColliderState& state, const Strokes& strokes, PaintOptions options) {
  const DefaultFloatMode float_mode;
  // Chunk by chunk, so that what lies between scattered edits stays cached.
  std::vector<ChangedCube> cubes;
  if (state.stream || !state.faces.cache.empty()) options.changed = &cubes;
  const CellBox changed = state.stream ? state.stream->paint(strokes, options)
                                       : paint(store_of(state.octree), strokes, options);
  if (!changed.empty()) raise_version(state);
  for (const ChangedCube& cube : cubes) drop_stale(state, cube.cells, cube.filled);
  return changed;
}

}  // namespace

void raise_version(ColliderState& state) {
  ++state.version;
  state.region_bvh.reset();
}

void drop_stale(ColliderState& state, const CellBox& cells, bool filled) {
  if (state.faces.cache.empty()) return;
  // A face depends on the cell in front of it, and its edges on the cells diagonal to it.
  state.faces.cache.drop(grow(cells, 1));
  if (state.stream || !filled) return;
  // A cube that has become uniform replaces all the regions in it.
  for_each_region(state.faces, cells, [&](const RegionId& id, const CachedRegion* /*cached*/) {
    if (id.depth < state.faces.region_depth)
      state.faces.cache.drop(cells_of(id, state.faces.octree_depth));
  });
}

CellBox paint(ColliderState& state, const Brush& brush, RunRanges run, const EditOptions& options) {
  return paint_strokes(state, {1, [&](std::size_t /*index*/, BrushVisitor visit) { visit(brush); }},
                       {run, options});
}

VoxelEdit in_voxels(const VoxelScale& scale, VoxelEdit edit) {
  if (auto* const sphere = std::get_if<SphereEdit>(&edit)) {
    sphere->centre = scale.position_in_voxels(sphere->centre);
    sphere->radius = scale.distance_in_voxels(sphere->radius);
  }
  return edit;
}

CellBox apply_edits(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run,
                    const EditOptions& options) {
  const CellBox& world = store_of(state.octree).world();
  const auto brushes = [&](std::size_t index, BrushVisitor visit) {
    with_brush(world, in_voxels(state.faces.view.scale, edits[index]), visit);
  };
  return paint_strokes(state, {edits.size(), brushes}, {run, options});
}

void apply_lazily(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run) {
  if (!state.stream) return static_cast<void>(apply_edits(state, edits, run));
  const DefaultFloatMode float_mode;
  std::vector<VoxelEdit> scaled;
  scaled.reserve(edits.size());
  for (const VoxelEdit& edit : edits) scaled.push_back(in_voxels(state.faces.view.scale, edit));
  std::vector<ChangedCube> cubes;
  if (!state.stream->apply_lazily(scaled, {.run = run, .changed = &cubes}).empty())
    raise_version(state);
  for (const ChangedCube& cube : cubes) drop_stale(state, cube.cells);
}

CellBox load_dense(ColliderState& state, const CellBox& box, std::span<const Material> materials,
                   RunRanges run) {
  return paint(state, DenseBrush(state.octree.world_cells(), box, materials, run), run);
}

CellBox paste(ColliderState& state, const VoxelOctree& source, const Cell& offset,
              const PasteOptions& options, RunRanges run) {
  return paint(state, PasteBrush(state.octree.world_cells(), store_of(source), offset, options),
               run);
}

void read_dense(const ColliderState& state, const CellBox& box, std::span<Material> materials,
                RunRanges run) {
  require_dense(box, materials.size());
  if (!state.faces.view.voxels.is_loaded(box))
    throw Error("the box reaches a chunk that is not loaded: preload it");
  read_dense(state.faces.view.voxels, box, materials, run);
}

}  // namespace internal

using internal::in_one_range;

CellBox VoxelTerrainCollider::set(const Cell& cell, Material material) {
  return paint(*state_, internal::brush_for(octree().world_cells(), PointEdit{cell, material}));
}

CellBox VoxelTerrainCollider::fill_box(const CellBox& box, Material material) {
  return paint(*state_, internal::brush_for(octree().world_cells(), BoxEdit{box, material}));
}

CellBox VoxelTerrainCollider::fill_sphere(const Point& centre, double radius, Material material) {
  const VoxelEdit edit = SphereEdit{centre, radius, material};
  return apply({&edit, 1});
}

CellBox VoxelTerrainCollider::apply(std::span<const VoxelEdit> edits) { return apply(edits, {}); }

CellBox VoxelTerrainCollider::apply(std::span<const VoxelEdit> edits, const EditOptions& options) {
  return internal::apply_edits(*state_, edits, in_one_range, options);
}

CellBox VoxelTerrainCollider::load_dense(const CellBox& box, std::span<const Material> materials) {
  return internal::load_dense(*state_, box, materials, in_one_range);
}

CellBox VoxelTerrainCollider::paste(const VoxelOctree& source, const Cell& offset,
                                    const PasteOptions& options) {
  return internal::paste(*state_, source, offset, options, in_one_range);
}

void VoxelTerrainCollider::read_dense(const CellBox& box, std::span<Material> materials) const {
  internal::read_dense(*state_, box, materials, in_one_range);
}

void VoxelTerrainCollider::restore_chunk(const CellBox& chunk, std::span<const Material> voxels) {
  if (!state_->stream) throw Error("only a streamed world has chunks to restore");
  state_->stream->restore(chunk, voxels);
  internal::raise_version(*state_);
  internal::drop_stale(*state_, chunk);
}

void VoxelTerrainCollider::on_terrain_modified(const RegionId& region) {
  internal::require_in_world(region.bounds(), state_->faces.octree_depth);
  state_->faces.cache.drop(internal::cells_of(region, state_->faces.octree_depth));
  internal::raise_version(*state_);
}

}  // namespace talus
