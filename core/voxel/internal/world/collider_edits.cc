// The collider's edits, and what each makes stale.
#include <variant>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/edit/edits_by_chunk.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_search.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {
namespace internal {
namespace {

SphereEdit in_voxels(const VoxelScale& scale, SphereEdit sphere) {
  sphere.centre = scale.position_in_voxels(sphere.centre);
  sphere.radius = scale.distance_in_voxels(sphere.radius);
  return sphere;
}

void raise_version(ColliderState& state) {
  ++state.version;
  state.region_bvh.reset();
}

/// Drops the cached regions that a change to `cells` has made stale.
void drop_stale(ColliderState& state, const CellBox& cells) {
  if (cells.empty() || state.faces.cache.empty()) return;
  // A face depends on the cell in front of it, and its edges on the cells diagonal to it.
  state.faces.cache.drop(grow(cells, 1));
  if (state.stream) return;
  // A cube that has become uniform replaces all the regions in it.
  for_each_region(state.faces, cells, [&](const RegionId& id, const CachedRegion* /*cached*/) {
    if (id.depth < state.faces.region_depth)
      state.faces.cache.drop(cells_of(id, state.faces.octree_depth));
  });
}

template <class Change>
CellBox change_voxels(ColliderState& state, const Change& change) {
  const CellBox changed = change();
  if (!changed.empty()) raise_version(state);
  return changed;
}

/// `change` makes `edit` on the octree, without the cost of a list.
template <class Change>
CellBox edit_once(ColliderState& state, const VoxelEdit& edit, const Change& change) {
  if (state.stream) return apply_edits(state, {&edit, 1}, in_one_range, Loading::kFirst);
  const DefaultFloatMode float_mode;
  const CellBox changed = change_voxels(state, change);
  drop_stale(state, changed);
  return changed;
}

}  // namespace

CellBox apply_edits(ColliderState& state, std::span<const VoxelEdit> edits, RunRanges run,
                    Loading loading) {
  const DefaultFloatMode float_mode;
  std::vector<VoxelEdit> scaled(edits.begin(), edits.end());
  for (VoxelEdit& edit : scaled) {
    if (auto* sphere = std::get_if<SphereEdit>(&edit)) {
      *sphere = in_voxels(state.faces.view.scale, *sphere);
    }
  }
  const CellBox changed = change_voxels(state, [&] {
    if (state.stream) return state.stream->apply(scaled, run, loading);
    return run == in_one_range ? state.octree.apply(scaled)
                               : apply_by_chunk(state.octree, scaled, run);
  });
  if (state.faces.cache.empty()) return changed;
  // One by one, so that what lies between scattered edits stays cached.
  for (const VoxelEdit& edit : scaled) {
    with_brush(state.octree.world_cells(), edit,
               [&](const Brush& brush) { drop_stale(state, intersect(brush.bounds(), changed)); });
  }
  return changed;
}

}  // namespace internal

CellBox VoxelTerrainCollider::set(const Cell& cell, Material material) {
  return internal::edit_once(*state_, PointEdit{cell, material},
                             [&] { return state_->octree.set(cell, material); });
}

CellBox VoxelTerrainCollider::fill_box(const CellBox& box, Material material) {
  return internal::edit_once(*state_, BoxEdit{box, material},
                             [&] { return state_->octree.fill_box(box, material); });
}

CellBox VoxelTerrainCollider::fill_sphere(const Point& centre, double radius, Material material) {
  const SphereEdit edit = {centre, radius, material};
  return internal::edit_once(*state_, edit, [&] {
    const SphereEdit sphere = internal::in_voxels(state_->faces.view.scale, edit);
    return state_->octree.fill_sphere(sphere.centre, sphere.radius, material);
  });
}

CellBox VoxelTerrainCollider::apply(std::span<const VoxelEdit> edits) {
  return internal::apply_edits(*state_, edits, internal::in_one_range, internal::Loading::kFirst);
}

void VoxelTerrainCollider::restore_chunk(const CellBox& chunk, std::span<const Material> voxels) {
  if (!state_->stream) throw Error("only a streamed world has chunks to restore");
  internal::change_voxels(*state_, [&] {
    state_->stream->restore(chunk, voxels);
    return chunk;
  });
  internal::drop_stale(*state_, chunk);
}

void VoxelTerrainCollider::on_terrain_modified(const RegionId& region) {
  internal::require_in_world(region.bounds(), state_->faces.octree_depth);
  state_->faces.cache.drop(internal::cells_of(region, state_->faces.octree_depth));
  internal::raise_version(*state_);
}

}  // namespace talus
