// The vocabulary that rules are written in, for one item at a time.
//
// A rule is a template over a lane type `L`. `core` instantiates it with `PlainLanes`, where every
// value is a plain number; `simd` with `Lanes`, where every value is a register of numbers. Both
// offer the same names with the same rounding, so a rule gives the same bits everywhere.
//
// In a rule, every lane runs every line, so even an idle lane must keep to these:
//   - a gather's index is in range, and a shift's count is from 0 to 31;
//   - a float converted to an integer fits one, and signed integers do not overflow.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "talus/core/internal/compiler.h"
#include "talus/core/internal/exact_arithmetic.h"

namespace talus::internal {

struct PlainLanes {
  static constexpr int kWidth = 1;

  using Mask = bool;
  using Int = std::int32_t;
  using Bits = std::uint32_t;
  using Float = float;
  using Double = double;

  /// 0, 1, 2... across the lanes.
  TALUS_INLINE static Int index() { return 0; }

  /// Reads `count` values into the first lanes, and zeroes the rest. Bytes widen to `Int`.
  template <class T>
  TALUS_INLINE static auto load(const T* source, int /*count*/ = kWidth) {
    if constexpr (sizeof(T) == 1) {
      return static_cast<Int>(static_cast<std::uint8_t>(*source));
    } else {
      return *source;
    }
  }

  /// Writes the first `count` lanes. An `Int` narrows to bytes.
  template <class T, class Value>
  TALUS_INLINE static void store(T* target, Value value, int /*count*/ = kWidth) {
    *target = static_cast<T>(value);
  }

  /// Writes the chosen lanes of each column side by side. It may write `kWidth` values in all.
  class Compressor {
   public:
    TALUS_INLINE explicit Compressor(Mask chosen) : count_(chosen ? 1 : 0) {}
    TALUS_INLINE int count() const { return count_; }

    template <class T>
    TALUS_INLINE void store(T* target, T value) const {
      *target = value;
    }

   private:
    int count_;
  };
};

template <class T>
concept Number = std::is_arithmetic_v<T>;

TALUS_INLINE bool any(bool mask) { return mask; }
TALUS_INLINE bool all(bool mask) { return mask; }

/// Bit i is set where lane i is.
TALUS_INLINE std::uint32_t lane_bits(bool mask) { return mask ? 1 : 0; }

template <Number T>
TALUS_INLINE T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}

/// `select` against zero, in fewer instructions.
template <Number T>
TALUS_INLINE T zero_unless(bool mask, T value) {
  return mask ? value : T{};
}

/// `a` where the two are equal or either is NaN; so is `max`.
template <Number T>
TALUS_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <Number T>
TALUS_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

TALUS_INLINE std::int32_t abs(std::int32_t value) { return value < 0 ? -value : value; }
TALUS_INLINE float abs(float value) { return __builtin_fabsf(value); }
TALUS_INLINE double abs(double value) { return __builtin_fabs(value); }
TALUS_INLINE float sqrt(float value) { return __builtin_sqrtf(value); }
TALUS_INLINE double sqrt(double value) { return __builtin_sqrt(value); }

/// Rounds a float toward zero, or reads `Bits` as signed.
template <Number T>
TALUS_INLINE std::int32_t to_int(T value) {
  return static_cast<std::int32_t>(value);
}

template <Number T>
TALUS_INLINE std::int32_t floor_to_int(T value) {
  const std::int32_t whole = to_int(value);
  return whole - (value < static_cast<T>(whole) ? 1 : 0);
}

TALUS_INLINE std::uint32_t to_bits(std::int32_t value) { return static_cast<std::uint32_t>(value); }

template <Number T>
TALUS_INLINE float to_float(T value) {
  return static_cast<float>(value);
}

template <Number T>
TALUS_INLINE double to_double(T value) {
  return static_cast<double>(value);
}

/// A float's representation, and back.
TALUS_INLINE std::int32_t float_bits(float value) {
  return __builtin_bit_cast(std::int32_t, value);
}
TALUS_INLINE float float_from_bits(std::int32_t bits) { return __builtin_bit_cast(float, bits); }

/// The index of the lowest set bit. It is unspecified for zero.
TALUS_INLINE std::int32_t lowest_bit(std::uint32_t bits) { return first_set(bits | 1U << 31); }

/// `table[index]`, for 32-bit elements. The memory may have been written as another type.
template <class T>
TALUS_INLINE T gather(const T* table, std::int32_t index) {
  static_assert(sizeof(T) == 4);
  T value;
  std::memcpy(&value, table + index, sizeof value);
  return value;
}

}  // namespace talus::internal
