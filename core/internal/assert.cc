#include "talus/core/internal/assert.h"

#include <cstdio>
#include <cstdlib>

namespace talus::internal {

void fail_assertion(const char* condition, const char* file, int line) {
  static_cast<void>(std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition));
  std::abort();
}

}  // namespace talus::internal
