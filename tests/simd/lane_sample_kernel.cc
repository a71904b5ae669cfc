#include "talus/simd/internal/lanes.h"
#include "talus/tests/simd/lane_sample.h"

namespace talus::internal {
namespace {

using L = Lanes;

void fill(test::LaneSample& sample) {
  for (int i = 0; i < test::LaneSample::kCount; i += L::kWidth) {
    const int count = min(L::kWidth, test::LaneSample::kCount - i);
    const L::Float a = L::load(sample.a + i, count);
    const L::Float b = L::load(sample.b + i, count);
    const L::Double wide = L::load(sample.wide + i, count);
    const L::Int whole = L::load(sample.whole + i, count);
    const L::Bits bits = L::load(sample.bits + i, count);

    L::store(sample.smaller + i, min(a, b), count);
    L::store(sample.larger + i, max(a, b), count);
    L::store(sample.opposite + i, -a, count);
    L::store(sample.wide_opposite + i, to_float(-to_double(a)), count);
    L::store(sample.root + i, sqrt(abs(a)) / 3.0F, count);
    L::store(sample.narrowed + i, to_float(min(max(wide, L::Double(-5e5)), L::Double(5e5))), count);
    L::store(sample.widened + i, select(a < b, wide * to_double(a), to_double(whole)), count);
    L::store(sample.floors + i, floor_to_int(a), count);
    L::store(sample.wide_floors + i, floor_to_int(wide), count);
    L::store(sample.lowest + i, zero_unless(whole != 7, lowest_bit(bits)), count);
    L::store(sample.gathered + i, gather(sample.whole, whole & 31) * (L::index() + i), count);
    L::store(sample.signs + i, select(whole <= 0 || a >= b, whole >> 3, -whole), count);
    L::store(sample.shifted + i, (bits >> (whole & 31)) ^ (bits << (whole & 15)), count);
    L::store(sample.clamped + i, min(to_bits(whole), L::Bits(100)), count);
    L::store(sample.next_bytes + i, L::load(sample.bytes + i, count) + 1, count);

    const L::Compressor negative(a < 0.0F);
    negative.store(sample.negative_only + sample.negative_count, a);
    sample.negative_count += negative.count();
  }
}

}  // namespace

template <>
test::LaneSampleKernels kernel_table<test::LaneSampleKernels, kIsa>() {
  return {.fill = &fill};
}

}  // namespace talus::internal
