#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/tests/simd/lane_sample.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/random.h"

namespace talus::test {
namespace {

LaneSample run_sample(Isa isa, int seed) {
  Random random(seed);
  LaneSample sample{};
  for (int i = 0; i < LaneSample::kCount; ++i) {
    sample.a[i] = static_cast<float>(i % 3 == 0 ? random.integer(-9, 9) : random.real(-9, 9));
    sample.b[i] = static_cast<float>(random.real(-9, 9));
    sample.wide[i] = random.real(-1e6, 1e6);
    sample.whole[i] = random.integer(-200, 200);
    sample.bits[i] = static_cast<std::uint32_t>(random.integer(0, 999) | 1)
                     << random.integer(0, 31);
    sample.bytes[i] = static_cast<std::uint8_t>(random.integer(0, 254));
  }
  sample.a[0] = sample.b[1] = -0.0F;
  sample.b[0] = sample.a[1] = 0.0F;
  sample.b[2] = NAN;
  internal::kernels<LaneSampleKernels>(isa).fill(sample);
  return sample;
}

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

TALUS_TEST_ON_EVERY_ISA(Lanes);

TEST_P(Lanes, GiveTheBitsThatPlainArithmeticDoes) {
  for (int seed = 0; seed < 20; ++seed) {
    const LaneSample s = run_sample(GetParam(), seed);
    for (int i = 0; i < LaneSample::kCount; ++i) {
      const std::int32_t whole = s.whole[i];
      EXPECT_EQ(bits_of(s.smaller[i]), bits_of(std::min(s.a[i], s.b[i])));
      EXPECT_EQ(bits_of(s.larger[i]), bits_of(std::max(s.a[i], s.b[i])));
      EXPECT_EQ(bits_of(s.opposite[i]), bits_of(-s.a[i]));
      EXPECT_EQ(bits_of(s.wide_opposite[i]), bits_of(-s.a[i]));
      EXPECT_EQ(s.root[i], std::sqrt(std::abs(s.a[i])) / 3);
      EXPECT_EQ(s.narrowed[i], static_cast<float>(std::clamp(s.wide[i], -5e5, 5e5)));
      EXPECT_EQ(s.widened[i], s.a[i] < s.b[i] ? s.wide[i] * s.a[i] : whole);
      EXPECT_EQ(s.floors[i], std::floor(s.a[i]));
      EXPECT_EQ(s.wide_floors[i], std::floor(s.wide[i]));
      EXPECT_EQ(s.lowest[i], whole == 7 ? 0 : std::countr_zero(s.bits[i]));
      EXPECT_EQ(s.gathered[i], s.whole[whole & 31] * i);
      EXPECT_EQ(s.signs[i], whole <= 0 || s.a[i] >= s.b[i] ? whole >> 3 : -whole);
      EXPECT_EQ(s.shifted[i], (s.bits[i] >> (whole & 31)) ^ (s.bits[i] << (whole & 15)));
      EXPECT_EQ(s.clamped[i], std::min(static_cast<std::uint32_t>(whole), 100U));
      EXPECT_EQ(s.next_bytes[i], s.bytes[i] + 1);
    }
  }
}

TEST_P(Lanes, CompressKeepsTheChosenInOrder) {
  for (int seed = 0; seed < 200; ++seed) {
    const LaneSample s = run_sample(GetParam(), seed);
    std::vector<float> expected;
    std::copy_if(s.a, s.a + LaneSample::kCount, std::back_inserter(expected),
                 [](float value) { return value < 0; });
    EXPECT_EQ(std::vector(s.negative_only, s.negative_only + s.negative_count), expected);
  }
}

TEST_P(Lanes, WriteNothingPastTheTail) {
  const LaneSample s = run_sample(GetParam(), 1);
  EXPECT_EQ(s.next_bytes[LaneSample::kCount], 0);
  EXPECT_EQ(s.lowest[LaneSample::kCount], 0);
}

TEST_P(Lanes, AreFoundByName) { EXPECT_EQ(parse_isa(isa_name(GetParam())), GetParam()); }

TEST(Isa, AnUnknownOrMissingOneIsRefused) {
  EXPECT_THROW(parse_isa("mmx"), Error);
  EXPECT_THROW(parse_isa(best_isa() == Isa::kNeon ? "sse2" : "neon"), Error);
}

}  // namespace
}  // namespace talus::test
