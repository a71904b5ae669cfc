#include "talus/core/tile/internal/checks.h"

#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"

namespace talus::internal {
namespace {

[[noreturn]] void throw_out_of_range(const char* name, int low, int high) {
  throw Error(std::string(name) + " must be from " + std::to_string(low) + " to " +
              std::to_string(high));
}

void require_range(const char* name, float value, int low = 0, int high = 1024) {
  if (value >= static_cast<float>(low) && value <= static_cast<float>(high)) return;
  throw_out_of_range(name, low, high);
}

std::size_t checked_size(const TileBoxBatch& boxes) {
  const std::size_t count = boxes.size();
  require_column("half", boxes.half, count);
  require_column("from", boxes.from, count);
  allow_column("motion", boxes.motion, count);
  allow_column("layer", boxes.layer, count);
  allow_column("drop", boxes.drop, count);
  return count;
}

}  // namespace

void check_tile(const Tile& tile) {
  if (tile.solidity > Solidity::kLrbOnly) throw_out_of_range("a tile's solidity", 0, 3);
}

void check_layer(int layer) {
  if (layer < 0 || layer >= kTileLayerCount) {
    throw Error("there is no collision layer " + std::to_string(layer) + "; use 0 or 1");
  }
}

void check_switch_line(const SwitchLine& line) {
  for (const float value : {line.from.x, line.from.y, line.to.x, line.to.y}) {
    if (!std::isfinite(value)) throw Error("a switch line's ends must be finite");
  }
  if ((line.from.x == line.to.x) == (line.from.y == line.to.y)) {
    throw Error("a switch line must be horizontal or vertical, and have a length");
  }
  check_layer(line.before);
  check_layer(line.after);
}

void check_options(const PhysicsOptions& options) {
  const auto& [run, roll, air, jump, slip, platforms] = options;
  require_range("run.radii.width", run.radii.width, 1, 15);
  require_range("run.radii.height", run.radii.height, 8, 128);
  require_range("run.acceleration", run.acceleration);
  require_range("run.friction", run.friction);
  require_range("run.braking", run.braking);
  require_range("run.top_speed", run.top_speed);
  require_range("run.speed_cap", run.speed_cap);
  require_range("run.slope", run.slope);
  require_range("roll.radii.width", roll.radii.width, 1, 15);
  require_range("roll.radii.height", roll.radii.height, 8, 128);
  require_range("roll.friction", roll.friction);
  require_range("roll.braking", roll.braking);
  require_range("roll.start_speed", roll.start_speed);
  require_range("roll.stop_speed", roll.stop_speed);
  require_range("roll.slope_up", roll.slope_up);
  require_range("roll.slope_down", roll.slope_down);
  require_range("air.gravity", air.gravity);
  require_range("air.acceleration", air.acceleration);
  require_range("air.top_speed", air.top_speed);
  require_range("air.drag", air.drag, 0, 1);
  require_range("air.drag_below", air.drag_below);
  require_range("jump.speed", jump.speed);
  require_range("jump.release_speed", jump.release_speed);
  require_range("jump.headroom", jump.headroom, 0, kTileSize);
  require_range("slip.speed", slip.speed);
  require_range("slip.lock_frames", static_cast<float>(slip.lock_frames), 0, 255);
}

void check_options(const TileMoveOptions& options) {
  require_range("step_height", options.step_height);
  require_range("snap_distance", options.snap_distance);
  require_range("recovery_pixels", options.recovery_pixels, 0, 64);
}

void check_columns(const SensorBatch& sensors, const SensorResultBatch& results) {
  const std::size_t count = sensors.size();
  require_column("at", sensors.at, count);
  require_column("direction", sensors.direction, count);
  allow_column("layer", sensors.layer, count);
  require_column("status", results.status, count);
  allow_column("distance", results.distance, count);
  allow_column("tile_angle", results.tile_angle, count);
}

void check_columns(const TileRayBatch& rays, const TileHitBatch& hits) {
  const std::size_t count = rays.size();
  require_column("from", rays.from, count);
  require_column("motion", rays.motion, count);
  allow_column("layer", rays.layer, count);
  require_column("status", hits.status, count);
  allow_column("distance", hits.distance, count);
  allow_column("cell", hits.cell, count);
  allow_column("tile_angle", hits.tile_angle, count);
  allow_column("material", hits.material, count);
  allow_column("normal", hits.normal, count);
}

void check_columns(const TileBodyBatch& bodies) {
  const std::size_t count = bodies.size();
  require_column("position", bodies.position, count);
  require_column("velocity", bodies.velocity, count);
  require_column("ground_speed", bodies.ground_speed, count);
  require_column("angle", bodies.angle, count);
  require_column("stance", bodies.stance, count);
  require_column("layer", bodies.layer, count);
  require_column("control_lock", bodies.control_lock, count);
  allow_column("buttons", bodies.buttons, count);
  require_column("events", bodies.events, count);
  allow_column("ground_material", bodies.ground_material, count);
  allow_column("wall_material", bodies.wall_material, count);
  allow_column("platform", bodies.platform, count);
}

void check_columns(const TileBoxBatch& boxes, const TileBoxMoveBatch& moves) {
  const std::size_t count = checked_size(boxes);
  require_column("position", moves.position, count);
  require_column("flags", moves.flags, count);
  allow_column("layer", moves.layer, count);
  allow_column("ground_material", moves.ground_material, count);
  allow_column("wall_material", moves.wall_material, count);
  allow_column("platform", moves.platform, count);
}

void check_columns(const TileBoxBatch& boxes, const TileBoxHitBatch& hits) {
  const std::size_t count = checked_size(boxes);
  require_column("status", hits.status, count);
  allow_column("t", hits.t, count);
  allow_column("normal", hits.normal, count);
  allow_column("pixel", hits.pixel, count);
  allow_column("material", hits.material, count);
}

void check_columns(const TileBoxBatch& boxes, std::span<OverlapStatus> overlaps) {
  require_column("overlaps", overlaps, checked_size(boxes));
}

}  // namespace talus::internal
