// Nearest points, and rays among chosen materials.
#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/nearest/nearest_search.h"
#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"

namespace talus {
namespace internal {
namespace {

/// Some tens of microseconds of work.
constexpr std::size_t kGrain = 128;

void check_distance(float max_distance) {
  if (!(max_distance >= 0)) throw Error("max_distance must not be negative or NaN");
}

}  // namespace

void run_rays_among(RunRanges run, VoxelTerrainRef terrain, const PathBatch& rays,
                    const MaterialSet& materials, const HitBatch& hits) {
  check_columns(rays);
  check_columns(hits, rays.size());
  const TerrainView& view = view_of(terrain.get());
  const Targets targets = targets_of(terrain.get(), materials);
  answer_each(terrain, {WaitingItems(hits.status), rays.from, rays.motion, hits.t}, run, kGrain,
              [&](std::size_t item, CellBox* wanted) {
                store_hit(hits, item,
                          cast_one_ray({view.voxels, view.scale, wanted}, targets,
                                       {rays.from[item], rays.motion[item]}));
              });
}

void run_nearest(RunRanges run, VoxelTerrainRef terrain, const Columns3<const double>& at,
                 float max_distance, const NearestBatch& nearest) {
  const HitBatch hits = {nearest.status, nearest.distance, nearest.point,
                         nearest.normal, nearest.cell,     nearest.material};
  check_distance(max_distance);
  require_column("at", at, at.size());
  allow_column("distance", nearest.distance, at.size());
  check_columns(hits, at.size());
  const TerrainView& view = view_of(terrain.get());
  answer_each(terrain, {.waiting = WaitingItems(hits.status), .from = at, .reach = kContactReach},
              run, kGrain, [&](std::size_t item, CellBox* wanted) {
                PlainHit hit =
                    search_nearest({view.voxels, view.scale, wanted}, at[item], max_distance);
                if (!hit.found()) hit.t = max_distance;
                store_hit(hits, item, hit);
              });
}

}  // namespace internal

std::optional<Nearest> find_nearest(VoxelTerrainRef terrain, const Point& at, float max_distance) {
  const internal::DefaultFloatMode float_mode;
  internal::check_distance(max_distance);
  const internal::PlainHit hit =
      internal::ask(terrain, {at}, [&](const internal::TerrainView& view) {
        return internal::search_nearest(view, at, max_distance);
      });
  if (hit.has_status(HitStatus::kInvalid)) throw Error("a point must be within 5e8 voxels");
  if (!hit.found()) return std::nullopt;
  return Nearest{hit.t, hit.point, hit.normal, hit.cell, static_cast<Material>(hit.material)};
}

}  // namespace talus
