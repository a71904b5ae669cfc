#include "talus/core/voxel/internal/faces/region_search.h"

#include <array>
#include <span>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus::internal {
namespace {

/// Up to this many regions are looked up one by one. More are found from the root down, which
/// passes over air and uniform solid whole.
constexpr std::uint64_t kDirectLookups = 64;

using RegionVisitor = FunctionRef<void(const RegionId&, const CachedRegion*)>;
using DataVisitor = FunctionRef<void(const RegionCollisionData&, bool)>;

bool is_uniform(const TerrainFaces& faces, const RegionId& id) {
  return !faces.view.voxels.streamed &&
         uniform_material(faces.view.voxels, cells_of(id, faces.octree_depth)) != kAir;
}

/// `cells` is a whole number of regions.
void descend(const TerrainFaces& faces, const RegionId& id, const CellBox& cells,
             RegionVisitor visit, CubeFilter wanted) {
  const CellBox cube = cells_of(id, faces.octree_depth);
  if (!wanted(cube) || !any_solid(faces.view.voxels, intersect(cube, cells))) return;
  if (id.depth == faces.region_depth || is_uniform(faces, id)) {
    visit(id, faces.cache.find(id));
    return;
  }
  for_each_child(id, cells, faces.octree_depth,
                 [&](const RegionId& child) { descend(faces, child, cells, visit, wanted); });
}

/// The region around a cube of the region depth that holds solid.
RegionId region_around(const TerrainFaces& faces, RegionId id) {
  if (const std::optional<RegionId> cached = faces.cache.find_ancestor(id)) return *cached;
  while (id.depth > 0 && is_uniform(faces, ancestor_of(id, id.depth - 1))) {
    id = ancestor_of(id, id.depth - 1);
  }
  return id;
}

TALUS_INLINE void look_up(const TerrainFaces& faces, const RegionId& id, const CellBox& cells,
                          RegionVisitor visit) {
  const CachedRegion* const cached = faces.cache.find(id);
  if (cached != nullptr && !cached->is_subregion) {
    visit(id, cached);
    return;
  }
  if (!any_solid(faces.view.voxels, cells_of(id, faces.octree_depth))) return;
  const RegionId region = region_around(faces, id);
  // A larger region is visited for the first of its cubes only.
  const CellBox inside = intersect(cells, cells_of(region, faces.octree_depth));
  if (regions_over(inside, id.depth, faces.octree_depth).pos == id.pos) {
    visit(region, faces.cache.find(region));
  }
}

void visit_data(const TerrainFaces& faces, const RegionId& id, const CachedRegion* cached,
                const CellBox& cells, DataVisitor visit, CubeFilter wanted) {
  std::optional<RegionCollisionData> extracted;
  if (cached == nullptr)
    extracted =
        RegionCollisionData::extract(faces.octree, id, faces.world_size, faces.view.scale.origin);
  if (const auto& data = cached != nullptr ? cached->data : extracted) {
    if (data->face_count() > 0) visit(*data, cached != nullptr);
    return;
  }
  for_each_subregion(faces, id, cells, [&](const RegionId& subregion) {
    if (!wanted(cells_of(subregion, faces.octree_depth))) return;
    visit_data(faces, subregion, faces.cache.find(subregion), cells, visit, wanted);
  });
}

/// The usual case: a body's box, over a few regions that are each cached whole, or have no solid
/// in it. Otherwise this visits nothing, and returns false.
TALUS_INLINE bool visit_few_cached(const TerrainFaces& faces, const CellBox& cells,
                                   DataVisitor visit) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, faces.octree_depth));
  if (inside.empty()) return true;
  const RegionBounds bounds = regions_over(inside, faces.region_depth, faces.octree_depth);
  std::array<const RegionCollisionData*, 8> found;
  if (region_count(bounds) > found.size()) return false;
  std::size_t count = 0;
  bool all_known = true;
  for_each_id(bounds, [&](const RegionId& id) TALUS_INLINE_LAMBDA {
    const CachedRegion* const cached = faces.cache.find(id);
    if (cached != nullptr && !cached->is_subregion && cached->data) {
      found[count++] = &*cached->data;
    } else if (any_solid(faces.view.voxels, intersect(inside, cells_of(id, faces.octree_depth)))) {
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

CellBox cells_behind_faces(const TerrainFaces& faces, const CellBox& cells) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, faces.octree_depth));
  if (inside.empty()) return {};
  const RegionBounds regions = regions_over(inside, faces.region_depth, faces.octree_depth);
  return intersect(grow(cells_of(regions, faces.octree_depth), 1), faces.view.voxels.bounds);
}

void for_each_region(const TerrainFaces& faces, const CellBox& cells, RegionVisitor visit,
                     CubeFilter wanted) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, faces.octree_depth));
  if (inside.empty()) return;
  const RegionBounds bounds = regions_over(inside, faces.region_depth, faces.octree_depth);
  const std::uint64_t count = region_count(bounds);
  if (count == 1) {
    look_up(faces, {bounds.pos, bounds.depth}, inside, visit);
  } else if (count > kDirectLookups) {
    descend(faces, {}, cells_of(bounds, faces.octree_depth), visit, wanted);
  } else {
    for_each_id(bounds, [&](const RegionId& id) { look_up(faces, id, inside, visit); });
  }
}

void for_each_subregion(const TerrainFaces& faces, const RegionId& region, const CellBox& cells,
                        FunctionRef<void(const RegionId&)> visit) {
  for_each_child(region, cells, faces.octree_depth, [&](const RegionId& subregion) {
    if (any_solid(faces.view.voxels, cells_of(subregion, faces.octree_depth))) visit(subregion);
  });
}

void for_each_region_data(const TerrainFaces& faces, const CellBox& cells, DataVisitor visit,
                          CubeFilter wanted) {
  if (visit_few_cached(faces, cells, visit)) return;
  const auto visit_region = [&](const RegionId& id, const CachedRegion* cached) {
    visit_data(faces, id, cached, cells, visit, wanted);
  };
  for_each_region(faces, cells, visit_region, wanted);
}

}  // namespace talus::internal
