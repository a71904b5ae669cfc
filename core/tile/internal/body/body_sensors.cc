#include "talus/core/tile/internal/body/body_sensors.h"

#include "talus/core/tile/internal/probe/surface_angle.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

/// The furthest that a host moves a body before it is resolved.
constexpr float kLongestMove = 16;

/// Parallel sensors, and the nearest surface that they have accepted. The earlier wins a tie.
class SensorGroup {
 public:
  /// `outline` is what they measure from, as an offset from the centre.
  SensorGroup(PlainTerrain terrain, const Body& body, const Heading<L>& heading, float outline)
      : terrain_(terrain),
        probe_{.heading = heading, .layer = body.layer},
        centre_(centre_along(body, heading)),
        outline_(outline) {}

  /// Finds nothing if it is buried. `along` is mirrored, and `across` is not.
  Surface<L> cast(int along, int across, int sees) {
    probe_ = {probe_.heading, along, across, probe_.layer, sees};
    Surface<L> surface = terrain_.sense(probe_);
    surface.found = surface.found && !surface.buried;
    return surface;
  }

  float depth_of(const Surface<L>& surface) const {
    return centre_ + outline_ - to_float(surface.edge);
  }

  /// These two are for the surface of the last cast.
  int angle_of(const Surface<L>& surface) const {
    SensorProbe<L> probe = probe_;
    probe.along = surface.edge;
    return surface_angle(terrain_, probe, surface.cell);
  }
  void offer(const Surface<L>& surface) {
    if (!surface.found || (nearest_.found && nearest_.edge <= surface.edge)) return;
    nearest_ = surface;
    nearest_probe_ = probe_;
  }

  BodyContact contact() const {
    if (!nearest_.found) return {};
    const float edge = to_float(nearest_.edge);
    return {true, edge - (centre_ + outline_), edge - outline_, nearest_.cell};
  }

  BodyContact contact_with_angle() {
    BodyContact result = contact();
    probe_ = nearest_probe_;
    if (result.found) result.angle = angle_of(nearest_);
    return result;
  }

 private:
  PlainTerrain terrain_;
  SensorProbe<L> probe_;
  float centre_;
  float outline_;
  Surface<L> nearest_ = {};
  SensorProbe<L> nearest_probe_ = {};
};

/// Where the sensors at the feet or the head start, from the centre. In the air they start inside
/// the body, so that they have not passed a thin platform.
float start_of_ends(const Body& body, const Pose<L>& pose) {
  return body.on_ground() ? pose.height : pose.height - kAirInset;
}

/// How much further than the thickness of its feet or head a host may have moved a body.
float overshoot(float speed) { return max(0.0F, min(speed, kLongestMove) - kAirInset); }

/// Calls `visit` with each plain column of the body, left foot first and then the right.
template <class Visit>
void for_each_column(const Run<L>& columns, const Pose<L>& pose, Sensing sensing,
                     const Visit& visit) {
  const int flip = pose.right().flip;
  visit(columns.first ^ flip);
  visit(columns.last ^ flip);
  if (sensing == Sensing::kNamed) return;
  for (int column = columns.first + 1; column < columns.last; ++column) visit(column ^ flip);
}

/// Whether a surface is a floor to a body, and not too deep.
bool is_floor(const Body& body, const Pose<L>& pose, const Surface<L>& surface, float depth) {
  if (body.on_ground()) return depth <= kFloorReach;
  return depth <= ((surface.cell & kTopOnlyCells) != 0 ? body.y_vel + kTopOnlyDepth
                                                       : max(pose.height, body.y_vel));
}

}  // namespace

