// Sensors: short probes along an axis, which measure the distance to a surface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/tile.h"

namespace talus {

/// A sensor looks at its own tile and one more, so it reports no distance beyond this.
inline constexpr int kMaxSensorRange = 2 * kTileSize;

/// Numbered so that a body's floor sensors point in the direction of its quadrant.
enum class Direction : std::uint8_t { kDown = 0, kRight = 1, kUp = 2, kLeft = 3 };

struct Sensor {
  /// Within 1e9 pixels of the origin.
  Vec2 at;
  Direction direction = Direction::kDown;
  /// To find platforms too, add `Sees::kTopOnly`.
  Sees sees = Sees::kFull;
  /// The collision layer: 0 or 1.
  std::uint8_t layer = 0;
};

/// Everything is zero unless `found`.
struct SensorResult {
  bool found = false;
  /// Pixels to the surface's edge; negative from inside.
  float distance = 0;
  /// The angle of the tile that owns the surface's pixel.
  ByteAngle tile_angle = 0;
  /// The solid goes back further than the sensor sees, and `distance` is to where it lost sight.
  bool buried = false;

  friend bool operator==(const SensorResult&, const SensorResult&) = default;
};

/// A view of many sensors, over memory that the host owns at any alignment.
struct SensorBatch {
  Columns2<const float> at = {};
  std::span<const Direction> direction = {};
  Sees sees = Sees::kFull;
  /// Left empty, all are on layer 0.
  std::span<const std::uint8_t> layer = {};

  std::size_t size() const { return at.size(); }
};

/// How one sensor of a batch fared.
enum class SensorStatus : std::uint8_t {
  kNotFound,
  kFound,
  /// Found, and buried.
  kBuried,
  /// The item has a NaN, an infinity or a value out of range.
  kInvalid,
};

/// Where a batch puts its answers. Only `status` is required. Items that find nothing get zeros.
struct SensorResultBatch {
  std::span<SensorStatus> status = {};
  std::span<float> distance = {};
  std::span<ByteAngle> tile_angle = {};
};

/// Owns every column of a `SensorResultBatch`, and converts to one.
struct SensorResults {
  std::vector<SensorStatus> status;
  std::vector<float> distance;
  std::vector<ByteAngle> tile_angle;

  explicit SensorResults(std::size_t count) : status(count), distance(count), tile_angle(count) {}

  std::size_t size() const { return status.size(); }

  SensorResult operator[](std::size_t index) const {
    const bool buried = status[index] == SensorStatus::kBuried;
    return {buried || status[index] == SensorStatus::kFound, distance[index], tile_angle[index],
            buried};
  }

  operator SensorResultBatch() & { return {status, distance, tile_angle}; }
};

}  // namespace talus
