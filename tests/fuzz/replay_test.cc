// Keeps the fuzzer's harness and seeds working in the ordinary build.
#include <gtest/gtest.h>

#include "talus/tests/fuzz/readers.h"
#include "talus/tests/support/random.h"

namespace talus::test::fuzz {
namespace {

TEST(FuzzSeeds, EachIsAccepted) {
  for (const Reader& reader : kReaders) {
    int number = 0;
    for (const std::string& seed : reader.seeds()) {
      ++number;
      EXPECT_TRUE(reader.read(seed)) << reader.name << " seed " << number;
    }
  }
}

TEST(FuzzSeeds, EachIsRefusedOrReadOnceItIsCut) {
  Random random(1);
  for (const Reader& reader : kReaders) {
    int refused = 0;
    for (const std::string& seed : reader.seeds()) {
      for (int trial = 0; trial < 20; ++trial) {
        const int length = random.integer(0, static_cast<int>(seed.size()) - 1);
        EXPECT_NO_THROW(refused += reader.read(seed.substr(0, length)) ? 0 : 1) << reader.name;
      }
    }
    EXPECT_GT(refused, 20) << reader.name;
  }
}

}  // namespace
}  // namespace talus::test::fuzz
