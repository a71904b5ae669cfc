#include "talus/core/voxel/internal/region_search.h"

#include <array>
#include <span>

#include "talus/core/voxel/internal/bounds_math.h"
#include "talus/core/voxel/internal/region_cells.h"
#include "talus/core/voxel/internal/survey.h"

namespace talus::internal {
namespace {

/// Up to this many regions are looked up one by one. More are found from the root down, which
/// passes over air and uniform solid whole.
constexpr std::uint64_t kDirectLookups = 64;

using RegionVisitor = FunctionRef<void(const RegionId&, const CachedRegion*)>;
using DataVisitor = FunctionRef<void(const RegionCollisionData&, bool)>;

bool is_uniform(const ColliderState& state, const RegionId& id) {
  return !state.stream &&
         uniform_material(state.view.voxels, cells_of(id, state.octree_depth)) != kAir;
}

/// `cells` is a whole number of regions.
void descend(const ColliderState& state, const RegionId& id, const CellBox& cells,
             RegionVisitor visit, CubeFilter wanted) {
  const CellBox cube = cells_of(id, state.octree_depth);
  if (!wanted(cube) || !any_solid(state.view.voxels, intersect(cube, cells))) return;
  if (id.depth == state.region_depth || is_uniform(state, id)) {
    visit(id, state.cache.find(id));
    return;
  }
  for_each_child(id, cells, state.octree_depth,
                 [&](const RegionId& child) { descend(state, child, cells, visit, wanted); });
}

/// The region around a cube of the region depth that holds solid.
RegionId region_around(const ColliderState& state, RegionId id) {
  if (const std::optional<RegionId> cached = state.cache.find_ancestor(id)) return *cached;
  while (id.depth > 0 && is_uniform(state, ancestor_of(id, id.depth - 1))) {
    id = ancestor_of(id, id.depth - 1);
  }
  return id;
}

TALUS_INLINE void look_up(const ColliderState& state, const RegionId& id, const CellBox& cells,
                          RegionVisitor visit) {
  const CachedRegion* const cached = state.cache.find(id);
  if (cached != nullptr && !cached->is_piece) {
    visit(id, cached);
    return;
  }
  if (!any_solid(state.view.voxels, cells_of(id, state.octree_depth))) return;
  const RegionId region = region_around(state, id);
  // A larger region is visited for the first of its cubes only.
  const CellBox part = intersect(cells, cells_of(region, state.octree_depth));
  if (regions_over(part, id.depth, state.octree_depth).pos == id.pos) {
    visit(region, state.cache.find(region));
  }
}

void visit_data(const ColliderState& state, const RegionId& id, const CachedRegion* cached,
                const CellBox& cells, DataVisitor visit, CubeFilter wanted) {
  std::optional<RegionCollisionData> extracted;
  if (cached == nullptr)
    extracted = RegionCollisionData::extract(state.octree, id, state.world_size);
  if (const auto& data = cached != nullptr ? cached->data : extracted) {
    if (data->face_count() > 0) visit(*data, cached != nullptr);
    return;
  }
  for_each_piece(state, id, cells, [&](const RegionId& piece) {
    if (!wanted(cells_of(piece, state.octree_depth))) return;
    visit_data(state, piece, state.cache.find(piece), cells, visit, wanted);
  });
}

/// The usual case: a body's box, over a few regions that are each cached whole, or have no solid
/// in it. Otherwise this visits nothing, and returns false.
TALUS_INLINE bool visit_few_cached(const ColliderState& state, const CellBox& cells,
                                   DataVisitor visit) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, state.octree_depth));
  if (inside.empty()) return true;
  const RegionBounds bounds = regions_over(inside, state.region_depth, state.octree_depth);
  std::array<const RegionCollisionData*, 8> found;
  if (region_count(bounds) > found.size()) return false;
  std::size_t count = 0;
  bool all_known = true;
  for_each_id(bounds, [&](const RegionId& id) TALUS_INLINE_LAMBDA {
    const CachedRegion* const cached = state.cache.find(id);
    if (cached != nullptr && !cached->is_piece && cached->data) {
      found[count++] = &*cached->data;
    } else if (any_solid(state.view.voxels, intersect(inside, cells_of(id, state.octree_depth)))) {
      all_known = false;
    }
  });
  if (!all_known) return false;
  for (const RegionCollisionData* const region : std::span(found).first(count)) {
    if (region->face_count() > 0) visit(*region, true);
  }
  return true;
}

}  // namespace

CellBox cells_behind_faces(const ColliderState& state, const CellBox& cells) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, state.octree_depth));
  if (inside.empty()) return {};
  const RegionBounds regions = regions_over(inside, state.region_depth, state.octree_depth);
  return intersect(grow(cells_of(regions, state.octree_depth), 1), state.view.voxels.bounds);
}

void for_each_region(const ColliderState& state, const CellBox& cells, RegionVisitor visit,
                     CubeFilter wanted) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, state.octree_depth));
  if (inside.empty()) return;
  const RegionBounds bounds = regions_over(inside, state.region_depth, state.octree_depth);
  const std::uint64_t count = region_count(bounds);
  if (count == 1) {
    look_up(state, {bounds.pos, bounds.depth}, inside, visit);
  } else if (count > kDirectLookups) {
    descend(state, {}, cells_of(bounds, state.octree_depth), visit, wanted);
  } else {
    for_each_id(bounds, [&](const RegionId& id) { look_up(state, id, inside, visit); });
  }
}

void for_each_piece(const ColliderState& state, const RegionId& region, const CellBox& cells,
                    FunctionRef<void(const RegionId&)> visit) {
  for_each_child(region, cells, state.octree_depth, [&](const RegionId& piece) {
    if (any_solid(state.view.voxels, cells_of(piece, state.octree_depth))) visit(piece);
  });
}

void for_each_region_data(const ColliderState& state, const CellBox& cells, DataVisitor visit,
                          CubeFilter wanted) {
  if (visit_few_cached(state, cells, visit)) return;
  const auto visit_region = [&](const RegionId& id, const CachedRegion* cached) {
    visit_data(state, id, cached, cells, visit, wanted);
  };
  for_each_region(state, cells, visit_region, wanted);
}

}  // namespace talus::internal
