// The bits that every compiler, processor and instruction set must give. Other tests show that the
// answers are right. Only the correction of a wrong one may change a number here.
#include <gtest/gtest.h>

#include "talus/tests/portable/answers.h"
#include "talus/tests/support/every_isa.h"

namespace talus::test {
namespace {

constexpr int kItems = 5003;

TALUS_TEST_ON_EVERY_ISA(SameEverywhere);

TEST_P(SameEverywhere, VoxelQueries) {
  const Checksums expected = {
      {"casts", 0xD57CA1CAEF1974BA},     {"contacts", 0x9226D76AC7E87388},
      {"box moves", 0x940E331E1BF92EC5}, {"round moves", 0x7EA07DBFD3752F93},
      {"parts", 0x2EE58FAEB5A0FC7B},     {"rays", 0xCC77608A5F2ACCE4},
  };
  EXPECT_EQ(answers_of(sample_voxels(), GetParam(), kItems), expected);
}

TEST_P(SameEverywhere, TileQueries) {
  const Checksums expected = {
      {"rays", 0xAFB91E126E33C0C4},
      {"resolve", 0xBDE45F7F610DB395},
      {"sensors", 0x920160E07BA074D6},
      {"steps", 0xB000E1040AA7E682},
  };
  EXPECT_EQ(answers_of(sample_tiles(), GetParam(), kItems), expected);
}

}  // namespace
}  // namespace talus::test
