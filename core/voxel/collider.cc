#include "talus/core/voxel/collider.h"

#include <cmath>
#include <utility>
#include <variant>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus {

struct internal::ColliderState {
  VoxelOctree octree;
  TerrainView view;

  /// Follows an edit of `octree`, even one that is refused: both may move its pools.
  template <class Edit>
  CellBox edit(const Edit& change) {
    const DefaultFloatMode float_mode;
    try {
      const CellBox changed = change();
      view.voxels = occupancy_of(octree);
      return changed;
    } catch (...) {
      view.voxels = occupancy_of(octree);
      throw;
    }
  }
};

namespace {

double voxel_size_of(const VoxelOctree& octree, double world_size) {
  const double size = world_size == 0 ? 1 : std::ldexp(world_size, -octree.depth());
  if (!(size >= 1e-6 && size <= 1e6)) {
    throw Error("world_size must give voxels an edge from 1e-6 to 1e6 world units");
  }
  return size;
}

SphereEdit in_voxels(const internal::VoxelScale& scale, SphereEdit sphere) {
  for (int axis = 0; axis < 3; ++axis)
    sphere.centre[axis] = scale.position_in_voxels(sphere.centre[axis]);
  sphere.radius = scale.position_in_voxels(sphere.radius);
  return sphere;
}

}  // namespace

VoxelTerrainCollider::VoxelTerrainCollider(VoxelOctree octree, const ColliderOptions& options)
    : state_(
          std::make_unique<internal::ColliderState>(internal::ColliderState{std::move(octree)})) {
  const internal::DefaultFloatMode float_mode;
  state_->view = {internal::occupancy_of(state_->octree),
                  internal::VoxelScale::of(voxel_size_of(state_->octree, options.world_size))};
}

VoxelTerrainCollider::VoxelTerrainCollider(VoxelTerrainCollider&& other) noexcept = default;
VoxelTerrainCollider& VoxelTerrainCollider::operator=(VoxelTerrainCollider&& other) noexcept =
    default;
VoxelTerrainCollider::~VoxelTerrainCollider() = default;

CellBox VoxelTerrainCollider::set(const Cell& cell, Material material) {
  return state_->edit([&] { return state_->octree.set(cell, material); });
}

CellBox VoxelTerrainCollider::fill_box(const CellBox& box, Material material) {
  return state_->edit([&] { return state_->octree.fill_box(box, material); });
}

CellBox VoxelTerrainCollider::fill_sphere(const Point& centre, double radius, Material material) {
  return state_->edit([&] {
    const SphereEdit sphere = in_voxels(state_->view.scale, {centre, radius, material});
    return state_->octree.fill_sphere(sphere.centre, sphere.radius, material);
  });
}

CellBox VoxelTerrainCollider::apply(std::span<const VoxelEdit> edits) {
  return state_->edit([&] {
    std::vector<VoxelEdit> scaled(edits.begin(), edits.end());
    for (VoxelEdit& edit : scaled) {
      if (auto* sphere = std::get_if<SphereEdit>(&edit))
        *sphere = in_voxels(state_->view.scale, *sphere);
    }
    return state_->octree.apply(scaled);
  });
}

const VoxelOctree& VoxelTerrainCollider::octree() const { return state_->octree; }
double VoxelTerrainCollider::world_size() const {
  return std::ldexp(voxel_size(), octree().depth());
}
double VoxelTerrainCollider::voxel_size() const { return state_->view.scale.size; }
std::size_t VoxelTerrainCollider::memory_bytes() const { return octree().memory_bytes(); }

const internal::TerrainView& internal::view_of(const VoxelTerrainCollider& terrain) {
  return terrain.state().view;
}

}  // namespace talus
