// Byte angles in lanes.
#pragma once

#include <numbers>

#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// Sines of a turn and a quarter, so that cosines are there too. The compiler sums the series,
/// which keeps libm out of the results and makes the table exactly symmetric.
struct SineTable {
  float values[256 + 64] = {};

  constexpr SineTable() {
    for (int angle = 1; angle <= 64; ++angle) {
      const double radians = angle * std::numbers::pi / 128;
      double sum = 0;
      double term = radians;
      for (int power = 1; power < 30; power += 2) {
        sum += term;
        term *= -radians * radians / ((power + 1) * (power + 2));
      }
      values[angle] = values[128 - angle] = static_cast<float>(sum);
      values[128 + angle] = values[256 - angle] = -values[angle];
    }
    for (int angle = 0; angle < 64; ++angle) values[256 + angle] = values[angle];
  }
};

inline constexpr SineTable kSines;

/// The unit vector along a surface is (cosine, -sine), and its normal is (-sine, -cosine).
template <class L>
struct Slope {
  L::Float sine;
  L::Float cosine;
};

template <class L>
TALUS_INLINE Slope<L> slope_of(typename L::Int angle) {
  return {gather(kSines.values, angle), gather(kSines.values + 64, angle)};
}

template <class Int>
TALUS_INLINE Int quadrant_of(Int angle) {
  return select(angle >= 224, Int(0), (angle + 31) >> 6);
}

/// How far apart two angles are, from 0 to 128.
template <class Int>
TALUS_INLINE Int angle_between(Int a, Int b) {
  return abs(((a - b + 128) & 255) - 128);
}

}  // namespace talus::internal
