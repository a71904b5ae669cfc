// Sixteen bytes at a time, in the compiler's own vectors, which need no more than every CPU has.
#pragma once

#include <cstdint>
#include <cstring>

#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

using Bytes [[gnu::vector_size(16)]] = std::uint8_t;

TALUS_INLINE Bytes load_bytes(const std::uint8_t* source) {
  Bytes bytes;
  std::memcpy(&bytes, source, sizeof bytes);
  return bytes;
}

/// A bit for each byte in which the two are equal.
TALUS_INLINE std::uint64_t equal_bytes(Bytes a, Bytes b) {
#if defined(__SSE2__)
  using Chars [[gnu::vector_size(16)]] = char;
  return static_cast<unsigned>(__builtin_ia32_pmovmskb128(Chars(a == b)));
#else
  using Words [[gnu::vector_size(16)]] = std::uint64_t;
  // The product lines the low bits of eight bytes up in one.
  const Words bits = (Words(a == b) & 0x0101010101010101U) * 0x0102040810204080U >> 56;
  return bits[0] | bits[1] << 8;
#endif
}

/// The same for 64 bytes, against those at the same places or against one value.
template <class Other>
TALUS_INLINE std::uint64_t equal_bytes(const std::uint8_t* bytes, const Other& other) {
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (int first = 0; first < 64; first += 16) {
    if constexpr (sizeof other == 1) {
      bits |= equal_bytes(load_bytes(bytes + first), Bytes{} + other) << first;
    } else {
      bits |= equal_bytes(load_bytes(bytes + first), load_bytes(&other[first])) << first;
    }
  }
  return bits;
}

/// Sets the bytes that the low 16 of `bits` choose, and clears the rest.
TALUS_INLINE Bytes spread_bits(std::uint64_t bits) {
  using Words [[gnu::vector_size(16)]] = std::uint64_t;
  constexpr std::uint64_t kEachByte = 0x0101010101010101U;
  const auto own_bit = Bytes(Words{} + 0x8040201008040201U);
  return Bytes((Bytes(Words{(bits & 0xFF) * kEachByte, (bits >> 8 & 0xFF) * kEachByte}) &
                own_bit) == own_bit);
}

TALUS_INLINE bool is_zero(Bytes bytes) { return equal_bytes(bytes, Bytes{}) == 0xFFFF; }

}  // namespace talus::internal
