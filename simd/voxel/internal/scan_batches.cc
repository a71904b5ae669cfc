// A sheet goes to the scan kernel where it can. Any other beam is cast as a ray.
#include "talus/simd/voxel/internal/scan_batches.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/core/voxel/internal/ray/ray_rule.h"
#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/core/voxel/internal/world/scans.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/internal/query_batches.h"
#include "talus/simd/voxel/internal/scan_kernels.h"

namespace talus::internal {
namespace {

// Each is some tens of microseconds of work.
constexpr std::size_t kSheetGrain = 4;
constexpr std::size_t kRayGrain = 1024;

/// Rays that wait for chunks are cast this many at a time, so that threads can share the loading.
constexpr std::size_t kRaysLoadedTogether = 1 << 15;

/// In voxels: a streamed world counts the chunks this near to a sensor as used.
constexpr float kFarthestTouched = 96;

struct Scans {
  const Beams& beams;
  const PoseBatch& poses;
  const ScanBatch& results;
  const QueryOptions& options;
  Isa isa;
};

/// Collects beams, and casts them as a batch of rays whenever it is full or the terrain changes.
class BeamRays {
 public:
  struct Room {
    std::vector<std::size_t> places;
    Array3<double> from;
    Array3<float> motion;
    Hits hits;

    explicit Room(std::size_t size) : places(size), from(size), motion(size), hits(size) {}
  };

  BeamRays(const Scans& scans, VoxelTerrainRef terrain, RunRanges run, Room& room)
      : scans_(scans), terrain_(terrain), run_(run), room_(room) {}

  void add(const Sensor& sensor, std::size_t pose, Range beams) {
    for (std::size_t beam = beams.begin; beam < beams.end; ++beam) {
      const Path ray = sensor.ray(scans_.beams, beam);
      room_.places[count_] = pose * scans_.beams.size() + beam;
      room_.from.set(count_, ray.from);
      room_.motion.set(count_, ray.motion);
      if (++count_ == room_.places.size()) cast();
    }
  }

  void cast() {
    if (count_ == 0) return;
    const ScanBatch& results = scans_.results;
    Hits& found = room_.hits;
    const PathBatch rays = {in_use(room_.from), in_use(room_.motion)};
    const HitBatch hits = {std::span(found.status).first(count_),
                           std::span(found.t).first(count_),
                           in_use(found.point, results.point.empty()),
                           in_use(found.normal, results.normal.empty()),
                           in_use(found.cell, results.cell.empty()),
                           std::span(found.material).first(results.material.empty() ? 0 : count_)};
    if (scans_.options.materials) {
      run_rays_among(run_, terrain_, rays, *scans_.options.materials, hits);
    } else {
      run_rays(run_, terrain_, rays, hits, scans_.isa);
    }
    for (std::size_t ray = 0; ray < count_; ++ray) {
      found.t[ray] = range_of(found.status[ray], found.t[ray], scans_.beams.range);
    }
    scatter(hits.t, results.range);
    scatter(hits.status, results.status);
    scatter(hits.point, results.point);
    scatter(hits.normal, results.normal);
    scatter(hits.cell, results.cell);
    scatter(hits.material, results.material);
    count_ = 0;
  }

 private:
  template <class T>
  Columns3<T> in_use(Array3<T>& columns, bool unwanted = false) const {
    const std::size_t count = unwanted ? 0 : count_;
    return {{columns.x.data(), count}, {columns.y.data(), count}, {columns.z.data(), count}};
  }

  template <class T>
  void scatter(std::span<T> from, std::span<T> to) const {
    if (to.empty()) return;
    for (std::size_t ray = 0; ray < from.size(); ++ray) to[room_.places[ray]] = from[ray];
  }

  template <class T>
  void scatter(const Columns3<T>& from, const Columns3<T>& to) const {
    scatter(from.x, to.x);
    scatter(from.y, to.y);
    scatter(from.z, to.z);
  }

