// Bodies, one to a lane through the whole frame.
#include "talus/core/tile/internal/body/step_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/tile/internal/kernels.h"
#include "talus/simd/tile/internal/lane_queue.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Bodies = BodyLanes<L>;

TALUS_INLINE Bodies read_bodies(const TileBodyBatch& bodies, const Items<L>& items) {
  return {.x = items.load(bodies.position.x),
          .y = items.load(bodies.position.y),
          .x_vel = items.load(bodies.velocity.x),
          .y_vel = items.load(bodies.velocity.y),
          .ground_speed = items.load(bodies.ground_speed),
          .angle = items.load(bodies.angle),
          .stance = items.load(bodies.stance),
          .layer = items.load(bodies.layer),
          .control_lock = items.load(bodies.control_lock),
          .events = 0,
          .floor_cell = 0,
          .wall_cell = 0};
}

/// Gives the lane of each invalid body a stand-in at rest, which the rules can safely run on.
TALUS_INLINE Bodies read_valid_bodies(const TileBodyBatch& bodies, const Items<L>& items) {
  Bodies body = read_bodies(bodies, items);
  const L::Mask invalid = !body.valid();
  if (any(invalid)) [[unlikely]] {
    body.take(Bodies{}, invalid);
    body.report(TileEvents::kInvalid, invalid);
  }
  return body;
}

/// Swaps the stand-ins for the bodies, which the columns still hold.
TALUS_INLINE void restore_invalid_bodies(const TileBodyBatch& bodies, const Items<L>& items,
                                         Bodies& body) {
  const L::Mask invalid = includes(body.events, TileEvents::kInvalid);
  if (any(invalid)) [[unlikely]] {
    body.take(read_bodies(bodies, items), invalid);
    body.report(TileEvents::kInvalid, invalid);
  }
}

/// A stand-in moves in one part, so it is never queued and scattered.
[[maybe_unused]] TALUS_INLINE void restore_invalid_bodies(const TileBodyBatch& /*bodies*/,
                                                          const Scatter<L>& /*scatter*/,
                                                          Bodies& /*body*/) {}

template <class Target>
TALUS_INLINE void write_bodies(const TileGrid& grid, const TileBodyBatch& bodies,
                               const Target& target, Bodies body) {
  restore_invalid_bodies(bodies, target, body);
  target.store(bodies.position.x, body.x);
  target.store(bodies.position.y, body.y);
  target.store(bodies.velocity.x, body.x_vel);
  target.store(bodies.velocity.y, body.y_vel);
  target.store(bodies.ground_speed, body.ground_speed);
  target.store(bodies.angle, body.angle);
  target.store(bodies.stance, body.stance);
  target.store(bodies.layer, body.layer);
  target.store(bodies.control_lock, body.control_lock);
  target.store(bodies.events, body.events);
  if (!bodies.ground_material.empty()) {
    target.store(bodies.ground_material, ground_material(grid, body));
  }
  if (!bodies.wall_material.empty()) {
    target.store(bodies.wall_material, material_of(grid, body.wall_cell));
  }
  target.store(bodies.platform, L::Int(kNoPlatform));
}

void resolve(TileGrid grid, TileBodyBatch bodies, PhysicsOptions options, Range range) {
  for (std::size_t first = range.begin; first < range.end; first += L::kWidth) {
    const Items<L> items(first, range.end);
    Bodies body = read_valid_bodies(bodies, items);
    resolve_body(grid, options, body);
    write_bodies(grid, bodies, items, body);
  }
}

struct StepWork {
  const TileGrid& grid;
  const TileBodyBatch& bodies;
  const PhysicsOptions& options;

  TALUS_INLINE FrameLanes<L> start(const Items<L>& items) const {
    const Bodies body = read_valid_bodies(bodies, items);
    const L::Int buttons = bodies.buttons.empty() ? L::Int(0) : items.load(bodies.buttons);
    return begin_frame(grid, options, body,
                       select(includes(body.events, TileEvents::kInvalid), L::Int(0), buttons));
  }

  TALUS_INLINE void advance(FrameLanes<L>& frame) const { move_part(grid, options, frame); }

  template <class Target>
  TALUS_INLINE void finish(const FrameLanes<L>& frame, const Target& target) const {
    Bodies body = frame.body;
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
