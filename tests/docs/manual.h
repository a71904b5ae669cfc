// What the code in the manual runs in. extract.awk writes the tests.
#pragma once

#include <gtest/gtest.h>

namespace talus::test {

/// Works in a temporary folder, which has the files that the pages read.
class Manual : public ::testing::Test {
 protected:
  Manual();

  /// For a whole program, which must return 0.
  static void run(int (*program)());
  static void run_on_two_ranks(int (*program)());
};

}  // namespace talus::test
