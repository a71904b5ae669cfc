#include "talus/core/voxel/internal/faces/activation.h"

#include <optional>
#include <utility>
#include <vector>

#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_faces.h"
#include "talus/core/voxel/internal/faces/region_search.h"

namespace talus::internal {
namespace {

/// About 100 microseconds of work on `hills`.
constexpr std::size_t kRegionGrain = 4;

/// Bodies in a crowd want the same regions again and again. This bounds their list to 6 MB.
constexpr std::size_t kMostWantedAtOnce = std::size_t{1} << 18;

/// A region, and the cells it is wanted for, which choose among its subregions if it is split.
struct Wanted {
  RegionId id;
  const CellBox* cells = nullptr;
};

void build_missing(TerrainFaces& faces, std::span<const Wanted> wanted, RunRanges run) {
  std::vector<TerrainPartId> missing;
  for (const Wanted& region : wanted) {
    if (faces.cache.find(region.id) == nullptr) missing.emplace_back(region.id, 0);
  }
  remove_repeats(missing);

  std::vector<CachedRegion> built(missing.size());
  run(missing.size(), kRegionGrain, [&](Range range) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      auto& data = built[i].data;
      data = RegionCollisionData::extract(faces.octree, missing[i].region(), faces.world_size,
                                          faces.view.scale.origin);
      if (data && data->face_count() > 0) built[i].bounds = root_box(nodes_of(*data));
    }
  });
  for (std::size_t i = 0; i < missing.size(); ++i) {
    faces.cache.install(missing[i].region(), std::move(built[i]));
  }
}

/// Builds and activates the regions, and the subregions of those that are split. It empties the
/// list.
void activate_all(TerrainFaces& faces, std::vector<Wanted>& wanted, RunRanges run) {
  for (bool are_subregions = false; !wanted.empty(); are_subregions = true) {
    build_missing(faces, wanted, run);
    std::vector<Wanted> subregions;
    for (const Wanted& region : wanted) {
      if (faces.cache.activate(region.id, are_subregions).data) continue;
      for_each_subregion(faces, region.id, *region.cells, [&](const RegionId& subregion) {
        subregions.push_back({subregion, region.cells});
      });
    }
    wanted = std::move(subregions);
  }
}

bool is_active(const TerrainFaces& faces, const RegionId& id, const CachedRegion* cached,
               const CellBox& cells) {
  if (cached == nullptr || !faces.cache.is_active(*cached)) return false;
  bool active = true;
  if (!cached->data) {
    for_each_subregion(faces, id, cells, [&](const RegionId& subregion) {
      active = active && is_active(faces, subregion, faces.cache.find(subregion), cells);
    });
  }
  return active;
}

}  // namespace

void activate(TerrainFaces& faces, std::span<const CellBox> boxes, RunRanges run) {
  faces.cache.begin_activation();
  std::vector<Wanted> wanted;
  for (const CellBox& cells : boxes) {
    for_each_region(faces, cells, [&](const RegionId& id, const CachedRegion* /*cached*/) {
      wanted.push_back({id, &cells});
    });
    if (wanted.size() >= kMostWantedAtOnce) activate_all(faces, wanted, run);
  }
  activate_all(faces, wanted, run);
  faces.cache.finish_activation();
}

bool is_covered(const TerrainFaces& faces, const Aabb& body) {
  if (!is_ordered_and_finite(body)) return true;
  const CellBox cells = cells_touching(body, faces.view.scale);
  bool covered = true;
  for_each_region(faces, cells, [&](const RegionId& id, const CachedRegion* cached) {
    covered = covered && is_active(faces, id, cached, cells);
  });
  return covered;
}

}  // namespace talus::internal
