// The beams of each kind of sensor. They look along +x, with y up, so their left is -z.
#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/scan/beams.h"
#include "talus/core/voxel/scan.h"

namespace talus {
namespace {

using internal::Beams;

constexpr double kPi = std::numbers::pi;
/// Lets a right angle, or a whole turn, be rounded up to a float.
constexpr double kAngleSlack = 1e-6;

/// The cosine and sine of an angle of at most a turn. The C library's differ between systems.
Vector2<double> on_circle(double angle) {
  const int quarters = internal::floor_to_int(angle / (kPi / 2) + 0.5);
  const double rest = angle - quarters * (kPi / 2);
  Vector2<double> point = {1, 1};
  for (int power = 18; power > 0; power -= 2) {
    point = {1 - point.x * rest * rest / (power * (power - 1)),
             1 - point.y * rest * rest / (power * (power + 1))};
  }
  point.y *= rest;
  for (int turn = 0; turn < (quarters & 3); ++turn) point = {-point.y, point.x};
  return point;
}

Beams no_beams_yet(std::int64_t rows, std::int64_t columns, float range) {
  if (rows < 1 || columns < 1 || std::cmp_greater(rows, kMaxBeams / columns)) {
    throw Error("a scan pattern must have from 1 to " + std::to_string(kMaxBeams) + " beams");
  }
  if (!(range > 0 && std::isfinite(range))) throw Error("range must be positive and finite");
  return {.rows = static_cast<std::size_t>(rows), .range = range};
}

Vec3 unit_or_nan(const Point& direction) {
  const double length = std::sqrt(internal::dot(direction, direction));
  if (!(length > 0 && std::isfinite(length))) return {std::numeric_limits<float>::quiet_NaN()};
  return vector_cast<float>(
      Point{direction.x / length, direction.y / length, direction.z / length});
}

[[gnu::noinline]] Beams beams_of(std::span<const Vec3> directions, float range) {
  Beams beams = no_beams_yet(1, std::ssize(directions), range);
  beams.upright = false;
  for (const Vec3& direction : directions) {
    beams.direction.push_back(unit_or_nan(vector_cast<double>(direction)));
  }
  return beams;
}

[[gnu::noinline]] Beams beams_of(const LidarOptions& lidar) {
  const bool listed = !lidar.elevations.empty();
  const std::int64_t rings = listed ? std::ssize(lidar.elevations) : lidar.rings;
  Beams beams = no_beams_yet(rings, lidar.columns, lidar.range);
  if (!(lidar.sweep >= 0 && lidar.sweep <= 2 * kPi + kAngleSlack)) {
    throw Error("sweep must be from 0 to 2 pi radians");
  }
  const auto share = [](std::int64_t step, std::int64_t steps) {
    return steps == 0 ? 0.5 : static_cast<double>(step) / static_cast<double>(steps);
  };
  const int steps = lidar.columns - (lidar.sweep < 2 * kPi - kAngleSlack ? 1 : 0);
  std::vector<Vector2<double>> bearings(lidar.columns);
  for (int column = 0; column < lidar.columns; ++column) {
    bearings[column] = on_circle((share(column, steps) - 0.5) * lidar.sweep);
  }
  for (std::int64_t ring = 0; ring < rings; ++ring) {
    const double elevation =
        listed ? lidar.elevations[ring]
               : lidar.highest + (lidar.lowest - lidar.highest) * share(ring, rings - 1);
    if (!(std::abs(elevation) <= kPi / 2 + kAngleSlack)) {
      throw Error("a ring's elevation must be from -pi/2 to pi/2 radians");
    }
    const auto [level, up] = on_circle(elevation);
    for (const auto& [ahead, left] : bearings) {
      beams.direction.push_back(vector_cast<float>(Point{level * ahead, up, -level * left}));
    }
  }
  return beams;
}

[[gnu::noinline]] Beams beams_of(const CameraOptions& camera) {
  Beams beams = no_beams_yet(camera.height, camera.width, camera.range);
  if (!(camera.field_of_view > 0 && camera.field_of_view < kPi - kAngleSlack)) {
    throw Error("field_of_view must be between 0 and pi radians");
  }
  const Vector2<double> edge = on_circle(camera.field_of_view / 2);
  const double pixel = 2 * edge.y / edge.x / camera.width;
  for (int row = 0; row < camera.height; ++row) {
    for (int column = 0; column < camera.width; ++column) {
      const Point direction = {1, ((camera.height - 1) / 2.0 - row) * pixel,
                               (column - (camera.width - 1) / 2.0) * pixel};
      beams.direction.push_back(camera.depth ? vector_cast<float>(direction)
                                             : unit_or_nan(direction));
    }
  }
  return beams;
}

[[gnu::noinline]] Beams beams_of(const GridOptions& grid) {
  Beams beams = no_beams_yet(grid.rows, grid.columns, grid.range);
  if (!(grid.spacing > 0 && std::isfinite(grid.spacing))) {
    throw Error("spacing must be positive and finite");
  }
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Point steps = {(grid.rows - 1) / 2.0 - row, 0, column - (grid.columns - 1) / 2.0};
      beams.offset.push_back(vector_cast<float>(steps * grid.spacing));
      beams.direction.push_back({0, -1, 0});
    }
  }
  return beams;
}

template <class... Arguments>
Beams in_sheets(const Arguments&... arguments) {
  const internal::DefaultFloatMode float_mode;
  Beams beams = beams_of(arguments...);
  if (beams.offset.size() == 0) beams.sheets = internal::make_sheets(beams.direction);
  return beams;
}

}  // namespace

ScanPattern::ScanPattern(Beams beams) : state_(std::make_shared<const Beams>(std::move(beams))) {}

ScanPattern::ScanPattern(std::span<const Vec3> directions, float range)
    : ScanPattern(in_sheets(directions, range)) {}

ScanPattern ScanPattern::lidar(const LidarOptions& options) {
  return ScanPattern(in_sheets(options));
}

ScanPattern ScanPattern::camera(const CameraOptions& options) {
  return ScanPattern(in_sheets(options));
}

ScanPattern ScanPattern::grid(const GridOptions& options) {
  return ScanPattern(in_sheets(options));
}

std::size_t ScanPattern::rows() const { return state_->rows; }
std::size_t ScanPattern::columns() const { return state_->size() / state_->rows; }
float ScanPattern::range() const { return state_->range; }

}  // namespace talus
