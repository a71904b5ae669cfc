// Settling a body that has just moved: floor, walls, ceiling.
//
// Nearly every body is in the open: it has one floor under it or none, and at most a wall that it
// leans on. Lanes settle those with two searches. The others go, one by one, to close_quarters.h.
#pragma once

#include "talus/core/tile/internal/body/close_quarters.h"
#include "talus/core/tile/internal/probe/surface_angle.h"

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

template <class L>
struct Floor {
  L::Mask found;
  /// From the soles, and the mirrored position of the centre when they just touch.
  L::Float distance;
  L::Float rest;
  L::Int cell;
  L::Int angle;
  Slope<L> slope;
};

/// Keeps bodies on their floors, lands them, or lets them off. Returns those that end a jump
/// curled.
template <class L>
TALUS_INLINE typename L::Mask meet_floor(BodyLanes<L>& body, const Pose<L>& pose,
                                         const Floor<L>& floor) {
  using Mask = L::Mask;
  const Mask was_on_ground = body.on_ground();
  const Mask stays = was_on_ground && floor.found && floor.distance <= kFloorReach;
  const Mask sinks = body.y_vel > 0.0F && floor.distance < -kSinkDepth;
  const Mask lands = !was_on_ground && floor.found && floor.distance <= 0.0F &&
                     (approaches(body, floor.slope) || sinks);
  move_along(body, pose.down(), floor.rest, stays || lands);
  body.angle = select(stays || lands, floor.angle, body.angle);
  body.floor_cell = select(stays || lands, floor.cell, body.floor_cell);
  body.leave_ground(was_on_ground && !stays);
  if (!any(lands)) return lands;

  const Mask ends_jump = lands && body.jumping() && body.rolling();
  body.clear(Stance::kJumping, lands);
  body.set(Stance::kOnGround, lands);
  body.report(TileEvents::kLanded, lands);
  body.ground_speed =
      select(lands, landing_speed<L>(body.x_vel, body.y_vel, body.angle), body.ground_speed);
  return ends_jump;
}

/// `rest` is the mirrored position of the centre, one pixel short of the wall.
template <class L>
TALUS_INLINE void meet_wall(BodyLanes<L>& body, const Heading<L>& side, typename L::Float rest,
                            typename L::Int cell, typename L::Mask pushed) {
  using Float = L::Float;
  move_along(body, side, rest, pushed);
  body.x_vel = select(pushed, Float(0), body.x_vel);
  body.y_vel = select(pushed && body.on_ground(), Float(0), body.y_vel);
  body.ground_speed = select(pushed, Float(0), body.ground_speed);
  body.wall_cell = select(pushed, cell, body.wall_cell);
  body.report(TileEvents::kWall, pushed);
}

/// Whether a floor's own angle might be wrong enough to matter to a body.
template <class L>
TALUS_INLINE typename L::Mask angle_is_in_doubt(const BodyLanes<L>& body, const Pose<L>& pose,
                                                const Floor<L>& floor) {
  constexpr int kSlightTurn = 6;
  const typename L::Mask level = floor.angle == pose.quadrant << 6;
  // A floor that calls itself level, and yet rises or falls, is a step or a thin slope.
  const typename L::Mask on_ground = angle_between(floor.angle, body.angle) > kSlightTurn ||
                                     (level && abs(floor.distance) >= 0.5F);
  const typename L::Mask in_air = !level || (floor.cell & kTopOnlyCells) != 0;
  return may_mislead(floor.cell) &&
         ((body.on_ground() && on_ground) || (!body.on_ground() && in_air));
}

/// Settles the feet. Returns the bodies that are not in the open.
template <class L, class Terrain>
TALUS_INLINE typename L::Mask settle_feet(const Terrain& terrain, const PhysicsOptions& options,
                                          BodyLanes<L>& body, const Pose<L>& pose,
                                          const Strip<L>& feet) {
  using Mask = L::Mask;
  const Obstacle<L> highest = first_solid<L, 3>(terrain, feet, true);
  const typename L::Float edge = to_float(highest.edge);
  Floor<L> floor = {highest.found, edge - (centre_along(body, pose.down()) + pose.height),
                    edge - pose.height, highest.cell, facing_angle(highest.cell, pose.quadrant)};
  const Mask surely_passes =
      !body.on_ground() && body.y_vel < 0.0F &&
      (floor.cell & (kFloorCells | kCellDetail | kCellAngleMask)) == kTopOnlyCells;
  floor.found = floor.found && !surely_passes;
  const Mask in_doubt = floor.found && floor_is_in_doubt(body, feet, highest, floor.distance);
  ask_surface(terrain, feet, highest,
              floor.found && !in_doubt && angle_is_in_doubt(body, pose, floor), floor.angle);
  floor.slope = slope_of<L>(floor.angle);

  const Mask ends_jump = meet_floor(body, pose, floor);
  if (any(ends_jump)) toggle_rolling(body, options, ends_jump);
  body.follow(floor.slope, body.on_ground());
  return in_doubt || (floor.found && !body.on_ground() && floor.distance < 0.0F);
}

/// Settles bodies in the open. Returns the others, whose lanes are then meaningless.
template <class L, class Terrain>
TALUS_INLINE typename L::Mask settle_in_the_open(const Terrain& terrain,
                                                 const PhysicsOptions& options,
                                                 BodyLanes<L>& body) {
  using Int = L::Int;
  using Mask = L::Mask;
  const Pose<L> first_pose = Pose<L>::of(body, options);
  const Strip<L> feet = feet_strip(body, first_pose, options,
                                   zero_unless(body.on_ground(), typename L::Float(kFloorReach)));
  Mask is_close = settle_feet(terrain, options, body, first_pose, feet);
  const Pose<L> pose = Pose<L>::of(body, options);
  is_close = is_close || pose.quadrant != first_pose.quadrant;

  // All the rest of the body, and the pixel beside it that walls keep clear.
  const Heading<L> side = pose.side(sideways_speed(body) > 0.0F);
  const typename L::Float reach = pose.width + 1.0F;
  const Run<L> columns = pixels_within(body, side, reach);
  const Run<L> trunk = trunk_rows(body, pose);
  const Run<L> rows = {crown_row(body, pose),
                       select(is_close, trunk.last, max(trunk.last, feet.along.first))};
  const Obstacle<L> met = first_solid<L, 3>(
      terrain, sideways_strip(body, pose, side, columns, rows, Int(kWallCells)), !is_close);

  const Mask leans = met.found && met.edge == columns.last;
  if (!any(leans)) return is_close || met.found;
  const Obstacle<L> wall = first_solid<L, 3>(
      terrain, sideways_strip(body, pose, side, {met.edge, met.edge}, trunk, Int(kWallCells)),
      leans);
  meet_wall(body, side, to_float(wall.edge) - reach, wall.cell, wall.found);
  return is_close || (met.found && !wall.found);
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
  return material_of(terrain, zero_unless(body.on_ground(), body.floor_cell));
}

/// All of `resolve_collision`.
template <class L, class Terrain>
TALUS_INLINE void resolve_body(const Terrain& terrain, const PhysicsOptions& options,
                               BodyLanes<L>& body) {
  const BodyLanes<L> before = body;
  const typename L::Mask is_close = settle_in_the_open(terrain, options, body);
  body.take(before, is_close);
  change_each(is_close, body,
              [&](Body& one) TALUS_INLINE_LAMBDA { resolve_closely(terrain, options, one); });
  report_leaving_map(terrain, body);
}

}  // namespace talus::internal
