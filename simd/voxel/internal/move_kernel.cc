// Moves and steps, with a body in each lane.

#include "talus/core/voxel/internal/move/box_move.h"
#include "talus/core/voxel/internal/move/ground_normal.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/round_move.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/brick_probe.h"
#include "talus/simd/voxel/internal/material_pass.h"
#include "talus/simd/voxel/internal/query_kernels.h"
#include "talus/simd/voxel/internal/window_probe.h"

namespace talus::internal {
namespace {

using Materials = MaterialPass<Lanes>;

template <class L>
TALUS_INLINE void store(const MoveJob& job, Materials& materials, const Items<L>& items,
                        const MoveLanes<L>& result) {
  items.store(job.moves.position, result.position);
  items.store(job.velocity, result.velocity);
  items.store(job.moves.flags, result.flags);
  materials.note(items, result.ground);
  const MoveSurfaceBatch& surfaces = job.moves.surfaces;
  if (!surfaces.ground_cell.x.empty()) items.store(surfaces.ground_cell, result.ground_cell());
  if (job.limits.finds_ground_normal) items.store(surfaces.ground_normal, result.ground_slope());
  if (!job.limits.finds_wall) return;
  items.store(surfaces.wall_cell, result.wall.cell);
  items.store(surfaces.wall_normal, result.wall.normal);
}

/// A register of bodies, and the velocity that they move with.
template <class L>
struct Bodies {
  Floats<L> velocity_before;
  Floats<L> velocity;
  ShapePath<L> path;
  StepLimits<L> steps;
  typename L::Mask valid = true;

  TALUS_INLINE Bodies(const VoxelScale& scale, const MoveJob& job, const Items<L>& items) {
    const bool stepping = !job.velocity.x.empty();
    if (stepping) velocity = velocity_before = items.load(job.velocity);
    const Floats<L> motion =
        stepping ? accelerate(velocity, load_or(items, job.gravity, job.options.gravity),
                              load_or(items, job.carry, job.options.carry), job.options.dt)
                 : items.load(job.moves.motion);
    path = load_paths(items, job.moves.shapes, job.moves.position, motion);
    if (job.moves.step_height.empty() && job.moves.snap_distance.empty()) {
      steps = {job.steps.step_rows, job.steps.snap_rows, job.steps.snap};
      return;
    }
    const auto step = load_or(items, job.moves.step_height, job.options.move.step_height);
    const auto snap = load_or(items, job.moves.snap_distance, job.options.move.snap_distance);
    valid = is_length(step) && is_length(snap);
    steps = StepLimits<L>::of(scale, zero_unless(valid, step), zero_unless(valid, snap));
  }
};

/// In voxels from its centre. On `hills` the two probes cost the same at about this size.
constexpr float kLargestBoxInWindows = 2.5F;

/// As `move_box`, but it sets `left` to those that are buried or meet a gap. It works on copies, so
/// that small bodies keep theirs in registers.
template <class L>
[[gnu::noinline]] MoveLanes<L> move_large_boxes(LaneWorlds<L> worlds, ShapeInput<L> input,
                                                StepLimits<L> steps, const MoveLimits& limits,
                                                typename L::Mask active, MoveLanes<L> result,
                                                typename L::Mask& left) {
  BrickProbe<L> probe(worlds);
  left = move_box(probe, input, steps, limits, active, result);
  left = left || probe.met_gap();
  return result;
}

/// Moves the bodies that suit lanes, and are free and loaded. Returns the others, which it leaves
/// as they were, with those that need a side step or the slope of the ground.
template <class L>
TALUS_INLINE typename L::Mask move_local(const TerrainView& terrain, const MoveJob& job,
                                         Materials& materials, const Items<L>& items) {
  using Mask = typename L::Mask;
  const Bodies<L> bodies(terrain.scale, job, items);
  ShapeInput<L> input(terrain.scale, bodies.path);
  Mask local = items.present() && input.is_short &&
               (!input.round || input.is_local(kLocalMoveSize)) && bodies.valid;
  if (job.limits.finds_ground_normal) local = local && width_of(input) < kNarrowestOnSlope;
  if (!any(local)) return true;
  input.keep_only(local);
  const LaneWorlds<L> worlds(terrain, items);
  WindowProbe<L> probe(worlds);
  MoveLanes<L> result = {.position = input.centre,
                         .velocity = upright(terrain.scale.up, bodies.velocity)};
  Mask others = !local;
  const Mask large = local && !input.round && input.extent > kLargestBoxInWindows;
  if (any(large)) {
    Mask left = false;
    result = move_large_boxes(worlds, input, bodies.steps, job.limits, large, result, left);
    others = others || left;
  }
  if (const Mask boxes = local && !input.round && !large; any(boxes)) {
    others = others || move_box(probe, input, bodies.steps, job.limits, boxes, result);
  }
  if (const Mask round = local && input.round; any(round)) {
    others = others || move_round<L>(probe, input, bodies.steps, job.limits, round, result);
  }
  others = others || probe.met_gap();
  if (job.limits.side_step > 0) others = others || result.has(MoveFlags::kWall);
  result.to_host(terrain.scale);
  if (any(others)) {
    result.position = select(others, bodies.path.from, result.position);
    result.velocity = select(others, bodies.velocity_before, result.velocity);
  }
  store(job, materials, items, result);
  return others;
}

void move(const TerrainView& terrain, const MoveJob& job, Range range) {
  Materials::run(terrain, job.moves.ground_material, range,
                 [&](const Items<Lanes>& items, Materials& materials) {
                   Lanes::Mask others = true;
                   if constexpr (Lanes::kWidth > 1)
                     others = move_local(terrain, job, materials, items);
                   items.for_each(others, [&](const Item& item) {
                     const Bodies<PlainLanes> body(terrain.scale, job, item);
                     PlainMove result =
                         body.valid ? move_one_shape(terrain.for_item(item.first), job.limits,
                                                     body.steps, body.path, body.velocity)
                                    : refused(body.path.from, MoveFlags::kInvalid);
                     if ((result.flags & kRefusedMove) != 0) result.velocity = body.velocity_before;
                     store(job, materials, item, result);
                   });
                 });
}

}  // namespace

template <>
MoveKernels kernel_table<MoveKernels, kIsa>() {
  return {.move = &move};
}

}  // namespace talus::internal
