#include "talus/core/tile/internal/body/body_guards.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

Cell2 centre_pixel(const Body& body) { return {floor_to_int(body.x), floor_to_int(body.y)}; }

/// Whether there is full solid in the box that has these pixels at its corners.
bool is_blocked(PlainTerrain terrain, const Cell2& one, const Cell2& other, int layer) {
  return terrain
      .first_solid({Heading<L>::of(0),
                    {min(one.y, other.y), max(one.y, other.y)},
                    {min(one.x, other.x), max(one.x, other.x)},
                    0,
                    layer,
                    kFullCells})
      .found;
}

/// The trunk is taken at its narrowest, so that standing up beside a wall is left to the wall, and
/// at its shortest: with a head in the air unless it `stays_on_ground`.
bool trunk_is_solid(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                    bool stays_on_ground) {
  const Pose<L> pose = Pose<L>::of(body, options);
  const float width = min(options.run.radii.width, options.roll.radii.width);
  const float brow = (stays_on_ground ? kBrowDepth : kAirInset) - pose.height;
  const Run<L> rows = {pixel_along(body, pose.down(), brow),
                       pixel_along(body, pose.down(), max(pose.height - kKneeHeight, 0.0F))};
  const Run<L> columns = pixels_within(body, pose.right(), width);
  return terrain.first_solid(sideways_strip(body, pose, pose.right(), columns, rows, kFullCells))
      .found;
}

}  // namespace

bool centre_is_solid(PlainTerrain terrain, const Body& body) {
  return is_blocked(terrain, centre_pixel(body), centre_pixel(body), body.layer);
}

bool centre_is_barred(PlainTerrain terrain, const Body& from, const Body& to) {
  const Cell2 start = centre_pixel(from);
  const Cell2 end = centre_pixel(to);
  const auto is_blocked_by_way_of = [&](const Cell2& corner) {
    return is_blocked(terrain, start, corner, from.layer) ||
           is_blocked(terrain, corner, end, from.layer);
  };
  if (from.y > kWorldFloor) return centre_is_solid(terrain, to);
  if (from.layer == to.layer && !is_blocked(terrain, start, end, to.layer)) return false;
  // Either axis may go first, so a body still gets round a corner, or up onto a ledge.
  return centre_is_solid(terrain, to) ||
         (!centre_is_solid(terrain, from) && is_blocked_by_way_of({end.x, start.y}) &&
          is_blocked_by_way_of({start.x, end.y}));
}

bool trunk_is_barred(PlainTerrain terrain, const PhysicsOptions& options, const Body& from,
                     const Body& to) {
  if (from.layer != to.layer) return false;
  const bool stays_on_ground = from.on_ground() && to.on_ground();
  const bool turns = Pose<L>::of(from, options).quadrant != Pose<L>::of(to, options).quadrant;
  if (turns) return false;
  if (!trunk_is_solid(terrain, options, to, stays_on_ground)) return false;
  if (!trunk_is_solid(terrain, options, from, stays_on_ground)) return true;
  return stays_on_ground && trunk_is_solid(terrain, options, to, false) &&
         !trunk_is_solid(terrain, options, from, false);
}

bool try_toggle_rolling(PlainTerrain terrain, const PhysicsOptions& options, Body& body) {
  Body changed = body;
  toggle_rolling(changed, options, true);
  if (centre_is_barred(terrain, body, changed) ||
      trunk_is_barred(terrain, options, body, changed)) {
    return false;
  }
  body = changed;
  return true;
}

}  // namespace talus::internal
