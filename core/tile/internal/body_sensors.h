// The sensors that a body carries: A and B at its feet, C and D at its head, E and F at its sides.
#pragma once

#include "talus/core/tile/internal/body_lanes.h"

namespace talus::internal {

/// How far a body on the ground follows its floor, up or down.
inline constexpr float kFloorReach = 14;

/// In the air, A to D start this far inside the body, so that they have not passed a thin platform.
inline constexpr float kAirInset = 8;

/// In the air, a top-only floor counts down to this depth, plus the speed of the fall.
inline constexpr float kTopOnlyDepth = 8;

/// On the ground, E and F also look this far above the feet and below the head.
inline constexpr float kKneeHeight = 12;
inline constexpr float kBrowDepth = 4;

inline constexpr std::int32_t kFullCells = cell_bits(Sees::kFull);
inline constexpr std::int32_t kTopOnlyCells = cell_bits(Sees::kTopOnly);
inline constexpr std::int32_t kWallCells = kFullCells | cell_bits(Sees::kLrbOnly);

/// The nearest surface that a group of a body's sensors accepts.
template <class L>
struct SensorContact {
  L::Mask found;
  /// From the body's outline.
  L::Float distance;
  /// The mirrored position of the centre when the outline just touches.
  L::Float rest;
  L::Int cell;
};

/// A group of parallel sensors.
template <class L, int kCount>
struct SensorGroup {
  Heading<L> heading;
  /// From the centre along the heading: where they start, and the outline that they measure from.
  L::Float start;
  L::Float outline;
  /// Their offsets from the centre, along a heading at right angles.
  Heading<L> sideways;
  L::Float offsets[kCount];
  L::Int sees;
};

/// Casts a group, and chooses among the sensors that are not buried and that pass
/// `accept(index, distance, cell)`. The earlier sensor wins a tie.
template <class L, int kCount, class Terrain, class Accept>
TALUS_INLINE SensorContact<L> nearest_contact(const Terrain& terrain, const BodyLanes<L>& body,
                                              const SensorGroup<L, kCount>& group,
                                              const Accept& accept) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Heading<L>& heading = group.heading;
  const Float centre = centre_along(body, heading);
  const Int along = floor_to_int(heading.mirror(centre + group.start)) ^ heading.flip;
  const Float across = select(heading.vertical, body.x, body.y);

  SensorProbe<L> probes[kCount];
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    probes[i] = {heading, along, floor_to_int(across + group.sideways.mirror(group.offsets[i])),
                 body.layer, group.sees};
  });
  Surface<L> surfaces[kCount];
  find_surfaces(terrain, probes, surfaces);

  constexpr std::int32_t kNowhere = INT32_MAX;
  const Float outline = centre + group.outline;
  Int edge = kNowhere;
  Int cell = 0;
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const Surface<L>& surface = surfaces[i];
    const Mask better = surface.found && !surface.buried && surface.edge < edge &&
                        accept(i, to_float(surface.edge) - outline, surface.cell);
    edge = select(better, surface.edge, edge);
    cell = select(better, surface.cell, cell);
  });
  return {edge != kNowhere, to_float(edge) - outline, to_float(edge) - group.outline, cell};
}

/// The pair at the feet or the head, left first.
template <class L>
TALUS_INLINE SensorGroup<L, 2> end_sensors(const BodyLanes<L>& body, const Pose<L>& pose,
                                           const Heading<L>& heading, typename L::Int sees) {
  return {.heading = heading,
          .start = select(body.on_ground(), pose.height, pose.height - kAirInset),
          .outline = pose.height,
          .sideways = pose.right(),
          .offsets = {-pose.width, pose.width},
          .sees = sees};
}

template <class L, class Terrain>
TALUS_INLINE SensorContact<L> floor_contact(const Terrain& terrain, const BodyLanes<L>& body,
                                            const Pose<L>& pose) {
  using Int = L::Int;
  using Float = L::Float;
  const typename L::Mask on_ground = body.on_ground();
  const Int sees =
      select(on_ground || body.y_vel >= 0.0F, Int(kFullCells | kTopOnlyCells), Int(kFullCells));
  const Float full_depth = select(on_ground, Float(kFloorReach), max(pose.height, body.y_vel));
  const Float top_only_depth = select(on_ground, Float(kFloorReach), body.y_vel + kTopOnlyDepth);
  return nearest_contact(terrain, body, end_sensors(body, pose, pose.down(), sees),
                         [&](int /*index*/, Float distance, Int cell) TALUS_INLINE_LAMBDA {
                           return -distance <=
                                  select((cell & kTopOnlyCells) != 0, top_only_depth, full_depth);
                         });
}

template <class L, class Terrain>
TALUS_INLINE SensorContact<L> ceiling_contact(const Terrain& terrain, const BodyLanes<L>& body,
                                              const Pose<L>& pose) {
  using Int = L::Int;
  using Float = L::Float;
  const Float depth = max(pose.height, -body.y_vel);
  return nearest_contact(terrain, body, end_sensors(body, pose, pose.up(), Int(kWallCells)),
                         [&](int /*index*/, Float distance, Int /*cell*/)
                             TALUS_INLINE_LAMBDA { return -distance <= depth; });
}

/// Positive toward the body's own right.
template <class L>
TALUS_INLINE typename L::Float sideways_speed(const BodyLanes<L>& body) {
  return select(body.on_ground(), body.ground_speed, body.x_vel);
}

/// The wall along `heading`, which is one of the body's sides. The sensors start on its centre
/// line, so that they have not passed a thin wall.
template <class L, class Terrain>
TALUS_INLINE SensorContact<L> wall_contact(const Terrain& terrain, const BodyLanes<L>& body,
                                           const Pose<L>& pose, const Heading<L>& heading) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Mask on_ground = body.on_ground();
  const auto accept = [&](int index, Float /*distance*/, Int /*cell*/)
                          TALUS_INLINE_LAMBDA { return on_ground || Mask(index == 0); };
  const Float outline = pose.width + 1.0F;
  // One body in the air needs one sensor. Among several bodies, one is nearly always on the ground.
  if constexpr (L::kWidth == 1) {
    if (!on_ground) {
      const SensorGroup<L, 1> waist = {heading, 0.0F, outline, pose.down(), {0.0F}, kWallCells};
      return nearest_contact(terrain, body, waist, accept);
    }
  }
  const SensorGroup<L, 3> group = {
      .heading = heading,
      .start = 0.0F,
      .outline = outline,
      .sideways = pose.down(),
      .offsets = {0.0F, pose.height - kKneeHeight, kBrowDepth - pose.height},
      .sees = kWallCells};
  return nearest_contact(terrain, body, group, accept);
}

}  // namespace talus::internal
