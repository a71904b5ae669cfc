// The collider's triangles, regions and hierarchies.
#include <algorithm>
#include <utility>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/faces/activation.h"
#include "talus/core/voxel/internal/faces/faces.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_search.h"
#include "talus/core/voxel/internal/world/streamed_items.h"

namespace talus {
namespace internal {
namespace {

/// Loads what decides the faces over the boxes, in a streamed world, and returns its cells.
std::vector<CellBox> load_behind(ColliderState& state, std::span<const CellBox> boxes,
                                 RunRanges run) {
  std::vector<CellBox> behind;
  behind.reserve(boxes.size());
  for (const CellBox& cells : boxes) behind.push_back(cells_behind_faces(state.faces, cells));
  state.stream->require(behind, run);
  return behind;
}

std::vector<CellBox> cells_around(const ColliderState& state, std::span<const Aabb> bodies,
                                  double margin) {
  std::vector<CellBox> boxes;
  boxes.reserve(bodies.size());
  for (const Aabb& body : bodies) {
    if (is_ordered_and_finite(body)) {
      boxes.push_back(cells_touching(grow(body, margin), state.faces.view.scale));
    }
  }
  return boxes;
}

BvhView counted_from(const Point& origin, BvhView view) {
  view.origin = origin;
  return view;
}

void load_and_activate(ColliderState& state, std::span<const CellBox> boxes, RunRanges run) {
  if (state.stream) state.stream->pin(load_behind(state, boxes, run));
  activate(state.faces, boxes, run);
}

}  // namespace

void update_triangle_bvh(ColliderState& state, const Aabb& box, RunRanges run) {
  const DefaultFloatMode float_mode;
  require_box(box);
  const CellBox cells = cells_under(box, state.faces.view.scale);
  load_and_activate(state, {&cells, 1}, run);
}

bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RunRanges run) {
  const DefaultFloatMode float_mode;
  require_margin(margin);
  // Only the voxels can tell whether a body touches a region. The margin is loaded even if none is
  // touched, since an engine may move a body that far before it asks again.
  if (state.stream) load_behind(state, cells_around(state, bodies, margin), run);
  if (std::ranges::all_of(bodies,
                          [&](const Aabb& body) { return is_covered(state.faces, body); })) {
    return false;
  }
  load_and_activate(state, cells_around(state, bodies, margin), run);
  return true;
}

}  // namespace internal

void VoxelTerrainCollider::update_triangle_bvh(const Aabb& box) {
  internal::update_triangle_bvh(*state_, box, internal::in_one_range);
}

bool VoxelTerrainCollider::activate_around(std::span<const Aabb> bodies, double margin) {
  return internal::activate_around(*state_, bodies, margin, internal::in_one_range);
}

void VoxelTerrainCollider::visit_triangles(
    const Aabb& box, FunctionRef<void(TerrainPartId, const Triangle&)> visit) const {
  const internal::DefaultFloatMode float_mode;
  internal::require_box(box);
  const CellBox cells = internal::cells_touching(box, state_->faces.view.scale);
  if (!state_->faces.view.voxels.is_loaded(internal::cells_behind_faces(state_->faces, cells))) {
    internal::throw_not_loaded();
  }
  internal::for_each_face(state_->faces, cells, [&](const RegionCollisionData& region, int face) {
    const auto halves = region.face(face).triangles(state_->faces.world_size);
    visit({region.id(), 2 * face}, internal::shifted(halves[0], origin()));
    visit({region.id(), 2 * face + 1}, internal::shifted(halves[1], origin()));
  });
}

void VoxelTerrainCollider::visit_triangles(
    const Aabb& box, FunctionRef<void(TerrainPartId, const Triangle&)> visit) {
  if (state_->stream) {
    const internal::DefaultFloatMode float_mode;
    internal::require_box(box);
    preload(internal::cells_behind_faces(state_->faces,
                                         internal::cells_touching(box, state_->faces.view.scale)));
  }
  std::as_const(*this).visit_triangles(box, visit);
}

void VoxelTerrainCollider::map_part_at(TerrainPartId id,
                                       FunctionRef<void(const Triangle&)> callback) const {
  const internal::DefaultFloatMode float_mode;
  const RegionCollisionData* const region = cached_region(id.region());
  if (region != nullptr && id.triangle_idx() < region->triangle_count()) {
    callback(region->triangle(id.triangle_idx()));
  }
}

BvhView VoxelTerrainCollider::bvh() const {
  return internal::counted_from(origin(), state_->faces.cache.bvh(voxel_size()));
}

BvhView VoxelTerrainCollider::region_bvh() {
  std::optional<Bvh>& tree = state_->region_bvh;
  if (!tree) {
    std::vector<Aabb> boxes;
    std::vector<std::uint64_t> ids;
    const auto add = [&](const RegionId& id, const internal::CachedRegion* /*cached*/) {
      boxes.push_back(internal::to_aabb(internal::cells_of(id, state_->faces.octree_depth)));
      ids.push_back(TerrainPartId(id, 0).bits());
    };
    internal::for_each_region(state_->faces, octree().world_cells(), add);
    tree.emplace(boxes, ids, voxel_size());
  }
  return internal::counted_from(origin(), tree->view());
}

const RegionCollisionData* VoxelTerrainCollider::cached_region(const RegionId& region) const {
  if (TerrainPartId(region, 0).region() != region) return nullptr;
  const internal::CachedRegion* const cached = state_->faces.cache.find(region);
  return cached != nullptr && cached->data ? &*cached->data : nullptr;
}

FaceCacheStats VoxelTerrainCollider::cache_stats() const { return state_->faces.cache.stats(); }

std::uint64_t VoxelTerrainCollider::exposed_area() const {
  std::uint64_t area = 0;
  const auto add_face = [&](const internal::Face& face) {
    area += face.area();
    return true;
  };
  const auto add_region = [&](const RegionId& id, const internal::CachedRegion* cached) {
    // A cached region of a streamed world knows of neighbours that may have been evicted.
    if (cached != nullptr && cached->data && !state_->stream) {
      area += cached->data->area();
    } else {
      internal::extract_faces(state_->faces.view.voxels,
                              internal::cells_of(id, state_->faces.octree_depth), add_face);
    }
  };
  internal::for_each_region(state_->faces, octree().world_cells(), add_region);
  return area;
}

}  // namespace talus
