#include "talus/core/tile/queries.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/lookup_terrain.h"
#include "talus/core/tile/internal/ray_rule.h"
#include "talus/core/tile/internal/stance.h"
#include "talus/core/tile/internal/step_rule.h"
#include "talus/core/tile/internal/store.h"

namespace talus {
namespace {

using L = internal::PlainLanes;
using Body = internal::BodyLanes<L>;
using Pose = internal::Pose<L>;

template <class Rule, class... Arguments>
[[gnu::noinline]] auto out_of_line(const Rule& rule, const Arguments&... arguments) {
  return rule(arguments...);
}

/// Runs `rule` on whichever kind of terrain this is, in the default floating-point mode.
template <class Rule>
auto run_on(TileTerrainRef terrain, const Rule& rule) {
  const internal::DefaultFloatMode mode;
  if (const auto* lookup = internal::Access::lookup(terrain)) {
    return out_of_line(rule, internal::LookupTerrain(*lookup));
  }
  return out_of_line(rule, internal::store_of(*internal::Access::map(terrain)).grid());
}

Body checked_body(const PhysicsState& state) {
  const Body body = {state.x,
                     state.y,
                     state.x_vel,
                     state.y_vel,
                     state.ground_speed,
                     state.angle,
                     static_cast<int>(internal::stance_of(state)),
                     state.layer,
                     state.control_lock};
  if (!body.valid()) {
    throw Error(
        "a body needs a position within 1e9 pixels, speeds within 65536, and a layer of 0 or 1");
  }
  return body;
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
  internal::set_stance(state, static_cast<Stance>(body.stance));
  return {static_cast<TileEvents>(body.events),
          static_cast<Material>(internal::ground_material(terrain, body))};
}

/// Answers with the contact that `find(terrain, body, pose)` returns.
template <class Find>
SensorResult sense(TileTerrainRef terrain, const PhysicsState& state, const PhysicsOptions& options,
                   const Find& find) {
  internal::check_options(options);
  return run_on(terrain, [&](const auto& tiles) -> SensorResult {
    const Body body = checked_body(state);
    const internal::SensorContact<L> contact = find(tiles, body, Pose::of(body, options));
    if (!contact.found) return {};
    return {true, contact.distance, static_cast<ByteAngle>(contact.cell)};
  });
}

}  // namespace

SensorResult cast_sensor(TileTerrainRef terrain, const Sensor& sensor) {
  return run_on(terrain, [&](const auto& tiles) -> SensorResult {
    const auto lanes = internal::SensorLanes<L>::of(
        sensor.at.x, sensor.at.y, static_cast<int>(sensor.direction), sensor.layer, sensor.sees);
    if (!lanes.valid) {
      throw Error("a sensor needs a position within 1e9 pixels, a direction and a layer of 0 or 1");
    }
    internal::Surface<L> surfaces[1];
    internal::find_surfaces<L>(tiles, {lanes.probe}, surfaces);
    const internal::Surface<L>& surface = surfaces[0];
    if (!surface.found) return {};
    return {true, lanes.distance_to(surface), static_cast<ByteAngle>(surface.cell), surface.buried};
  });
}

std::optional<TileHit> cast_ray(TileTerrainRef terrain, const TileRay& ray) {
  return run_on(terrain, [&](const auto& tiles) -> std::optional<TileHit> {
    auto lanes = internal::start_ray<L>(tiles, ray.from.x, ray.from.y, ray.motion.x, ray.motion.y,
                                        ray.layer);
    while (lanes.in_flight()) internal::advance_ray(tiles, ray.sees, lanes);
    const auto status = static_cast<HitStatus>(lanes.status);
    if (status == HitStatus::kInvalid) {
      throw Error(
          "a ray needs a start within 131072 pixels, a motion within 1e30, and a layer of 0 or 1");
    }
    if (status == HitStatus::kMiss) return std::nullopt;
    const internal::RayEnd<L> end = internal::end_of_ray(tiles, lanes);
    return TileHit{end.distance, status == HitStatus::kInside, Cell2{end.cell_x, end.cell_y},
                   static_cast<ByteAngle>(end.tile_angle), static_cast<Material>(end.material)};
  });
}

bool ray_is_blocked(TileTerrainRef terrain, const TileRay& ray) {
  return cast_ray(terrain, ray).has_value();
}

SensorResult find_floor(TileTerrainRef terrain, const PhysicsState& body,
                        const PhysicsOptions& options) {
  return sense(terrain, body, options, [](const auto& tiles, const Body& lanes, const Pose& pose) {
    return internal::floor_contact(tiles, lanes, pose);
  });
}

SensorResult find_ceiling(TileTerrainRef terrain, const PhysicsState& body,
                          const PhysicsOptions& options) {
  return sense(terrain, body, options, [](const auto& tiles, const Body& lanes, const Pose& pose) {
    return internal::ceiling_contact(tiles, lanes, pose);
  });
}

SensorResult find_wall_push(TileTerrainRef terrain, const PhysicsState& body, Side side,
                            const PhysicsOptions& options) {
  const bool right = side == Side::kRight;
  return sense(terrain, body, options, [&](const auto& tiles, const Body& lanes, const Pose& pose) {
    const float speed = internal::sideways_speed(lanes);
    if (right ? speed < 0 : speed > 0) return internal::SensorContact<L>{};
    return internal::wall_contact(tiles, lanes, pose, pose.side(right));
  });
}

float calculate_landing_speed(const PhysicsState& body) {
  const internal::DefaultFloatMode mode;
  return out_of_line([&] {
    const Body lanes = checked_body(body);
    return internal::landing_speed<L>(lanes.x_vel, lanes.y_vel, lanes.angle);
  });
}

TileMoveResult resolve_collision(TileTerrainRef terrain, PhysicsState& body,
                                 const PhysicsOptions& options) {
  internal::check_options(options);
  return run_on(terrain, [&](const auto& tiles) {
    Body lanes = checked_body(body);
    internal::resolve_body(tiles, options, lanes);
    return write_back(tiles, lanes, body);
  });
}

void cross_switch_lines(const TileMap& map, PhysicsState& body, const Vec2& from) {
  const internal::DefaultFloatMode mode;
  out_of_line([&] {
    Body lanes = checked_body(body);
    internal::switch_layers(internal::store_of(map).grid(), from.x, from.y, lanes);
    body.layer = static_cast<std::uint8_t>(lanes.layer);
  });
}

TileMoveResult step(TileTerrainRef terrain, PhysicsState& body, Buttons buttons,
                    const PhysicsOptions& options) {
  internal::check_options(options);
  return run_on(terrain, [&](const auto& tiles) {
    auto frame =
        internal::begin_frame(tiles, options, checked_body(body), static_cast<int>(buttons));
    while (frame.in_flight()) internal::move_part(tiles, options, frame);
    internal::end_frame(tiles, options, frame.body);
    return write_back(tiles, frame.body, body);
  });
}

}  // namespace talus
