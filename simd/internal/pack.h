// Registers of numbers that behave like the plain numbers of core/internal/plain_lanes.h.
//
// xsimd does the work. These types add what a shared rule needs: one mask type for floats and
// integers alike, and doubles with as many lanes as floats have. They leave out whatever rounds
// differently from one CPU to the next.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

// GCC 12 warns about its own AVX-512 intrinsics, which leave a register undefined on purpose.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

template <class Arch>
struct PackMask {
  using Batch = xsimd::batch_bool<float, Arch>;
  Batch batch;

  TALUS_INLINE PackMask(bool value = false) : batch(value) {}

  template <class T>
  TALUS_INLINE PackMask(const xsimd::batch_bool<T, Arch>& value)
      : batch(xsimd::batch_bool_cast<float>(value)) {}

  TALUS_INLINE friend PackMask operator&&(PackMask a, PackMask b) { return a.batch & b.batch; }
  TALUS_INLINE friend PackMask operator||(PackMask a, PackMask b) { return a.batch | b.batch; }
  TALUS_INLINE friend PackMask operator!=(PackMask a, PackMask b) { return a.batch ^ b.batch; }
  TALUS_INLINE friend PackMask operator!(PackMask a) { return ~a.batch; }
  TALUS_INLINE friend bool any(PackMask a) { return xsimd::any(a.batch); }
  TALUS_INLINE friend bool all(PackMask a) { return xsimd::all(a.batch); }

  TALUS_INLINE friend std::uint32_t lane_bits(PackMask a) {
    return static_cast<std::uint32_t>(a.batch.mask());
  }
  TALUS_INLINE friend PackMask select(PackMask mask, PackMask yes, PackMask no) {
    return (mask && yes) || (!mask && no);
  }
};

/// NEON's own minimum and maximum treat NaN and negative zero differently from plain lanes.
template <class T>
constexpr bool kHasPlainOrder = std::is_integral_v<T> || !XSIMD_WITH_NEON;

template <class T, class Arch>
TALUS_INLINE auto ordered_min(const xsimd::batch<T, Arch>& a, const xsimd::batch<T, Arch>& b) {
  return kHasPlainOrder<T> ? xsimd::min(a, b) : xsimd::select(b < a, b, a);
}

template <class T, class Arch>
TALUS_INLINE auto ordered_max(const xsimd::batch<T, Arch>& a, const xsimd::batch<T, Arch>& b) {
  return kHasPlainOrder<T> ? xsimd::max(a, b) : xsimd::select(a < b, b, a);
}

/// Under AVX-512 xsimd subtracts from zero, which leaves zero positive.
template <class T, class Arch>
TALUS_INLINE auto negated(const xsimd::batch<T, Arch>& a) {
  if constexpr (std::is_integral_v<T>) {
    return -a;
  } else {
    return a ^ xsimd::batch<T, Arch>(T{-0.0});
  }
}

// On NEON xsimd refines an estimate for each of these, which does not round as IEEE 754 does.
#if XSIMD_WITH_NEON64
using NeonFloats = xsimd::batch<float, xsimd::neon64>;
TALUS_INLINE NeonFloats quotient(NeonFloats a, NeonFloats b) { return vdivq_f32(a, b); }
TALUS_INLINE NeonFloats square_root(NeonFloats a) { return vsqrtq_f32(a); }
#else
TALUS_INLINE auto quotient(const auto& a, const auto& b) { return a / b; }
TALUS_INLINE auto square_root(const auto& a) { return xsimd::sqrt(a); }
#endif

/// The compiler's own vector of `kCount` numbers, for what xsimd lacks: changes of size, and under
/// AVX-512 a shift by a count for each lane, which it takes through memory.
template <class T, std::size_t kCount>
using NativeVector [[gnu::vector_size(sizeof(T) * kCount)]] = T;

/// A register of 32-bit numbers.
template <class T, class Arch>
struct Pack {
  using Batch = xsimd::batch<T, Arch>;
  using Mask = PackMask<Arch>;
  Batch batch;

  Pack() = default;
  TALUS_INLINE Pack(T value) : batch(value) {}
  TALUS_INLINE Pack(const Batch& value) : batch(value) {}

  TALUS_INLINE static auto native(const auto& value) {
    return __builtin_bit_cast(NativeVector<T, Batch::size>, value.data);
  }
  TALUS_INLINE static Pack of(NativeVector<T, Batch::size> value) {
    return Batch(__builtin_bit_cast(typename Batch::register_type, value));
  }

