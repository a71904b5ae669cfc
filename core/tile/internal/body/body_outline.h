// The pixels that a body covers, in its own frame of reference.
//
// Its feet and its head are thick: what they overlap is a floor or a ceiling, which moves the body
// up or down. Its trunk lies between them, and what that meets is a wall.
#pragma once

#include "talus/core/tile/internal/body/body_lanes.h"
#include "talus/core/tile/internal/probe/strip_rule.h"

namespace talus::internal {

/// How far a body on the ground follows its floor, up or down.
inline constexpr float kFloorReach = 14;

/// In the air, the feet and the head are this thick: as much as a body moves at a time.
inline constexpr float kAirInset = 8;

/// In the air, a top-only floor counts down to this depth, plus the speed of the fall.
inline constexpr float kTopOnlyDepth = 8;

/// A body that follows a thin top-only slope strays this far below it, as pixels are square.
inline constexpr float kTopOnlySlack = 2;

/// On the ground, the trunk ends this far above the soles and below the top of the head.
inline constexpr float kKneeHeight = 12;
inline constexpr float kBrowDepth = 4;

/// The mirrored pixel that lies `offset` from the centre along a heading.
template <class L>
TALUS_INLINE typename L::Int pixel_along(const BodyLanes<L>& body, const Heading<L>& heading,
                                         typename L::Float offset) {
  return floor_to_int(heading.mirror(centre_along(body, heading) + offset)) ^ heading.flip;
}

/// The mirrored pixels that overlap what is within `reach` of the centre along a heading.
template <class L>
TALUS_INLINE Run<L> pixels_within(const BodyLanes<L>& body, const Heading<L>& heading,
                                  typename L::Float reach) {
  const typename L::Float centre = centre_along(body, heading);
  return {floor_to_int(centre - reach), ~floor_to_int(-(centre + reach))};
}

/// From the body's left foot to its right.
template <class L>
TALUS_INLINE Run<L> columns_of(const BodyLanes<L>& body, const Pose<L>& pose,
                               typename L::Float width) {
  return {pixel_along(body, pose.right(), -width), pixel_along(body, pose.right(), width)};
}

/// A jump ends standing, so it comes down on feet of that width.
template <class L>
TALUS_INLINE typename L::Float width_of_feet(const BodyLanes<L>& body, const Pose<L>& pose,
                                             const PhysicsOptions& options) {
  return select(body.jumping() && !body.on_ground() && body.y_vel >= 0.0F,
                max(pose.width, typename L::Float(options.run.radii.width)), pose.width);
}

/// The trunk's last row, where the feet begin. It is never above the centre.
template <class L>
TALUS_INLINE typename L::Int knee_row(const BodyLanes<L>& body, const Pose<L>& pose) {
  using Float = L::Float;
  const Float inset = select(body.on_ground(), Float(kKneeHeight), Float(kAirInset));
  return pixel_along(body, pose.down(), max(pose.height - inset, Float(0)));
}

template <class L>
TALUS_INLINE Run<L> trunk_rows(const BodyLanes<L>& body, const Pose<L>& pose) {
  using Float = L::Float;
  const Float inset = select(body.on_ground(), Float(kBrowDepth), Float(kAirInset));
  return {pixel_along(body, pose.down(), inset - pose.height), knee_row(body, pose)};
}

/// The row that the top of the head is in, or touches.
template <class L>
TALUS_INLINE typename L::Int crown_row(const BodyLanes<L>& body, const Pose<L>& pose) {
  return ~floor_to_int(pose.height - centre_along(body, pose.down()));
}

/// From the knees down to `reach` below the soles, where a floor would be.
template <class L>
TALUS_INLINE Strip<L> feet_strip(const BodyLanes<L>& body, const Pose<L>& pose,
                                 const PhysicsOptions& options, typename L::Float reach) {
  const typename L::Float soles = centre_along(body, pose.down()) + pose.height;
  return {pose.down(),
          {knee_row(body, pose), floor_to_int(soles + reach)},
          columns_of(body, pose, width_of_feet(body, pose, options)),
          pose.right().flip,
          body.layer,
          kFloorCells};
}

/// Whether the highest pixel in that strip, `distance` below the soles, might not be the floor: it
/// is part of something taller, or a top-only floor that the body may be passing.
template <class L>
TALUS_INLINE typename L::Mask floor_is_in_doubt(const BodyLanes<L>& body, const Strip<L>& feet,
                                                const Obstacle<L>& highest,
                                                typename L::Float distance) {
  const typename L::Mask passes =
      (body.on_ground() && distance < -kTopOnlySlack) || (!body.on_ground() && body.y_vel < 0.0F);
  return highest.edge == feet.along.first || ((highest.cell & kTopOnlyCells) != 0 && passes);
}

/// Some rows of the body, to be searched toward one of its sides.
template <class L>
TALUS_INLINE Strip<L> sideways_strip(const BodyLanes<L>& body, const Pose<L>& pose,
                                     const Heading<L>& side, const Run<L>& columns,
                                     const Run<L>& rows, typename L::Int sees) {
  return {side, columns, rows, pose.down().flip, body.layer, sees};
}

/// Positive toward the body's own right.
template <class L>
TALUS_INLINE typename L::Float sideways_speed(const BodyLanes<L>& body) {
  return select(body.on_ground(), body.ground_speed, body.x_vel);
}

/// Whether a body's velocity has nothing in it away from a surface.
template <class L>
TALUS_INLINE typename L::Mask approaches(const BodyLanes<L>& body, const Slope<L>& slope) {
  return body.x_vel * slope.sine + body.y_vel * slope.cosine >= 0.0F;
}

}  // namespace talus::internal
