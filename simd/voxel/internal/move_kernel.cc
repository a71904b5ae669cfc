// Moves and steps, with a body in each lane.

#include "talus/core/voxel/internal/move/box_move.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/round_move.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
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
}

/// A register of bodies, and the velocity that they move with.
template <class L>
struct Bodies {
  Floats<L> velocity_before;
  Floats<L> velocity;
  ShapePath<L> path;

  TALUS_INLINE Bodies(const MoveJob& job, const Items<L>& items) {
    const bool stepping = !job.velocity.x.empty();
    if (stepping) velocity = velocity_before = items.load(job.velocity);
    const Floats<L> motion =
        stepping ? job.integrator.accelerate(velocity) : items.load(job.moves.motion);
    path = load_paths(items, job.moves.shapes, job.moves.position, motion);
  }
};

/// Moves the bodies that are local, free and loaded. Returns the others, which it leaves as they
/// were.
template <class L>
TALUS_INLINE typename L::Mask move_local(const TerrainView& terrain, const MoveJob& job,
                                         Materials& materials, const Items<L>& items) {
  using Mask = typename L::Mask;
  const Bodies<L> bodies(job, items);
  ShapeInput<L> input(terrain.scale, bodies.path);
  const Mask local = items.present() && input.local && job.limits.is_local();
  input.keep_only(local);
  WindowProbe<L> probe(terrain.voxels);
  MoveLanes<L> result = {.position = input.centre, .velocity = bodies.velocity};
  Mask others = !local;
  if (const Mask boxes = local && !input.round; any(boxes)) {
    others = others || move_box(probe, input, job.limits, boxes, result);
  }
  if (const Mask round = local && input.round; any(round)) {
    others = others || move_round<L>(probe, input, job.limits, round, result);
  }
  others = others || probe.met_gap();
  result.position = result.position * terrain.scale.size;
  if (any(others)) {
    result.position = select(others, bodies.path.from, result.position);
    result.velocity = select(others, bodies.velocity_before, result.velocity);
  }
  store(job, materials, items, result);
  return others;
}

void move(const TerrainView& terrain, const MoveJob& job, Range range) {
  Materials::run(terrain.voxels, job.moves.ground_material, range,
                 [&](const Items<Lanes>& items, Materials& materials) {
                   Lanes::Mask others = true;
                   if constexpr (Lanes::kWidth > 1)
                     others = move_local(terrain, job, materials, items);
                   items.for_each(others, [&](const Item& item) {
                     const Bodies<PlainLanes> body(job, item);
                     PlainMove result =
                         move_one_shape(terrain, job.limits, body.path, body.velocity);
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
