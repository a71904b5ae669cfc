#include "talus/core/tile/queries.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/body/resolve_rule.h"
#include "talus/core/tile/internal/body/switch_rule.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/one_item.h"
#include "talus/core/tile/internal/probe/ray_rule.h"
#include "talus/core/tile/internal/store.h"

namespace talus {
namespace {

using L = internal::PlainLanes;
using internal::Body;
using internal::checked_body;
using internal::out_of_line;
using internal::run_on;

/// Answers with the contact that `find(terrain, body)` returns.
template <class Find>
SensorResult sense(TileTerrainRef terrain, const PhysicsState& state, const PhysicsOptions& options,
                   const Find& find) {
  internal::check_options(options);
  return run_on(terrain, [&](const auto& tiles) -> SensorResult {
    const Body body = checked_body(state);
    const internal::BodyContact contact = find(tiles, body);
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
    const auto normal = internal::ray_normal(tiles, ray.sees, lanes);
    return TileHit{end.distance,
                   status == HitStatus::kInside,
                   Cell2{end.cell_x, end.cell_y},
                   static_cast<ByteAngle>(end.tile_angle),
                   static_cast<Material>(end.material),
                   {normal.x, normal.y}};
  });
}

bool ray_is_blocked(TileTerrainRef terrain, const TileRay& ray) {
  return cast_ray(terrain, ray).has_value();
}

SensorResult find_floor(TileTerrainRef terrain, const PhysicsState& body,
                        const PhysicsOptions& options) {
  return sense(terrain, body, options, [&](internal::PlainTerrain tiles, const Body& lanes) {
    return internal::floor_contact(tiles, options, lanes, internal::Sensing::kNamed);
  });
}

SensorResult find_ceiling(TileTerrainRef terrain, const PhysicsState& body,
                          const PhysicsOptions& options) {
  return sense(terrain, body, options, [&](internal::PlainTerrain tiles, const Body& lanes) {
    return internal::ceiling_contact(tiles, options, lanes, internal::Sensing::kNamed);
  });
}

SensorResult find_wall_push(TileTerrainRef terrain, const PhysicsState& body, Side side,
                            const PhysicsOptions& options) {
  const bool right = side == Side::kRight;
  return sense(terrain, body, options, [&](internal::PlainTerrain tiles, const Body& lanes) {
    const float speed = internal::sideways_speed(lanes);
    if (right ? speed < 0 : speed > 0) return internal::BodyContact{};
    return internal::wall_contact(tiles, options, lanes, right, internal::Sensing::kNamed);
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
  const internal::DefaultFloatMode mode;
  return internal::move_body(terrain, body, std::nullopt, options);
}

void cross_switch_lines(const TileMap& map, PhysicsState& body, const Vec2& from) {
  const internal::DefaultFloatMode mode;
  out_of_line([&] {
    Body lanes = checked_body(body);
    internal::switch_layers(internal::store_of(map).grid(), Body{from.x, from.y}, lanes);
    body.layer = static_cast<std::uint8_t>(lanes.layer);
  });
}

TileMoveResult step(TileTerrainRef terrain, PhysicsState& body, Buttons buttons,
                    const PhysicsOptions& options) {
  internal::check_options(options);
  const internal::DefaultFloatMode mode;
  return internal::move_body(terrain, body, buttons, options);
}

void launch(PhysicsState& body, const Vec2& velocity) {
  PhysicsState launched = body;
  launched.x_vel = velocity.x;
  launched.y_vel = velocity.y;
  launched.ground_speed = 0;
  launched.angle = 0;
  launched.rolling = body.rolling && !body.jumping;
  launched.on_ground = launched.jumping = false;
  checked_body(launched);
  body = launched;
}

}  // namespace talus