BodyContact floor_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                          Sensing sensing) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const bool whole = sensing == Sensing::kWhole;
  if (whole && (body.on_ground() || overshoot(body.y_vel) == 0)) {
    const Strip<L> strip = feet_strip(body, pose, options, kFloorReach);
    const Obstacle<L> highest = terrain.first_solid(strip);
    if (!highest.found) return {};
    const float edge = to_float(highest.edge);
    const float distance = edge - (centre_along(body, pose.down()) + pose.height);
    if (!floor_is_in_doubt(body, strip, highest, distance)) {
      return {true, distance, edge - pose.height, highest.cell,
              surface_angle(terrain, strip, highest)};
    }
  }

  const float soles = start_of_ends(body, pose);
  const int start = pixel_along(body, pose.down(), soles);
  const int raised = body.on_ground()
                         ? knee_row(body, pose)
                         : pixel_along(body, pose.down(), max(0.0F, soles - overshoot(body.y_vel)));
  // A thin top-only slope rises past the soles by up to a move. Higher ones are walked under.
  const float climb =
      body.on_ground() ? min(abs(body.ground_speed), kAirInset) + kTopOnlySlack : kLongestMove;

  SensorGroup feet(terrain, body, pose.down(), pose.height);
  const auto accepts = [&](const Surface<L>& surface) {
    return surface.found && is_floor(body, pose, surface, feet.depth_of(surface));
  };
  // The whole body keeps a floor that it falls toward, in case its angle is wrong.
  const auto leaves = [&](const Surface<L>& surface) {
    if (!surface.found || body.on_ground() || (surface.cell & kTopOnlyCells) == 0) return false;
    if (whole && body.y_vel >= 0) return false;
    if (!whole) return !approaches(body, slope_of<L>(facing_angle(surface.cell, 0)));
    return body.x_vel == 0 || !accepts(surface) ||
           !approaches(body, slope_of<L>(feet.angle_of(surface)));
  };
  const Run<L> columns = columns_of(body, pose, pose.width);
  for_each_column(columns, pose, sensing, [&](int column) {
    if (whole && raised < start) {
      const Surface<L> above = feet.cast(raised, column, kFloorCells);
      if (accepts(above) && above.edge < start &&
          ((above.cell & kFullCells) != 0 || feet.depth_of(above) <= climb)) {
        feet.offer(above);
        return;
      }
    }
    Surface<L> surface = feet.cast(start, column, kFloorCells);
    if (leaves(surface)) surface = feet.cast(start, column, kFullCells);
    if (accepts(surface)) feet.offer(surface);
  });

  // Beyond a curled body's own columns, only a floor that its feet have just reached counts.
  const Run<L> wide =
      columns_of(body, pose, whole ? width_of_feet(body, pose, options) : pose.width);
  for (int column = wide.first; column <= wide.last; ++column) {
    if (column == columns.first) column = columns.last + 1;
    if (column > wide.last) break;
    const Surface<L> surface = feet.cast(start, column, kFloorCells);
    if (surface.edge > start) feet.offer(surface);
  }
  return whole ? feet.contact_with_angle() : feet.contact();
}

BodyContact ceiling_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                            Sensing sensing) {
  const Pose<L> pose = Pose<L>::of(body, options);
  float start = start_of_ends(body, pose);
  const Run<L> columns = columns_of(body, pose, pose.width);
  SensorGroup head(terrain, body, pose.up(), pose.height);
  if (sensing == Sensing::kWhole) {
    start = max(0.0F, start - (body.on_ground() ? kBrowDepth : overshoot(-body.y_vel)));
    // Most heads have nothing above them, or the whole of one ceiling.
    const Run<L> rows = {pixel_along(body, pose.up(), start),
                         pixel_along(body, pose.up(), pose.height + kTileSize)};
    const Obstacle<L> lowest =
        terrain.first_solid({pose.up(), rows, columns, pose.right().flip, body.layer, kWallCells});
    if (!lowest.found) return {};
    if (lowest.edge > rows.first) {
      head.offer({true, false, lowest.edge, lowest.cell});
      return head.contact();
    }
  }
  const int along = pixel_along(body, pose.up(), start);
  for_each_column(columns, pose, sensing, [&](int column) {
    const Surface<L> surface = head.cast(along, column, kWallCells);
    if (head.depth_of(surface) <= max(pose.height, -body.y_vel)) head.offer(surface);
  });
  return head.contact();
}

// The sensors start on the centre line, so that they have not passed a thin wall.
BodyContact wall_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                         bool right, Sensing sensing) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const Heading<L> side = pose.side(right);
  const int centre = pixel_along(body, side, 0.0F);
  SensorGroup flank(terrain, body, side, pose.width + 1);
  const auto cast = [&](int row) { return flank.cast(centre, row ^ pose.down().flip, kWallCells); };

  Run<L> rows = trunk_rows(body, pose);
  if (sensing == Sensing::kWhole) {
    if (!body.on_ground()) {
      const float brow = start_of_ends(body, pose) - overshoot(-body.y_vel);
      rows.first = pixel_along(body, pose.down(), -max(brow, 0.0F));
    }
    const Run<L> ahead = {centre, pixels_within(body, side, pose.width + 1).last};
    const Obstacle<L> wall =
        terrain.first_solid(sideways_strip(body, pose, side, ahead, rows, kWallCells));
    if (!wall.found) return {};
    if (wall.edge > centre) {
      flank.offer({true, false, wall.edge, wall.cell});
      return flank.contact();
    }
  }

  flank.offer(cast(pixel_along(body, pose.down(), 0.0F)));
  if (body.on_ground()) {
    flank.offer(cast(pixel_along(body, pose.down(), pose.height - kKneeHeight)));
    flank.offer(cast(pixel_along(body, pose.down(), kBrowDepth - pose.height)));
  }
  for (int row = rows.first; row <= rows.last && sensing == Sensing::kWhole; ++row) {
    const Surface<L> surface = cast(row);
    if (flank.depth_of(surface) <= kLongestMove) flank.offer(surface);
  }
  return flank.contact();
}

}  // namespace talus::internal
