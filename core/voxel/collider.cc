// The collider's set-up and edits. collider_faces.cc has the rest.
#include "talus/core/voxel/collider.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/bounds_math.h"
#include "talus/core/voxel/internal/collider_state.h"
#include "talus/core/voxel/internal/faces.h"
#include "talus/core/voxel/internal/region_cells.h"
#include "talus/core/voxel/internal/region_search.h"

namespace talus {
namespace {

using internal::ColliderState;

double voxel_size_of(int octree_depth, double world_size) {
  const double size = world_size == 0 ? 1 : std::ldexp(world_size, -octree_depth);
  if (!(size >= 1e-6 && size <= 1e6)) {
    throw Error("world_size must give voxels an edge from 1e-6 to 1e6 world units");
  }
  return size;
}

int region_depth_of(int octree_depth, std::optional<int> asked) {
  const int depth = asked.value_or(std::max(octree_depth - internal::kBlockLevel, 0));
  const int limit = std::min(octree_depth, kMaxRegionDepth);
  if (depth < 0 || depth > limit) {
    throw Error("region_depth must be from 0 to " + std::to_string(limit) + ", not " +
                std::to_string(depth));
  }
  return depth;
}

SphereEdit in_voxels(const internal::VoxelScale& scale, SphereEdit sphere) {
  for (int axis = 0; axis < 3; ++axis) {
    sphere.centre[axis] = scale.position_in_voxels(sphere.centre[axis]);
  }
  sphere.radius = scale.position_in_voxels(sphere.radius);
  return sphere;
}

/// A box around the cells that an edit, in voxels, may change.
CellBox reach_of(const VoxelEdit& edit) {
  if (const auto* box = std::get_if<BoxEdit>(&edit)) return box->box;
  const auto* point = std::get_if<PointEdit>(&edit);
  const SphereEdit sphere =
      point != nullptr ? SphereEdit{vector_cast<double>(point->cell)} : std::get<SphereEdit>(edit);
  return internal::cells_under(internal::grow({sphere.centre, sphere.centre}, sphere.radius), {});
}

void raise_version(ColliderState& state) {
  ++state.version;
  state.region_bvh.reset();
}

/// Drops the cached regions that a change to `cells` has made stale.
void drop_stale(ColliderState& state, const CellBox& cells) {
  if (cells.empty() || state.cache.empty()) return;
  // A face depends on the cell in front of it, and its edges on the cells diagonal to it.
  state.cache.drop(internal::grow(cells, 1));
  // A cube that has become uniform replaces all the regions in it.
  internal::for_each_region(state, cells, [&](const RegionId& id, const internal::CachedRegion*) {
    if (id.depth < state.region_depth) state.cache.drop(internal::cells_of(id, state.octree_depth));
  });
}

/// Follows an edit of the octree, even one that is refused: both may move its pools.
template <class Change>
CellBox change_voxels(ColliderState& state, const Change& change) {
  try {
    const CellBox changed = change();
    state.view.voxels = internal::occupancy_of(state.octree);
    if (!changed.empty()) raise_version(state);
    return changed;
  } catch (...) {
    state.view.voxels = internal::occupancy_of(state.octree);
    throw;
  }
}

template <class Change>
CellBox edit_once(ColliderState& state, const Change& change) {
  const internal::DefaultFloatMode float_mode;
  const CellBox changed = change_voxels(state, change);
  drop_stale(state, changed);
  return changed;
}

}  // namespace

VoxelTerrainCollider::VoxelTerrainCollider(VoxelOctree octree, const ColliderOptions& options) {
  const internal::DefaultFloatMode float_mode;
  const int depth = octree.depth();
  const double size = voxel_size_of(depth, options.world_size);
  state_ = std::make_unique<ColliderState>(
      ColliderState{.octree = std::move(octree),
                    .octree_depth = depth,
                    .region_depth = region_depth_of(depth, options.region_depth),
                    .world_size = std::ldexp(size, depth),
                    .cache = {depth, options.cache_budget}});
  state_->view = {internal::occupancy_of(state_->octree), internal::VoxelScale::of(size)};
}

VoxelTerrainCollider::VoxelTerrainCollider(VoxelTerrainCollider&& other) noexcept = default;
VoxelTerrainCollider& VoxelTerrainCollider::operator=(VoxelTerrainCollider&& other) noexcept =
    default;
VoxelTerrainCollider::~VoxelTerrainCollider() = default;

CellBox VoxelTerrainCollider::set(const Cell& cell, Material material) {
  return edit_once(*state_, [&] { return state_->octree.set(cell, material); });
}

CellBox VoxelTerrainCollider::fill_box(const CellBox& box, Material material) {
  return edit_once(*state_, [&] { return state_->octree.fill_box(box, material); });
}

CellBox VoxelTerrainCollider::fill_sphere(const Point& centre, double radius, Material material) {
  return edit_once(*state_, [&] {
    const SphereEdit sphere = in_voxels(state_->view.scale, {centre, radius, material});
    return state_->octree.fill_sphere(sphere.centre, sphere.radius, material);
  });
}

CellBox VoxelTerrainCollider::apply(std::span<const VoxelEdit> edits) {
  const internal::DefaultFloatMode float_mode;
  std::vector<VoxelEdit> scaled(edits.begin(), edits.end());
  for (VoxelEdit& edit : scaled) {
    if (auto* sphere = std::get_if<SphereEdit>(&edit)) {
      *sphere = in_voxels(state_->view.scale, *sphere);
    }
  }
  const CellBox changed = change_voxels(*state_, [&] { return state_->octree.apply(scaled); });
  // One by one, so that what lies between scattered edits stays cached.
  for (const VoxelEdit& edit : scaled) drop_stale(*state_, intersect(reach_of(edit), changed));
  return changed;
}

void VoxelTerrainCollider::on_terrain_modified(const RegionId& region) {
  internal::require_in_world(region.bounds(), state_->octree_depth);
  state_->cache.drop(internal::cells_of(region, state_->octree_depth));
  raise_version(*state_);
}

std::uint64_t VoxelTerrainCollider::terrain_version() const { return state_->version; }

Aabb VoxelTerrainCollider::compute_local_aabb() const {
  return RegionId{}.world_aabb(world_size());
}

BoundingSphere VoxelTerrainCollider::compute_local_bounding_sphere() const {
  constexpr double kHalfDiagonal = 0.866025403784439;  // Rounded up.
  return {.radius = kHalfDiagonal * world_size()};
}

const VoxelOctree& VoxelTerrainCollider::octree() const { return state_->octree; }
double VoxelTerrainCollider::world_size() const { return state_->world_size; }
double VoxelTerrainCollider::voxel_size() const { return state_->view.scale.size; }
int VoxelTerrainCollider::region_depth() const { return state_->region_depth; }

std::size_t VoxelTerrainCollider::memory_bytes() const {
  const std::optional<Bvh>& regions = state_->region_bvh;
  return octree().memory_bytes() + state_->cache.memory_bytes() +
         (regions ? regions->memory_bytes() : 0);
}

const internal::TerrainView& internal::view_of(const VoxelTerrainCollider& terrain) {
  return terrain.state().view;
}

}  // namespace talus
