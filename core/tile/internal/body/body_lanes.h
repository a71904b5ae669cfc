// A body in lanes, and its own frame of reference.
#pragma once

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/internal/angles.h"
#include "talus/core/tile/internal/probe/sensor_rule.h"
#include "talus/core/tile/physics_options.h"

namespace talus::internal {

/// It bounds the parts of a frame.
inline constexpr float kMaxBodySpeed = 65'536;

/// Whether lanes of flags include `wanted`.
template <class Int, Flags Flag>
TALUS_INLINE auto includes(Int flags, Flag wanted) {
  return (flags & static_cast<int>(wanted)) != 0;
}

template <class L>
struct BodyLanes {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;

  Float x;
  Float y;
  Float x_vel;
  Float y_vel;
  Float ground_speed;
  Int angle;
  Int stance;
  Int layer;
  Int control_lock;
  /// What has happened in this call, and the cells of the last floor and wall that were met in it.
  Int events;
  Int floor_cell;
  Int wall_cell;

  TALUS_INLINE Mask on_ground() const { return includes(stance, Stance::kOnGround); }
  TALUS_INLINE Mask rolling() const { return includes(stance, Stance::kRolling); }
  TALUS_INLINE Mask jumping() const { return includes(stance, Stance::kJumping); }

  TALUS_INLINE Mask valid() const {
    return abs(x) <= kMaxPixelPosition && abs(y) <= kMaxPixelPosition &&
           abs(x_vel) <= kMaxBodySpeed && abs(y_vel) <= kMaxBodySpeed &&
           abs(ground_speed) <= kMaxBodySpeed && layer < kTileLayerCount;
  }

  TALUS_INLINE void set(Stance bit, Mask where) { stance = stance | only(where, bit); }
  TALUS_INLINE void clear(Stance bit, Mask where) { stance = stance & ~only(where, bit); }
  TALUS_INLINE void report(TileEvents event, Mask where) { events = events | only(where, event); }

  TALUS_INLINE void leave_ground(Mask where) {
    clear(Stance::kOnGround, where);
    report(TileEvents::kLeftGround, where);
    angle = select(where, Int(0), angle);
  }

  TALUS_INLINE void stop(Mask where) {
    x_vel = select(where, Float(0), x_vel);
    y_vel = select(where, Float(0), y_vel);
    ground_speed = select(where, Float(0), ground_speed);
  }

  /// Points the velocity along the ground. Adding zero turns a negative zero positive.
  TALUS_INLINE void follow(const Slope<L>& slope, Mask where) {
    x_vel = select(where, ground_speed * slope.cosine + 0.0F, x_vel);
    y_vel = select(where, 0.0F - ground_speed * slope.sine, y_vel);
  }

  /// Replaces some lanes with those of `other`.
  TALUS_INLINE void take(const BodyLanes& other, Mask where) {
    x = select(where, other.x, x);
    y = select(where, other.y, y);
    x_vel = select(where, other.x_vel, x_vel);
    y_vel = select(where, other.y_vel, y_vel);
    ground_speed = select(where, other.ground_speed, ground_speed);
    angle = select(where, other.angle, angle);
    stance = select(where, other.stance, stance);
    layer = select(where, other.layer, layer);
    control_lock = select(where, other.control_lock, control_lock);
    events = select(where, other.events, events);
    floor_cell = select(where, other.floor_cell, floor_cell);
    wall_cell = select(where, other.wall_cell, wall_cell);
  }

 private:
  template <Flags Flag>
  TALUS_INLINE static Int only(Mask where, Flag flag) {
    return select(where, Int(static_cast<int>(flag)), Int(0));
  }
};

/// Which way up a body is, and how large.
template <class L>
struct Pose {
  L::Int quadrant;
  L::Float width;
  L::Float height;

  TALUS_INLINE static Pose of(const BodyLanes<L>& body, const PhysicsOptions& options) {
    using Float = L::Float;
    const PhysicsOptions::Radii& run = options.run.radii;
    const PhysicsOptions::Radii& roll = options.roll.radii;
    return {select(body.on_ground(), quadrant_of(body.angle), typename L::Int(0)),
            select(body.rolling(), Float(roll.width), Float(run.width)),
            select(body.rolling(), Float(roll.height), Float(run.height))};
  }

  TALUS_INLINE Heading<L> down() const { return Heading<L>::of(quadrant); }
  TALUS_INLINE Heading<L> right() const { return Heading<L>::of(quadrant + 1); }
  TALUS_INLINE Heading<L> up() const { return Heading<L>::of(quadrant + 2); }

  TALUS_INLINE Heading<L> side(L::Mask is_right) const {
    using Int = L::Int;
    return Heading<L>::of(quadrant + select(is_right, Int(1), Int(3)));
  }
};

/// The centre's mirrored position along a heading.
template <class L>
TALUS_INLINE typename L::Float centre_along(const BodyLanes<L>& body, const Heading<L>& heading) {
  return heading.mirror(select(heading.vertical, body.y, body.x));
}

/// Moves the centre along a heading, to a mirrored position.
template <class L>
TALUS_INLINE void move_along(BodyLanes<L>& body, const Heading<L>& heading,
                             typename L::Float position, typename L::Mask where) {
  const typename L::Float plain = heading.mirror(position) + 0.0F;
  body.x = select(where && !heading.vertical, plain, body.x);
  body.y = select(where && heading.vertical, plain, body.y);
}

/// Changes the radii of bodies on the ground, keeping their feet in place.
template <class L>
TALUS_INLINE void toggle_rolling(BodyLanes<L>& body, const PhysicsOptions& options,
                                 typename L::Mask where) {
  const Pose<L> before = Pose<L>::of(body, options);
  body.stance = select(where, body.stance ^ static_cast<int>(Stance::kRolling), body.stance);
  const typename L::Float drop = before.height - Pose<L>::of(body, options).height;
  move_along(body, before.down(), centre_along(body, before.down()) + drop, where);
}

}  // namespace talus::internal
