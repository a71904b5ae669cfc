#include "talus/simd/voxel/internal/query_batches.h"

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/world_set.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/query_kernels.h"

namespace talus::internal {
namespace {

// Each is some tens of microseconds of work, against about one to hand a range to a thread.
constexpr std::size_t kRayGrain = 1024;
constexpr std::size_t kShapeGrain = 256;

void check(const PathBatch& paths, const HitBatch& hits) {
  check_columns(paths);
  check_columns(hits, paths.size());
}

void mark_invalid(const HitBatch& hits, const Item& item) {
  store_hits(item, hits, PlainHit{.status = static_cast<int>(HitStatus::kInvalid)});
}

void mark_invalid(const MoveBatch& moves, const Item& item) {
  item.store(moves.flags, MoveFlags::kInvalid);
  item.store(moves.ground_material, kAir);
  for (const auto& cells : {moves.surfaces.ground_cell, moves.surfaces.wall_cell})
    item.store(cells, Cell{});
  for (const auto& normals : {moves.surfaces.ground_normal, moves.surfaces.wall_normal})
    item.store(normals, Vec3{});
}

/// Runs `kernel(table, view, range)` over the items, and again for each that a gap has stopped.
/// Those that name no world are marked so in `answers`, and never reach it.
template <class Table, class Answers, class Kernel>
void run_kernel(RunRanges run, const BatchTerrain& terrain, Isa isa, std::size_t grain,
                const StreamedItems& items, const Answers& answers, const Kernel& kernel) {
  const TerrainView& view = view_of(terrain.one.get());
  const Table table = kernels<Table>(isa);
  if (terrain.worlds != nullptr) require_column("world", terrain.world, items.from.size());
  run(items.from.size(), grain, [&](Range range) {
    const DefaultFloatMode float_mode;
    if (terrain.worlds == nullptr) return kernel(table, view, range);
    const WorldSet& set = state_of(*terrain.worlds);
    const WorldColumn column = {set.views.data(), terrain.world.data()};
    for (std::size_t first = range.begin, end = first; first < range.end; first = ++end) {
      while (end < range.end && terrain.world[end] < set.views.size()) ++end;
      kernel(table, set.view(column), {first, end});
      if (end < range.end) mark_invalid(answers, Item(end, end + 1));
    }
  });
  answer_waiting(terrain.one, items, run, [&](std::size_t item, CellBox* wanted) {
    kernel(kernels<Table>(Isa::kScalar), {view.voxels, view.scale, wanted}, {item, item + 1});
  });
}

StreamedItems streamed(const PathBatch& paths, const HitBatch& hits) {
  return {.waiting = WaitingItems(hits.status),
          .from = paths.from,
          .motion = paths.motion,
          .t = hits.t};
}

void run_job(RunRanges run, const BatchTerrain& terrain, MoveJob job, Isa isa) {
  const std::size_t count = job.moves.size();
  check_columns(job.moves.shapes, count);
  require_column("position", job.moves.position, count);
  require_column("flags", job.moves.flags, count);
  allow_column("ground_material", job.moves.ground_material, count);
  allow_column("step_height", job.moves.step_height, count);
  allow_column("snap_distance", job.moves.snap_distance, count);
  const MoveSurfaceBatch& surfaces = job.moves.surfaces;
  allow_column("ground_cell", surfaces.ground_cell, count);
  allow_column("ground_normal", surfaces.ground_normal, count);
  allow_column("wall_cell", surfaces.wall_cell, count);
  allow_column("wall_normal", surfaces.wall_normal, count);
  MoveLimits& limits = job.limits =
      MoveLimits::of(job.options.move, view_of(terrain.one.get()).scale);
  job.steps =
      StepLimits<PlainLanes>::of(view_of(terrain.one.get()).scale, job.options.move.step_height,
                                 job.options.move.snap_distance);
  limits.finds_ground_normal = !surfaces.ground_normal.empty();
  limits.finds_ground_cell = !job.moves.ground_material.empty() || !surfaces.ground_cell.empty() ||
                             limits.finds_ground_normal || limits.side_step > 0;
  limits.finds_wall |= !surfaces.wall_cell.empty() || !surfaces.wall_normal.empty();
  run_kernel<MoveKernels>(run, terrain, isa, kShapeGrain,
                          {.waiting = WaitingItems(job.moves.flags), .from = job.moves.position},
                          job.moves,
                          [&](const MoveKernels& table, const TerrainView& view, Range range) {
                            table.move(view, job, range);
                          });
}

}  // namespace

void run_rays(RunRanges run, const BatchTerrain& terrain, const PathBatch& rays,
              const HitBatch& hits, Isa isa) {
  check(rays, hits);
  run_kernel<RayKernels>(run, terrain, isa, kRayGrain, streamed(rays, hits), hits,
                         [&](const RayKernels& table, const TerrainView& view, Range range) {
                           table.cast(view, rays, hits, range);
                         });
}

void run_casts(RunRanges run, const BatchTerrain& terrain, const ShapeBatch& shapes,
               const PathBatch& paths, const HitBatch& hits, Isa isa) {
  check(paths, hits);
  check_columns(shapes, paths.size());
  run_kernel<CastKernels>(run, terrain, isa, kShapeGrain, streamed(paths, hits), hits,
                          [&](const CastKernels& table, const TerrainView& view, Range range) {
                            table.cast(view, shapes, paths, hits, range);
                          });
}

void run_moves(RunRanges run, const BatchTerrain& terrain, const MoveBatch& moves,
               const MoveOptions& options, Isa isa) {
  const DefaultFloatMode float_mode;
  require_column("motion", moves.motion, moves.size());
  run_job(run, terrain, {.moves = moves, .options = {.move = options}}, isa);
}

void run_step(RunRanges run, const BatchTerrain& terrain, const VoxelBodyBatch& bodies,
              const StepOptions& options, Isa isa) {
  const DefaultFloatMode float_mode;
  require_column("velocity", bodies.velocity, bodies.size());
  allow_column("gravity", bodies.gravity, bodies.size());
  allow_column("carry", bodies.carry, bodies.size());
  check_options(options);
  MoveJob job = {.moves = {bodies.shapes,
                           bodies.position,
                           {},
                           bodies.flags,
                           bodies.ground_material,
                           bodies.surfaces,
                           bodies.step_height,
                           bodies.snap_distance},
                 .options = options,
                 .velocity = bodies.velocity,
                 .gravity = bodies.gravity,
                 .carry = bodies.carry};
  job.options.gravity = gravity_of(options, scale_of(terrain.one.get()).up);
  run_job(run, terrain, job, isa);
}

}  // namespace talus::internal
