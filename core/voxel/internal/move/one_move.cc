#include "talus/core/voxel/internal/move/box_move.h"
#include "talus/core/voxel/internal/move/ground_normal.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/recovery.h"
#include "talus/core/voxel/internal/move/round_move.h"
#include "talus/core/voxel/internal/move/side_step.h"

namespace talus::internal {

namespace {

struct Mover {
  TreeProbe probe;
  const StepLimits<PlainLanes>& steps;
  const MoveLimits& limits;

  /// Returns whether the shape starts buried, and so has not moved.
  bool try_move(const ShapeInput<PlainLanes>& input, PlainMove& result) {
    if (!input.round) return try_box(input, result);
    // Floats can call it buried by a hair, for ever. Doubles have the last word, as in `recover`.
    return (!input.is_local(kLocalMoveSize) || try_round<PlainLanes>(input, result)) &&
           try_round<PreciseLanes>(input, result);
  }

  [[gnu::noinline]] bool try_box(const ShapeInput<PlainLanes>& input, PlainMove& result) {
    PlainMove moved = result;
    const bool buried = move_box(probe, input, steps, limits, true, moved);
    if (!buried) result = moved;
    return buried;
  }

  template <class Real>
  [[gnu::noinline]] bool try_round(const ShapeInput<PlainLanes>& input, PlainMove& result) {
    return move_round<Real>(probe, input, steps, limits, true, result);
  }

  void side_step(const ShapeInput<PlainLanes>& input, const Vec3& velocity, PlainMove& result) {
    const auto move_level = [&](const Point& from, const Point& motion) {
      ShapeInput<PlainLanes> leg = input;
      leg.centre = from;
      leg.travel = motion;
      leg.motion = vector_cast<float>(motion);
      PlainMove moved = {.position = from};
      try_move(leg, moved);
      return moved;
    };
    slip_past_ledges(probe, input, steps.step_rows, limits.side_step, velocity, move_level, result);
  }
};

}  // namespace

PlainMove move_one_shape(const TerrainView& terrain, const MoveLimits& limits,
                         const StepLimits<PlainLanes>& steps, const ShapePath<PlainLanes>& path,
                         const Vec3& velocity) {
  ShapeInput<PlainLanes> input(terrain.scale, path);
  if (!input.valid) return refused(path.from, MoveFlags::kInvalid);
  Mover mover = {TreeProbe(terrain.voxels, terrain.scale.up), steps, limits};
  const TreeProbe& probe = mover.probe;
  const Vec3 upright_velocity = upright(terrain.scale.up, velocity);
  PlainMove result = {.position = input.centre, .velocity = upright_velocity};
  bool stuck = mover.try_move(input, result);
  if (stuck && !probe.met_gap()) {
    if (const std::optional<Point> way_out = recover(probe, input, limits.recovery)) {
      result.position = input.centre = input.centre + *way_out;
      mover.try_move(input, result);
      stuck = false;
    }
  }
  if (limits.side_step > 0 && result.has(MoveFlags::kWall))
    mover.side_step(input, upright_velocity, result);
  if (limits.finds_ground_normal && result.has(MoveFlags::kGrounded)) {
    result.ground_normal = ground_normal_at(probe, result.ground, width_of(input),
                                            max(steps.step_rows, steps.snap_rows));
  }
  if (probe.met_gap()) {
    terrain.want(probe.gap());
    return refused(path.from, MoveFlags::kNotLoaded);
  }
  if (stuck) return refused(path.from, MoveFlags::kStuck);
  result.to_host(terrain.scale);
  return result;
}

}  // namespace talus::internal
