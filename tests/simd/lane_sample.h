#pragma once

#include <cstdint>

namespace talus::test {

/// Inputs for every operation that lanes offer, and a column for each one's result.
struct LaneSample {
  static constexpr int kCount = 45;  // Not a multiple of any width, so there is a tail.
  static constexpr int kRoom = kCount + 16;

  float a[kRoom], b[kRoom];
  double wide[kRoom];
  std::int32_t whole[kRoom];
  std::uint32_t bits[kRoom];
  std::uint8_t bytes[kRoom];

  float smaller[kRoom], larger[kRoom], root[kRoom], narrowed[kRoom], negative_only[kRoom];
  float opposite[kRoom], wide_opposite[kRoom];
  double widened[kRoom];
  std::int32_t floors[kRoom], wide_floors[kRoom], lowest[kRoom], gathered[kRoom], signs[kRoom];
  std::uint32_t shifted[kRoom], clamped[kRoom];
  std::uint8_t next_bytes[kRoom];
  int negative_count;
};

struct LaneSampleKernels {
  void (*fill)(LaneSample& sample);
};

}  // namespace talus::test
