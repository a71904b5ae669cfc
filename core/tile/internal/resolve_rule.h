// Settling a body that has just moved: floor, walls, ceiling.
#pragma once

#include "talus/core/tile/internal/centre_rule.h"

namespace talus::internal {

/// A falling body this deep in a floor lands even if the tile's angle says that it is moving away.
/// Otherwise a wrong angle would let it sink through.
inline constexpr float kSinkDepth = 4;

template <class L>
TALUS_INLINE typename L::Float landing_speed(typename L::Float x_vel, typename L::Float y_vel,
                                             typename L::Int angle) {
  using Float = L::Float;
  const typename L::Int tilt = angle_between(angle, typename L::Int(0));
  const Float downhill = select(angle < 128, -y_vel, y_vel);
  const Float candidate = select(tilt <= 32, downhill * 0.5F, downhill);
  return select(tilt > 16 && tilt < 128 && y_vel > 0.0F && abs(candidate) > abs(x_vel), candidate,
                x_vel);
}

/// A tile's angle counts only if it faces the body, so a plain block is level from every side.
template <class L>
TALUS_INLINE typename L::Int surface_angle(const SensorContact<L>& floor, const Pose<L>& pose) {
  const typename L::Int angle = floor.cell & kCellAngleMask;
  const typename L::Int level = pose.quadrant << 6;
  return select(angle_between(angle, level) < 64, angle, level);
}

template <class L>
TALUS_INLINE void stand_on(BodyLanes<L>& body, const Pose<L>& pose, const SensorContact<L>& floor,
                           typename L::Mask where) {
  move_along(body, pose.down(), floor.rest, where);
  body.angle = select(where, surface_angle(floor, pose), body.angle);
  body.floor_cell = select(where, floor.cell, body.floor_cell);
}

/// A `perched` body takes a steep floor as level, instead of turning.
template <class L, class Terrain>
TALUS_INLINE void resolve_floor(const Terrain& terrain, const PhysicsOptions& options,
                                BodyLanes<L>& body, typename L::Mask perched) {
  using Mask = L::Mask;
  const Pose<L> pose = Pose<L>::of(body, options);
  const SensorContact<L> floor = floor_contact(terrain, body, pose);
  const Mask was_on_ground = body.on_ground();
  const Mask stays = was_on_ground && floor.found && floor.distance <= kFloorReach;
  const Mask touches = !was_on_ground && floor.found && floor.distance <= 0.0F;
  Slope<L> slope = slope_of<L>(surface_angle(floor, pose));

  stand_on(body, pose, floor, stays);
  body.leave_ground(was_on_ground && !stays);

  if (any(touches)) {
    const Mask approaches = body.x_vel * slope.sine + body.y_vel * slope.cosine >= 0.0F;
    const Mask sinks = body.y_vel > 0.0F && floor.distance < -kSinkDepth;
    const Mask lands = touches && (approaches || sinks);
    stand_on(body, pose, floor, lands);
    toggle_rolling(body, options, lands && body.jumping() && body.rolling());
    body.clear(Stance::kJumping, lands);
    body.set(Stance::kOnGround, lands);
    body.report(TileEvents::kLanded, lands);
    body.ground_speed =
        select(lands, landing_speed<L>(body.x_vel, body.y_vel, body.angle), body.ground_speed);
  }

  const Mask turned = stays && quadrant_of(body.angle) != pose.quadrant;
  if (any(turned)) {
    const Pose<L> new_pose = Pose<L>::of(body, options);
    const SensorContact<L> new_floor = floor_contact(terrain, body, new_pose);
    const Mask snaps = turned && !perched && new_floor.found && new_floor.distance <= kFloorReach;
    // If the turned sensors would turn it straight back, the turn waits. Snapping both ways in
    // alternation can cancel the body's motion, and trap it on the spot.
    const Mask waits = snaps && quadrant_of(surface_angle(new_floor, new_pose)) == pose.quadrant;
    move_along(body, new_pose.down(), new_floor.rest, snaps && !waits);
    body.angle = select(waits, surface_angle(new_floor, new_pose), body.angle);
    body.angle = select(turned && perched, typename L::Int(0), body.angle);
    slope = slope_of<L>(body.angle);
  }
  body.follow(slope, body.on_ground());
}

/// The left wall and then the right, each unless the body is moving away from it. Most bodies need
/// only one, so each lane starts with the first side that it needs.
template <class L, class Terrain>
TALUS_INLINE void resolve_walls(const Terrain& terrain, const Pose<L>& pose, BodyLanes<L>& body) {
  using Float = L::Float;
  using Mask = L::Mask;
  Mask right = sideways_speed(body) > 0.0F;
  Mask looks = true;
  do {
    const Heading<L> heading = pose.side(right);
    const SensorContact<L> wall = wall_contact(terrain, body, pose, heading);
    const Mask pushed = looks && wall.found && wall.distance < 0.0F;
    move_along(body, heading, wall.rest, pushed);
    body.x_vel = select(pushed, Float(0), body.x_vel);
    body.y_vel = select(pushed && body.on_ground(), Float(0), body.y_vel);
    body.ground_speed = select(pushed, Float(0), body.ground_speed);
    body.report(TileEvents::kWall, pushed);
    looks = !right && sideways_speed(body) == 0.0F;
    right = true;
  } while (any(looks));
}

template <class L, class Terrain>
TALUS_INLINE void resolve_ceiling(const Terrain& terrain, const Pose<L>& pose, BodyLanes<L>& body) {
  const SensorContact<L> ceiling = ceiling_contact(terrain, body, pose);
  const typename L::Mask touches = ceiling.found && ceiling.distance <= 0.0F;
  const typename L::Mask pushed = touches && !body.on_ground();
  move_along(body, pose.up(), ceiling.rest, pushed);
  body.y_vel = select(pushed && body.y_vel < 0.0F, typename L::Float(0), body.y_vel);
  body.report(TileEvents::kCeiling, touches);
}

template <class L, class Terrain>
TALUS_INLINE void resolve_contacts(const Terrain& terrain, const PhysicsOptions& options,
                                   BodyLanes<L>& body, typename L::Mask perched) {
  resolve_floor(terrain, options, body, perched);
  const Pose<L> pose = Pose<L>::of(body, options);
  resolve_walls(terrain, pose, body);
  resolve_ceiling(terrain, pose, body);
}

/// Puts the `undone` bodies back. One that was in solid before is stuck; as it keeps its stance, it
/// cannot flicker between ground and air.
template <class L, class Terrain>
TALUS_INLINE void undo(const Terrain& terrain, const BodyLanes<L>& before, BodyLanes<L>& body,
                       typename L::Mask undone) {
  body.take(before, undone);
  const typename L::Mask stuck = undone && centre_is_solid(terrain, body);
  body.report(TileEvents::kStuck, stuck);
  body.report(TileEvents::kWall, undone && !stuck);
}

template <class L, class Terrain>
TALUS_INLINE void report_leaving_map(const Terrain& terrain, BodyLanes<L>& body) {
  const CellBox2& tiles = terrain.bounds;
  body.report(TileEvents::kLeftMap,
              body.x < to_float(tiles.min.x * kTileSize - kMaxSensorRange) ||
                  body.x > to_float(tiles.max.x * kTileSize + kMaxSensorRange) ||
                  body.y > to_float(tiles.max.y * kTileSize + kMaxSensorRange));
}

template <class L, class Terrain>
TALUS_INLINE typename L::Int ground_material(const Terrain& terrain, const BodyLanes<L>& body) {
  return terrain.material(select(body.on_ground(), body.floor_cell, typename L::Int(0)));
}

/// All of `resolve_collision`.
template <class L, class Terrain>
TALUS_INLINE void resolve_body(const Terrain& terrain, const PhysicsOptions& options,
                               BodyLanes<L>& body) {
  const BodyLanes<L> before = body;
  resolve_contacts(terrain, options, body, /*perched=*/false);
  const typename L::Mask undone = centre_is_solid(terrain, body);
  if (any(undone)) [[unlikely]] {
    undo(terrain, before, body, undone);
  }
  report_leaving_map(terrain, body);
}

}  // namespace talus::internal
