// Randomness without state, for pictures and built-in scenes: the same keys give the same bits.
#pragma once

#include <concepts>
#include <cstdint>

namespace talus::internal {

/// Each bit of the result depends on every bit of `bits`. The constants are SplitMix64's.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

constexpr std::uint64_t hash_of(std::integral auto... keys) {
  std::uint64_t hash = 0;
  ((hash = scramble(hash ^ static_cast<std::uint64_t>(keys))), ...);
  return hash;
}

/// The top 24 bits of a hash, as a number from 0 up to 1.
constexpr float unit_fraction(std::uint64_t hash) {
  return static_cast<float>(hash >> 40) * 0x1p-24F;
}

}  // namespace talus::internal
