#include "talus/core/voxel/internal/move/box_move.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/recovery.h"
#include "talus/core/voxel/internal/move/round_move.h"

namespace talus::internal {
namespace {

/// Returns whether the shape starts buried, and so has not moved.
bool try_move(TreeProbe& probe, const ShapeInput<PlainLanes>& input, const MoveLimits& limits,
              PlainMove& result) {
  if (!input.round) return move_box(probe, input, limits, true, result);
  if (input.local && limits.is_local())
    return move_round<PlainLanes>(probe, input, limits, true, result);
  return move_round<PreciseLanes>(probe, input, limits, true, result);
}

}  // namespace

PlainMove move_one_shape(const TerrainView& terrain, const MoveLimits& limits,
                         const ShapePath<PlainLanes>& path, const Vec3& velocity) {
  ShapeInput<PlainLanes> input(terrain.scale, path);
  if (!input.valid) return {.position = path.from, .flags = static_cast<int>(MoveFlags::kInvalid)};
  TreeProbe probe(terrain.voxels);
  PlainMove result = {.position = input.centre, .velocity = velocity};
  bool stuck = try_move(probe, input, limits, result);
  if (stuck && !probe.met_gap()) {
    if (const std::optional<Point> way_out = recover(probe, input, limits.recovery)) {
      // Floats could still call it buried by a hair, for ever. Doubles agree with `recover`.
      input.local = input.local && !input.round;
      result.position = input.centre = input.centre + *way_out;
      try_move(probe, input, limits, result);
      stuck = false;
    }
  }
  if (probe.met_gap()) {
    terrain.want(probe.gap());
    return {.position = path.from, .flags = static_cast<int>(MoveFlags::kNotLoaded)};
  }
  if (stuck) return {.position = path.from, .flags = static_cast<int>(MoveFlags::kStuck)};
  result.position = result.position * terrain.scale.size;
  return result;
}

}  // namespace talus::internal