  TALUS_INLINE friend Pack operator+(Pack a, Pack b) { return a.batch + b.batch; }
  TALUS_INLINE friend Pack operator-(Pack a, Pack b) { return a.batch - b.batch; }
  TALUS_INLINE friend Pack operator*(Pack a, Pack b) { return a.batch * b.batch; }
  TALUS_INLINE friend Pack operator/(Pack a, Pack b) { return quotient(a.batch, b.batch); }
  TALUS_INLINE friend Pack operator&(Pack a, Pack b) { return a.batch & b.batch; }
  TALUS_INLINE friend Pack operator|(Pack a, Pack b) { return a.batch | b.batch; }
  TALUS_INLINE friend Pack operator^(Pack a, Pack b) { return a.batch ^ b.batch; }
  TALUS_INLINE friend Pack operator-(Pack a) { return negated(a.batch); }
  TALUS_INLINE friend Pack operator~(Pack a) { return ~a.batch; }
  TALUS_INLINE friend Pack operator<<(Pack a, int count) { return a.batch << count; }
  TALUS_INLINE friend Pack operator>>(Pack a, int count) { return a.batch >> count; }

  TALUS_INLINE friend Pack operator<<(Pack a, Pack<std::int32_t, Arch> count) {
    return of(native(a.batch) << native(count.batch));
  }
  TALUS_INLINE friend Pack operator>>(Pack a, Pack<std::int32_t, Arch> count) {
    return of(native(a.batch) >> native(count.batch));
  }

  TALUS_INLINE friend Mask operator==(Pack a, Pack b) { return a.batch == b.batch; }
  TALUS_INLINE friend Mask operator!=(Pack a, Pack b) { return !(a == b); }
  TALUS_INLINE friend Mask operator<(Pack a, Pack b) { return a.batch < b.batch; }
  TALUS_INLINE friend Mask operator>(Pack a, Pack b) { return b < a; }
  TALUS_INLINE friend Mask operator>=(Pack a, Pack b) { return b <= a; }
  TALUS_INLINE friend Mask operator<=(Pack a, Pack b) {
    if constexpr (std::is_integral_v<T>) {
      return !(b < a);
    } else {
      return a.batch <= b.batch;
    }
  }

  TALUS_INLINE friend Pack select(Mask mask, Pack yes, Pack no) {
    return xsimd::bitwise_cast<T>(xsimd::select(mask.batch, xsimd::bitwise_cast<float>(yes.batch),
                                                xsimd::bitwise_cast<float>(no.batch)));
  }

  TALUS_INLINE friend Pack zero_unless(Mask mask, Pack value) {
    if constexpr (Batch::size == 16) {
      return select(mask, value, Pack(T{}));
    } else {
      const xsimd::batch<float, Arch> ones = xsimd::bitwise_cast(mask.batch);
      return value.batch & xsimd::bitwise_cast<T>(ones);
    }
  }

  TALUS_INLINE friend Pack min(Pack a, Pack b) { return ordered_min(a.batch, b.batch); }
  TALUS_INLINE friend Pack max(Pack a, Pack b) { return ordered_max(a.batch, b.batch); }
  TALUS_INLINE friend Pack abs(Pack a) { return xsimd::abs(a.batch); }
  TALUS_INLINE friend Pack sqrt(Pack a) { return square_root(a.batch); }
};

template <class T, class Arch>
TALUS_INLINE Pack<std::int32_t, Arch> to_int(Pack<T, Arch> value) {
  if constexpr (std::is_integral_v<T>) {
    return xsimd::bitwise_cast<std::int32_t>(value.batch);
  } else {
    return xsimd::batch_cast<std::int32_t>(value.batch);
  }
}

template <class Arch>
TALUS_INLINE Pack<std::uint32_t, Arch> to_bits(Pack<std::int32_t, Arch> value) {
  return xsimd::bitwise_cast<std::uint32_t>(value.batch);
}

template <class Arch>
TALUS_INLINE Pack<float, Arch> to_float(Pack<std::int32_t, Arch> value) {
  return xsimd::batch_cast<float>(value.batch);
}

template <class Arch>
TALUS_INLINE Pack<float, Arch> to_float(Pack<float, Arch> value) {
  return value;
}

template <class Arch>
TALUS_INLINE Pack<std::int32_t, Arch> float_bits(Pack<float, Arch> value) {
  return xsimd::bitwise_cast<std::int32_t>(value.batch);
}

template <class Arch>
TALUS_INLINE Pack<float, Arch> float_from_bits(Pack<std::int32_t, Arch> bits) {
  return xsimd::bitwise_cast<float>(bits.batch);
}

