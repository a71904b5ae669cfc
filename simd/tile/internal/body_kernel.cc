// Bodies, one to a lane through the whole frame.
#include "talus/core/tile/internal/step_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/tile/internal/kernels.h"
#include "talus/simd/tile/internal/lane_queue.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Body = BodyLanes<L>;

TALUS_INLINE Body read_bodies(const TileBodyBatch& bodies, const Slice<L>& slice) {
  return {.x = slice.read(bodies.x.data()),
          .y = slice.read(bodies.y.data()),
          .x_vel = slice.read(bodies.x_vel.data()),
          .y_vel = slice.read(bodies.y_vel.data()),
          .ground_speed = slice.read(bodies.ground_speed.data()),
          .angle = slice.read(bodies.angle.data()),
          .stance = slice.read(bodies.stance.data()),
          .layer = slice.read(bodies.layer.data()),
          .control_lock = slice.read(bodies.control_lock.data()),
          .events = 0,
          .floor_cell = 0};
}

/// Gives the lane of each invalid body a stand-in at rest, which the rules can safely run on.
TALUS_INLINE Body read_valid_bodies(const TileBodyBatch& bodies, const Slice<L>& slice) {
  Body body = read_bodies(bodies, slice);
  const L::Mask invalid = !body.valid();
  if (any(invalid)) [[unlikely]] {
    body.take(Body{}, invalid);
    body.report(TileEvents::kInvalid, invalid);
  }
  return body;
}

/// Swaps the stand-ins for the bodies, which the columns still hold.
TALUS_INLINE void restore_invalid_bodies(const TileBodyBatch& bodies, const Slice<L>& slice,
                                         Body& body) {
  const L::Mask invalid = includes(body.events, TileEvents::kInvalid);
  if (any(invalid)) [[unlikely]] {
    body.take(read_bodies(bodies, slice), invalid);
    body.report(TileEvents::kInvalid, invalid);
    body.floor_cell = select(invalid, L::Int(0), body.floor_cell);
  }
}

/// A stand-in moves in one part, so it is never queued and scattered.
TALUS_INLINE void restore_invalid_bodies(const TileBodyBatch& /*bodies*/,
                                         const Scatter<L>& /*scatter*/, Body& /*body*/) {}

template <class Target>
TALUS_INLINE void write_bodies(const TileGrid& grid, const TileBodyBatch& bodies,
                               const Target& target, Body body) {
  restore_invalid_bodies(bodies, target, body);
  target.write(bodies.x.data(), body.x);
  target.write(bodies.y.data(), body.y);
  target.write(bodies.x_vel.data(), body.x_vel);
  target.write(bodies.y_vel.data(), body.y_vel);
  target.write(bodies.ground_speed.data(), body.ground_speed);
  target.write(bodies.angle.data(), body.angle);
  target.write(bodies.stance.data(), body.stance);
  target.write(bodies.layer.data(), body.layer);
  target.write(bodies.control_lock.data(), body.control_lock);
  target.write(bodies.events.data(), body.events);
  if (!bodies.ground_material.empty()) {
    target.write(bodies.ground_material.data(), ground_material(grid, body));
  }
}

void resolve(TileGrid grid, TileBodyBatch bodies, PhysicsOptions options, Range range) {
  for (std::size_t first = range.begin; first < range.end; first += L::kWidth) {
    const Slice<L> slice = Slice<L>::at(first, range);
    Body body = read_valid_bodies(bodies, slice);
    resolve_body(grid, options, body);
    write_bodies(grid, bodies, slice, body);
  }
}

struct StepWork {
  const TileGrid& grid;
  const TileBodyBatch& bodies;
  const PhysicsOptions& options;

  TALUS_INLINE FrameLanes<L> start(const Slice<L>& slice) const {
    const Body body = read_valid_bodies(bodies, slice);
    const L::Int buttons = bodies.buttons.empty() ? L::Int(0) : slice.read(bodies.buttons.data());
    return begin_frame(grid, options, body,
                       select(includes(body.events, TileEvents::kInvalid), L::Int(0), buttons));
  }

  TALUS_INLINE void advance(FrameLanes<L>& frame) const { move_part(grid, options, frame); }

  template <class Target>
  TALUS_INLINE void finish(const FrameLanes<L>& frame, const Target& target) const {
    Body body = frame.body;
    end_frame(grid, options, body);
    write_bodies(grid, bodies, target, body);
  }
};

void step(TileGrid grid, TileBodyBatch bodies, PhysicsOptions options, Range range) {
  run_in_rounds<L>(StepWork{grid, bodies, options}, range);
}

}  // namespace

template <>
TileBodyKernels kernel_table<TileBodyKernels, kIsa>() {
  return {.resolve = &resolve, .step = &step};
}

}  // namespace talus::internal
