#include "talus/core/voxel/internal/activation.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/bounds_math.h"
#include "talus/core/voxel/internal/region_cells.h"
#include "talus/core/voxel/internal/region_faces.h"
#include "talus/core/voxel/internal/region_search.h"

namespace talus::internal {
namespace {

/// About 100 microseconds of work on `hills`.
constexpr std::size_t kRegionGrain = 4;

/// Bodies in a crowd want the same regions again and again. This bounds their list to 6 MB.
constexpr std::size_t kMostWantedAtOnce = std::size_t{1} << 18;

/// A region, and the cells it is wanted for, which choose among its pieces if it is split.
struct Wanted {
  RegionId id;
  const CellBox* cells = nullptr;
};

void build_missing(ColliderState& state, std::span<const Wanted> wanted, RunRanges run) {
  std::vector<TerrainPartId> missing;
  for (const Wanted& region : wanted) {
    if (state.cache.find(region.id) == nullptr) missing.emplace_back(region.id, 0);
  }
  remove_repeats(missing);

  std::vector<CachedRegion> built(missing.size());
  run(missing.size(), kRegionGrain, [&](Range range) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      auto& data = built[i].data;
      data = RegionCollisionData::extract(state.octree, missing[i].region(), state.world_size);
      if (data && data->face_count() > 0) built[i].bounds = root_box(nodes_of(*data));
    }
  });
  for (std::size_t i = 0; i < missing.size(); ++i) {
    state.cache.install(missing[i].region(), std::move(built[i]));
  }
}

/// Loads what decides the faces over the boxes, in a streamed world, and returns its cells.
std::vector<CellBox> load_behind(ColliderState& state, std::span<const CellBox> boxes,
                                 RunRanges run) {
  std::vector<CellBox> behind;
  behind.reserve(boxes.size());
  for (const CellBox& cells : boxes) behind.push_back(cells_behind_faces(state, cells));
  state.stream->require(behind, run);
  return behind;
}

/// Builds and activates the regions, and the pieces of those that are split. It empties the list.
void activate_all(ColliderState& state, std::vector<Wanted>& wanted, RunRanges run) {
  for (bool are_pieces = false; !wanted.empty(); are_pieces = true) {
    build_missing(state, wanted, run);
    std::vector<Wanted> pieces;
    for (const Wanted& region : wanted) {
      if (state.cache.activate(region.id, are_pieces).data) continue;
      for_each_piece(state, region.id, *region.cells,
                     [&](const RegionId& piece) { pieces.push_back({piece, region.cells}); });
    }
    wanted = std::move(pieces);
  }
}

void activate(ColliderState& state, std::span<const CellBox> boxes, RunRanges run) {
  if (state.stream) state.stream->pin(load_behind(state, boxes, run));
  state.cache.begin_activation();
  std::vector<Wanted> wanted;
  for (const CellBox& cells : boxes) {
    for_each_region(state, cells, [&](const RegionId& id, const CachedRegion* /*cached*/) {
      wanted.push_back({id, &cells});
    });
    if (wanted.size() >= kMostWantedAtOnce) activate_all(state, wanted, run);
  }
  activate_all(state, wanted, run);
  state.cache.finish_activation();
}

bool is_active(const ColliderState& state, const RegionId& id, const CachedRegion* cached,
               const CellBox& cells) {
  if (cached == nullptr || !state.cache.is_active(*cached)) return false;
  bool active = true;
  if (!cached->data) {
    for_each_piece(state, id, cells, [&](const RegionId& piece) {
      active = active && is_active(state, piece, state.cache.find(piece), cells);
    });
  }
  return active;
}

std::vector<CellBox> cells_around(const ColliderState& state, std::span<const Aabb> bodies,
                                  double margin) {
  std::vector<CellBox> boxes;
  boxes.reserve(bodies.size());
  for (const Aabb& body : bodies) {
    if (is_ordered_and_finite(body)) {
      boxes.push_back(cells_touching(grow(body, margin), state.view.scale));
    }
  }
  return boxes;
}

bool is_covered(const ColliderState& state, const Aabb& body) {
  if (!is_ordered_and_finite(body)) return true;
  const CellBox cells = cells_touching(body, state.view.scale);
  bool covered = true;
  for_each_region(state, cells, [&](const RegionId& id, const CachedRegion* cached) {
    covered = covered && is_active(state, id, cached, cells);
  });
  return covered;
}

}  // namespace

void update_triangle_bvh(ColliderState& state, const Aabb& box, RunRanges run) {
  const DefaultFloatMode float_mode;
  require_box(box);
  const CellBox cells = cells_under(box, state.view.scale);
  activate(state, {&cells, 1}, run);
}

bool activate_around(ColliderState& state, std::span<const Aabb> bodies, double margin,
                     RunRanges run) {
  const DefaultFloatMode float_mode;
  require_margin(margin);
  // Only the voxels can tell whether a body touches a region. The margin is loaded even if none is
  // touched, since an engine may move a body that far before it asks again.
  if (state.stream) load_behind(state, cells_around(state, bodies, margin), run);
  if (std::ranges::all_of(bodies, [&](const Aabb& body) { return is_covered(state, body); })) {
    return false;
  }
  activate(state, cells_around(state, bodies, margin), run);
  return true;
}

}  // namespace talus::internal