template <class Arch>
TALUS_INLINE Pack<std::int32_t, Arch> floor_to_int(Pack<float, Arch> value) {
  if constexpr (std::is_same_v<Arch, xsimd::sse2>) {
    const auto whole = to_int(value);
    return select(value < to_float(whole), whole - 1, whole);
  } else {
    return to_int(Pack<float, Arch>(xsimd::floor(value.batch)));
  }
}

/// A power of two converts to a float exactly, and its exponent is the bit's index.
template <class Arch>
TALUS_INLINE Pack<std::int32_t, Arch> lowest_bit(Pack<std::uint32_t, Arch> bits) {
  return ((float_bits(to_float(to_int(bits & (0U - bits)))) >> 23) & 0xFF) - 127;
}

template <class T, class Arch>
TALUS_INLINE Pack<T, Arch> gather(const T* table, Pack<std::int32_t, Arch> index) {
  return xsimd::batch<T, Arch>::gather(table, index.batch);
}

/// Two registers of doubles: as many lanes as a `Pack` has.
template <class Arch>
struct DoublePack {
  using Batch = xsimd::batch<double, Arch>;
  using Mask = PackMask<Arch>;
  static constexpr std::size_t kHalf = Batch::size;
  Batch low;
  Batch high;

  DoublePack() = default;
  TALUS_INLINE DoublePack(double value) : low(value), high(value) {}
  TALUS_INLINE DoublePack(const Batch& first, const Batch& second) : low(first), high(second) {}

  template <class T>
  TALUS_INLINE explicit DoublePack(Pack<T, Arch> value) {
    const auto whole = __builtin_bit_cast(NativeVector<T, 2 * kHalf>, value.batch.data);
    const auto wide = __builtin_convertvector(whole, NativeVector<double, 2 * kHalf>);
    [&]<std::size_t... kLane>(std::index_sequence<kLane...>) TALUS_INLINE_LAMBDA {
      low.data = __builtin_shufflevector(wide, wide, kLane...);
      high.data = __builtin_shufflevector(wide, wide, (kHalf + kLane)...);
    }(std::make_index_sequence<kHalf>());
  }

  template <class T>
  TALUS_INLINE Pack<T, Arch> narrow() const {
    using Half = NativeVector<double, kHalf>;
    using Result = xsimd::batch<T, Arch>;
    const auto first = __builtin_convertvector(Half(low.data), NativeVector<T, kHalf>);
    const auto second = __builtin_convertvector(Half(high.data), NativeVector<T, kHalf>);
    return [&]<std::size_t... kLane>(std::index_sequence<kLane...>) TALUS_INLINE_LAMBDA {
      return Result(__builtin_bit_cast(typename Result::register_type,
                                       __builtin_shufflevector(first, second, kLane...)));
    }(std::make_index_sequence<2 * kHalf>());
  }

  TALUS_INLINE friend DoublePack operator+(const DoublePack& a, const DoublePack& b) {
    return {a.low + b.low, a.high + b.high};
  }
  TALUS_INLINE friend DoublePack operator-(const DoublePack& a, const DoublePack& b) {
    return {a.low - b.low, a.high - b.high};
  }
  TALUS_INLINE friend DoublePack operator*(const DoublePack& a, const DoublePack& b) {
    return {a.low * b.low, a.high * b.high};
  }
  TALUS_INLINE friend DoublePack operator-(const DoublePack& a) {
    return {negated(a.low), negated(a.high)};
  }

  TALUS_INLINE friend DoublePack min(const DoublePack& a, const DoublePack& b) {
    return {ordered_min(a.low, b.low), ordered_min(a.high, b.high)};
  }
  TALUS_INLINE friend DoublePack max(const DoublePack& a, const DoublePack& b) {
    return {ordered_max(a.low, b.low), ordered_max(a.high, b.high)};
  }

  TALUS_INLINE friend DoublePack select(Mask mask, const DoublePack& yes, const DoublePack& no) {
    const DoublePack chosen(select(mask, Pack<float, Arch>(1.0F), Pack<float, Arch>(0.0F)));
    return {xsimd::select(chosen.low == Batch(0.0), no.low, yes.low),
            xsimd::select(chosen.high == Batch(0.0), no.high, yes.high)};
  }

  TALUS_INLINE friend Pack<float, Arch> to_float(const DoublePack& a) { return a.narrow<float>(); }

  TALUS_INLINE friend Pack<std::int32_t, Arch> floor_to_int(const DoublePack& a) {
    return DoublePack(xsimd::floor(a.low), xsimd::floor(a.high)).template narrow<std::int32_t>();
  }
};

template <class T, class Arch>
TALUS_INLINE DoublePack<Arch> to_double(Pack<T, Arch> value) {
  return DoublePack<Arch>(value);
}

}  // namespace talus::internal