  const Scans& scans_;
  VoxelTerrainRef terrain_;
  RunRanges run_;
  Room& room_;
  std::size_t count_ = 0;
};

/// Whether the scan kernel can cast from there. On a surface, each ray has a rule of its own.
bool suits_bundles(const TerrainView& terrain, const Targets& targets, const Point& position) {
  const Point from = terrain.scale.position_in_voxels(position);
  if (!is_within(from, kNearRayStart)) return false;
  using Axis = RayAxis<std::int32_t, float>;
  const CellBox touched = {
      per_axis(TALUS_AXIS(axis) { return Axis::make(from[axis], -1).first_cell(); }),
      per_axis(TALUS_AXIS(axis) { return Axis::make(from[axis], 1).first_cell() + 1; })};
  return terrain.voxels.is_loaded(touched) &&
         for_each_cube(touched, 0, [&](const Cell& cell) { return !targets.has(cell); });
}

/// An item is a sheet of a pose; or a beam of one, if the pattern has no sheets.
std::size_t items_a_pose(const Beams& beams) {
  return beams.sheets.empty() ? beams.size() : beams.sheets.size();
}

[[gnu::noinline]] void cast_items(const Scans& scans, const VoxelTerrainCollider& terrain,
                                  Range items) {
  thread_local const auto room = std::make_unique<BeamRays::Room>(kRayGrain);
  const Beams& beams = scans.beams;
  const std::size_t each = items_a_pose(beams);
  const ScanKernels table = kernels<ScanKernels>(scans.isa);
  const TerrainView& view = view_of(terrain);
  const Targets targets = targets_of(terrain, scans.options);
  const std::uint64_t stamp =
      targets.are_chosen() ? new_stamp() : store_of(terrain.octree()).stamp();
  ChunkBoxCache* const cache = beams.sheets.empty() ? nullptr : &ChunkBoxCache::under(stamp);
  BeamRays rays(scans, terrain, in_one_range, *room);
  for (std::size_t pose = items.begin / each; pose * each < items.end; ++pose) {
    const Range own = {max(items.begin, pose * each) - pose * each,
                       min(items.end - pose * each, each)};
    const Sensor sensor(beams, view.scale.up, scans.poses[pose]);
    if (cache == nullptr) {
      rays.add(sensor, pose, own);
      continue;
    }
    const bool in_bundles = suits_bundles(view, targets, sensor.position());
    const ScanJob job = {view, targets, beams, sensor, scans.results, pose * beams.size()};
    for (const Sheet& sheet : std::span(beams.sheets).subspan(own.begin, own.end - own.begin)) {
      if (in_bundles && sheet.direction.size() != 0 && table.cast(job, sheet, *cache)) continue;
      for (const Range run : sheet.runs) rays.add(sensor, pose, run);
    }
  }
  rays.cast();
}

/// Casts the beams that have no answer again, on a streamed world that may load what they need.
[[gnu::noinline]] void cast_waiting(RunRanges run, const Scans& scans, VoxelTerrainRef terrain) {
  const VoxelScale& scale = view_of(terrain.get()).scale;
  const StreamedItems sensors = {
      .waiting = WaitingItems(std::span<HitStatus>()),
      .from = scans.poses.position,
      .reach = to_int(min(scale.length_in_voxels(scans.beams.range), kFarthestTouched))};
  answer_waiting(terrain, sensors, run, [](std::size_t /*item*/, CellBox* /*wanted*/) {});

  const std::span<const float> ranges = scans.results.range;
  const auto waiting = std::ranges::count_if(ranges, [](float range) { return std::isnan(range); });
  BeamRays::Room room(min<std::size_t>(waiting, kRaysLoadedTogether));
  BeamRays rays(scans, terrain, run, room);
  for (std::size_t pose = 0; waiting > 0 && pose < scans.poses.size(); ++pose) {
    const Sensor sensor(scans.beams, scale.up, scans.poses[pose]);
    for (std::size_t beam = 0; beam < scans.beams.size(); ++beam) {
      if (std::isnan(ranges[pose * scans.beams.size() + beam]))
        rays.add(sensor, pose, {beam, beam + 1});
    }
  }
  rays.cast();
}

void mark_invalid(const Scans& scans, std::size_t pose) {
  PlainHit invalid;
  invalid.set_status(true, HitStatus::kInvalid);
  for (std::size_t beam = 0; beam < scans.beams.size(); ++beam) {
    const std::size_t place = pose * scans.beams.size() + beam;
    store_hit(hits_of(scans.results), place, invalid);
    scans.results.range[place] = range_of(HitStatus::kInvalid, 1, scans.beams.range);
  }
}

/// Checks the arguments against `terrain`, and calls `cast` on ranges of items.
void for_each_item(RunRanges run, const Scans& scans, const VoxelTerrainCollider& terrain,
                   FunctionRef<void(Range)> cast) {
  require_supported(scans.isa);
  check_columns(scans.poses);
  check_scan(terrain, scans.beams, scans.poses.size(), scans.results);
  run(scans.poses.size() * items_a_pose(scans.beams),
      scans.beams.sheets.empty() ? kRayGrain : kSheetGrain, [&](Range items) {
        const DefaultFloatMode worker_float_mode;
        cast(items);
      });
}

}  // namespace

void run_scans(RunRanges run, VoxelTerrainRef terrain, const ScanPattern& pattern,
               const PoseBatch& poses, const ScanBatch& results, const QueryOptions& options,
               Isa isa) {
  const DefaultFloatMode float_mode;
  const Scans scans = {state_of(pattern), poses, results, options, isa};
  for_each_item(run, scans, terrain.get(),
                [&](Range items) { cast_items(scans, terrain.get(), items); });
  if (view_of(terrain.get()).voxels.streamed && Access::changeable(terrain) != nullptr) {
    cast_waiting(run, scans, terrain);
  }
}

void run_scans(RunRanges run, const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
               const ScanPattern& pattern, const PoseBatch& poses, const ScanBatch& results,
               const QueryOptions& options, Isa isa) {
  const DefaultFloatMode float_mode;
  require_column("world", world, poses.size());
  const Scans scans = {state_of(pattern), poses, results, options, isa};
  const std::size_t each = items_a_pose(scans.beams);
  for_each_item(run, scans, worlds.start(), [&](Range items) {
    for (std::size_t pose = items.begin / each; pose * each < items.end; ++pose) {
      const Range own = {max(items.begin, pose * each), min(items.end, (pose + 1) * each)};
      if (const std::uint32_t index = world[pose]; index < worlds.size()) {
        cast_items(scans, worlds[index], own);
      } else if (own.begin == pose * each) {
        mark_invalid(scans, pose);
      }
    }
  });
}

}  // namespace talus::internal
