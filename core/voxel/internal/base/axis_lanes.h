// The three axes of one item, side by side in a register that every CPU has. A rule that treats the
// axes alike then runs once, and has no branch for the CPU to guess wrong. The fourth lane is idle.
//
// These are the compiler's own vectors. A comparison gives -1 where it holds, and 0 elsewhere.
#pragma once

#include <cstdint>

#include "talus/core/geometry/vector.h"
#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

using AxisInts [[gnu::vector_size(16)]] = std::int32_t;
using AxisFloats [[gnu::vector_size(16)]] = float;

TALUS_INLINE AxisInts side_by_side(const Cell& v) { return AxisInts{v.x, v.y, v.z, 0}; }
TALUS_INLINE AxisFloats side_by_side(const Vec3& v) { return AxisFloats{v.x, v.y, v.z, 0}; }
TALUS_INLINE Cell apart(AxisInts v) { return {v[0], v[1], v[2]}; }
TALUS_INLINE Vec3 apart(AxisFloats v) { return {v[0], v[1], v[2]}; }

/// Each axis gets the lane of the next one round: y, z, x.
template <class Axes>
TALUS_INLINE Axes next_axis(Axes v) {
  return __builtin_shufflevector(v, v, 1, 2, 0, 0);
}

/// Each axis gets the lane of the one before: z, x, y.
template <class Axes>
TALUS_INLINE Axes previous_axis(Axes v) {
  return __builtin_shufflevector(v, v, 2, 0, 1, 1);
}

/// Bit `axis` is set where that axis is negative.
TALUS_INLINE int negative_axes(AxisInts v) {
#if defined(__SSE2__)
  return __builtin_ia32_movmskps(AxisFloats(v)) & 7;
#else
  return (v[0] >> 31 & 1) | (v[1] >> 31 & 2) | (v[2] >> 31 & 4);
#endif
}

TALUS_INLINE AxisInts float_bits(AxisFloats v) { return AxisInts(v); }
TALUS_INLINE AxisFloats float_from_bits(AxisInts v) { return AxisFloats(v); }
TALUS_INLINE AxisFloats to_float(AxisInts v) { return __builtin_convertvector(v, AxisFloats); }
TALUS_INLINE AxisInts to_int(AxisFloats v) { return __builtin_convertvector(v, AxisInts); }
TALUS_INLINE AxisFloats abs(AxisFloats v) { return AxisFloats(AxisInts(v) & 0x7FFFFFFF); }
TALUS_INLINE AxisFloats min(AxisFloats a, AxisFloats b) { return b < a ? b : a; }
TALUS_INLINE AxisFloats max(AxisFloats a, AxisFloats b) { return a < b ? b : a; }

/// In the idle lane too.
TALUS_INLINE AxisFloats smallest_in_each(AxisFloats v) {
  return min(min(next_axis(v), previous_axis(v)), __builtin_shufflevector(v, v, 0, 1, 2, 2));
}

/// Two registers: x and y, and z.
struct AxisDoubles {
  using Half [[gnu::vector_size(16)]] = double;
  Half low;
  Half high;

  TALUS_INLINE friend AxisDoubles operator+(const AxisDoubles& a, const AxisDoubles& b) {
    return {a.low + b.low, a.high + b.high};
  }
  TALUS_INLINE friend AxisDoubles operator-(const AxisDoubles& a, const AxisDoubles& b) {
    return {a.low - b.low, a.high - b.high};
  }
  TALUS_INLINE friend AxisDoubles operator+(const AxisDoubles& a, double b) {
    return {a.low + b, a.high + b};
  }
  TALUS_INLINE friend AxisDoubles operator-(const AxisDoubles& a, double b) {
    return {a.low - b, a.high - b};
  }
  TALUS_INLINE friend AxisDoubles operator*(const AxisDoubles& a, double b) {
    return {a.low * b, a.high * b};
  }
  TALUS_INLINE friend AxisDoubles min(const AxisDoubles& a, const AxisDoubles& b) {
    return {b.low < a.low ? b.low : a.low, b.high < a.high ? b.high : a.high};
  }
  TALUS_INLINE friend AxisDoubles max(const AxisDoubles& a, const AxisDoubles& b) {
    return {a.low < b.low ? b.low : a.low, a.high < b.high ? b.high : a.high};
  }

  template <class T>
  using Pair [[gnu::vector_size(2 * sizeof(T))]] = T;

  template <class T>
  TALUS_INLINE auto narrow() const {
    return __builtin_shufflevector(__builtin_convertvector(low, Pair<T>),
                                   __builtin_convertvector(high, Pair<T>), 0, 1, 2, 3);
  }

  template <class Axes>
  TALUS_INLINE static AxisDoubles widen(Axes v) {
    return {__builtin_convertvector(__builtin_shufflevector(v, v, 0, 1), Half),
            __builtin_convertvector(__builtin_shufflevector(v, v, 2, 3), Half)};
  }
};

TALUS_INLINE AxisDoubles side_by_side(const Point& v) {
  return {AxisDoubles::Half{v.x, v.y}, AxisDoubles::Half{v.z, 0}};
}
TALUS_INLINE Point apart(const AxisDoubles& v) { return {v.low[0], v.low[1], v.high[0]}; }
TALUS_INLINE AxisDoubles to_double(AxisInts v) { return AxisDoubles::widen(v); }
TALUS_INLINE AxisDoubles to_double(AxisFloats v) { return AxisDoubles::widen(v); }
TALUS_INLINE AxisFloats to_float(const AxisDoubles& v) { return v.narrow<float>(); }

/// No lane is negative zero.
TALUS_INLINE AxisInts floor_to_int(const AxisDoubles& v) {
  const AxisInts whole = v.narrow<std::int32_t>();
  return whole + (float_bits(to_float(v - to_double(whole))) >> 31);
}

}  // namespace talus::internal
