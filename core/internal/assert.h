// Checks of the library's own preconditions. They are on where `TALUS_ASSERTIONS` is defined: in
// debug and sanitizer builds. `NDEBUG` cannot be the switch, since it must match the host's Jolt.
#pragma once

namespace talus::internal {

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace talus::internal

#ifdef TALUS_ASSERTIONS
#define TALUS_ASSERT(condition) \
  ((condition) ? void() : ::talus::internal::fail_assertion(#condition, __FILE__, __LINE__))
#else
#define TALUS_ASSERT(condition) static_cast<void>(sizeof(condition))
#endif
