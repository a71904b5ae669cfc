// One body's frame, from a `PhysicsState` and back.
#include "talus/core/error.h"
#include "talus/core/tile/internal/body/stance.h"
#include "talus/core/tile/internal/body/step_rule.h"
#include "talus/core/tile/internal/box/riding.h"
#include "talus/core/tile/internal/one_item.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

Body lanes_of(const PhysicsState& state) {
  return {state.x,
          state.y,
          state.x_vel,
          state.y_vel,
          state.ground_speed,
          state.angle,
          static_cast<int>(stance_of(state)),
          state.layer,
          state.control_lock};
}

template <class Terrain>
TileMoveResult write_back(const Terrain& terrain, const Body& body, PhysicsState& state) {
  state = {.x = body.x,
           .y = body.y,
           .x_vel = body.x_vel,
           .y_vel = body.y_vel,
           .ground_speed = body.ground_speed,
           .angle = static_cast<ByteAngle>(body.angle),
           .layer = static_cast<std::uint8_t>(body.layer),
           .control_lock = static_cast<std::uint8_t>(body.control_lock)};
  set_stance(state, static_cast<Stance>(body.stance));
  return {static_cast<TileEvents>(body.events),
          static_cast<Material>(ground_material(terrain, body)),
          static_cast<Material>(material_of(terrain, body.wall_cell))};
}

template <class Terrain>
[[gnu::noinline]] void move_itself(const Terrain& terrain, const PhysicsOptions& options,
                                   std::optional<Buttons> buttons, Body& body) {
  if (!buttons) {
    resolve_body(terrain, options, body);
    return;
  }
  FrameLanes<L> frame = begin_frame(terrain, options, body, static_cast<int>(*buttons));
  while (frame.in_flight()) move_part(terrain, options, frame);
  end_frame(terrain, options, frame.body);
  body = frame.body;
}

/// The body as a box. Upright on the ground, it leaves out the part of its head that may be in a
/// ceiling, so its centre is lower than the body's.
Rider rider_of(const Body& body, const PhysicsOptions& options) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const bool upright = pose.quadrant == 0;
  const float trim = upright && body.on_ground() ? kBrowDepth / 2 : 0;
  return {.centre = {body.x, body.y + trim},
          .half = pose.down().vertical ? Vec2{pose.width, pose.height - trim}
                                       : Vec2{pose.height, pose.width},
          .layer = body.layer,
          .upright = upright,
          .grounded = body.on_ground(),
          .step_height = kKneeHeight,
          .has_sensors = true};
}

TileMoveResult move_among_platforms(TileTerrainRef tiles, PhysicsState& state,
                                    std::optional<Buttons> buttons, const PhysicsOptions& options) {
  ComposedTerrain terrain(tiles);
  terrain.platforms = &store_of(*options.platforms);
  const Body before = lanes_of(state);
  Body body = before;
  Rider rider = rider_of(body, options);
  const Vec2 start = rider.centre;
  ride_platforms(terrain, rider);
  body.x = rider.centre.x;
  if (rider.centre.y != start.y) body.y = rider.centre.y - (start.y - before.y);
  switch_layers(terrain, before, body);
  body.report(TileEvents::kCrushed, rider.crushed);
  if (rider.crushed) return write_back(terrain, body, state);

  body.report(TileEvents::kWall, rider.pushed_sideways);
  body.report(TileEvents::kCeiling, rider.pushed_down);
  move_itself(terrain, options, buttons, body);
  TileMoveResult result = write_back(terrain, body, state);
  if (body.wall_cell == 0) result.wall_material = rider.wall_material;
  result.platform = platform_under(*terrain.platforms, rider_of(body, options));
  return result;
}

}  // namespace

Body checked_body(const PhysicsState& state) {
  const Body body = lanes_of(state);
  if (body.valid()) return body;
  throw Error(
      "a body needs a position within 1e9 pixels, speeds within 65536, and a layer of 0 or 1");
}

bool is_near_platforms(const PhysicsState& body, const PhysicsOptions& options) {
  if (options.platforms == nullptr || !lanes_of(body).valid()) return false;
  const auto& [run, roll, air, jump, slip, platforms] = options;
  const float speed = body.on_ground ? abs(body.ground_speed) + jump.speed + run.acceleration
                                     : abs(body.x_vel) + abs(body.y_vel) + air.acceleration;
  const float size = max(max(run.radii.height, roll.radii.height), to_float(kTileSize));
  // Snaps and pushes come on top of its speed.
  const float reach = size + 2 * speed + kTileSize;
  return is_near_platforms(store_of(*platforms), {body.x, body.y}, {reach, reach});
}

[[gnu::noinline]] TileMoveResult move_body(TileTerrainRef terrain, PhysicsState& body,
                                           std::optional<Buttons> buttons,
                                           const PhysicsOptions& options) {
  if (is_near_platforms(body, options))
    return move_among_platforms(terrain, body, buttons, options);
  return run_on(terrain, [&](const auto& tiles) {
    Body lanes = checked_body(body);
    move_itself(tiles, options, buttons, lanes);
    return write_back(tiles, lanes, body);
  });
}

}  // namespace talus::internal
