#include "talus/core/tile/geometry.h"

#include <numbers>

#include "talus/core/tile/internal/angles.h"

namespace talus {
namespace {

struct Radians {
  float of[256] = {};

  constexpr Radians() {
    for (int angle = 0; angle < 256; ++angle) {
      of[angle] = static_cast<float>(angle * std::numbers::pi / 128);
    }
  }
};

constexpr Radians kRadians;

}  // namespace

float byte_angle_to_rad(ByteAngle angle) { return kRadians.of[angle]; }

Vec2 surface_normal(ByteAngle angle) {
  const auto slope = internal::slope_of<internal::PlainLanes>(angle);
  return {0.0F - slope.sine, 0.0F - slope.cosine};
}

int get_quadrant(ByteAngle angle) { return internal::quadrant_of<std::int32_t>(angle); }

}  // namespace talus
