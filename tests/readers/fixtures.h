#pragma once

#include <string>

#include <gmock/gmock.h>

#include "talus/readers/import.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/files.h"

namespace talus::test {

inline ImportedTerrain imported(const std::string& name, const std::string& bytes,
                                const ImportOptions& options = {}) {
  return import_terrain(make_file(name, bytes), options);
}

/// Expects one line that names the file and the cause.
inline void expect_refusal(const std::string& name, const std::string& bytes,
                           const std::string& cause, const ImportOptions& options = {}) {
  using ::testing::HasSubstr;
  EXPECT_THAT(
      error_of([&] { imported(name, bytes, options); }),
      ::testing::AllOf(HasSubstr(name + ": "), HasSubstr(cause), ::testing::Not(HasSubstr("\n"))));
}

/// The values' bytes, one after another.
template <class... Values>
std::string bytes_of(const Values&... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

}  // namespace talus::test
