// Moving packs to and from memory: the counterpart of `PlainLanes`, which documents each name.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "talus/simd/internal/pack.h"

namespace talus::internal {

template <class Arch>
struct WideLanes {
  static constexpr int kWidth = xsimd::batch<float, Arch>::size;

  using Mask = PackMask<Arch>;
  using Int = Pack<std::int32_t, Arch>;
  using Bits = Pack<std::uint32_t, Arch>;
  using Float = Pack<float, Arch>;
  using Double = DoublePack<Arch>;

  TALUS_INLINE static Int index() {
    static constexpr std::int32_t kIndices[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    return load(kIndices);
  }

  template <class T>
  TALUS_INLINE static auto load(const T* source) {
    if constexpr (sizeof(T) == 1) {
      return load_bytes(source);
    } else if constexpr (sizeof(T) == 8) {
      return Double(Double::Batch::load_unaligned(source),
                    Double::Batch::load_unaligned(source + Double::kHalf));
    } else {
      return Pack<T, Arch>(xsimd::batch<T, Arch>::load_unaligned(source));
    }
  }

  template <class T>
  TALUS_INLINE static auto load(const T* source, int count) {
    if (count == kWidth) [[likely]] {
      return load(source);
    }
    T padded[kWidth] = {};
    std::memcpy(padded, source, sizeof(T) * static_cast<std::size_t>(count));
    return load(padded);
  }

  template <class T, class Value>
  TALUS_INLINE static void store(T* target, const Value& value) {
    if constexpr (sizeof(T) == 1) {
      store_bytes(target, to_int(value));
    } else if constexpr (sizeof(T) == 8) {
      value.low.store_unaligned(target);
      value.high.store_unaligned(target + Double::kHalf);
    } else {
      static_assert(std::is_same_v<Value, Pack<T, Arch>>);
      value.batch.store_unaligned(target);
    }
  }

  template <class T, class Value>
  TALUS_INLINE static void store(T* target, const Value& value, int count) {
    if (count == kWidth) [[likely]] {
      store(target, value);
      return;
    }
    T padded[kWidth];
    store(padded, value);
    std::memcpy(target, padded, sizeof(T) * static_cast<std::size_t>(count));
  }

  class Compressor {
   public:
    TALUS_INLINE explicit Compressor(Mask chosen) : chosen_(chosen), bits_(lane_bits(chosen)) {}

    TALUS_INLINE int count() const {
      // SSE2 has no instruction to count bits, so each hex digit here counts its own index's.
      return kWidth == 4 ? static_cast<int>((0x4332322132212110U >> (4 * bits_)) & 7)
                         : __builtin_popcount(bits_);
    }

    template <class T>
    TALUS_INLINE void store(T* target, Pack<T, Arch> value) const {
      if constexpr (kWidth == 16) {
        xsimd::compress(value.batch, xsimd::batch_bool_cast<T>(chosen_.batch))
            .store_unaligned(target);
      } else if constexpr (kWidth == 8) {
        // Before AVX-512, xsimd's compress is a scalar loop, and its swizzle four instructions.
#if XSIMD_WITH_AVX2
        const __m256 lanes = xsimd::bitwise_cast<float>(value.batch);
        const __m256i order = load(kOrders.rows[bits_]).batch;
        _mm256_storeu_ps(reinterpret_cast<float*>(target), _mm256_permutevar8x32_ps(lanes, order));
#endif
      } else {
        T lanes[kWidth];
        value.batch.store_unaligned(lanes);
        for (int lane = 0; lane < kWidth; ++lane) target[lane] = lanes[kOrders.rows[bits_][lane]];
      }
    }

   private:
    /// For each set of lanes, their indices in order.
    struct alignas(64) Orders {
      static constexpr int kLanes = kWidth < 8 ? kWidth : 8;
      std::uint32_t rows[1 << kLanes][kLanes] = {};

      constexpr Orders() {
        for (int bits = 0; bits < 1 << kLanes; ++bits) {
          for (int lane = 0, count = 0; lane < kLanes; ++lane) {
            if ((bits >> lane & 1) != 0) rows[bits][count++] = lane;
          }
        }
      }
    };
    static constexpr Orders kOrders{};

    Mask chosen_;
    std::uint32_t bits_;
  };

 private:
  // GCC takes a fourfold change of size a lane at a time, so it is made in two steps where there is
  // no one instruction for it.

  TALUS_INLINE static Int load_bytes(const void* source) {
#if XSIMD_WITH_AVX512F
    if constexpr (kWidth == 16)
      return typename Int::Batch(
          _mm512_cvtepu8_epi32(_mm_loadu_si128(static_cast<const __m128i*>(source))));
#elif XSIMD_WITH_AVX2
    if constexpr (kWidth == 8)
      return typename Int::Batch(_mm256_cvtepu8_epi32(_mm_loadu_si64(source)));
#endif
    NativeVector<std::uint8_t, kWidth> bytes;
    std::memcpy(&bytes, source, sizeof bytes);
    const auto halves = __builtin_convertvector(bytes, NativeVector<std::uint16_t, kWidth>);
    return Int::of(__builtin_convertvector(halves, NativeVector<std::int32_t, kWidth>));
  }

  TALUS_INLINE static void store_bytes(void* target, Int value) {
#if XSIMD_WITH_AVX512F
    if constexpr (kWidth == 16)
      return _mm_storeu_si128(static_cast<__m128i*>(target), _mm512_cvtepi32_epi8(value.batch));
#endif
    const auto halves =
        __builtin_convertvector(Int::native(value.batch), NativeVector<std::uint16_t, kWidth>);
    const auto bytes = __builtin_convertvector(halves, NativeVector<std::uint8_t, kWidth>);
    std::memcpy(target, &bytes, sizeof bytes);
  }
};

}  // namespace talus::internal
