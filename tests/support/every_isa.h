#pragma once

#include <string>

#include <gtest/gtest.h>

#include "talus/simd/isa.h"

namespace talus::test {

/// A fixture whose tests run once on each instruction set that this CPU has.
class EveryIsa : public ::testing::TestWithParam<Isa> {
 protected:
  static BatchOptions batch_options() { return {.isa = GetParam()}; }
};

}  // namespace talus::test

/// Declares `suite` as an `EveryIsa` fixture, for `TEST_P`.
#define TALUS_TEST_ON_EVERY_ISA(suite)                                                         \
  using suite = ::talus::test::EveryIsa;                                                       \
  INSTANTIATE_TEST_SUITE_P(                                                                    \
      On, suite,                                                                               \
      ::testing::ValuesIn(::talus::supported_isas().begin(), ::talus::supported_isas().end()), \
      [](const auto& instance) { return std::string(::talus::isa_name(instance.param)); })
