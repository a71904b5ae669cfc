#pragma once

#include <cstdint>

#include "talus/core/internal/exact_arithmetic.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace talus::internal {

/// Holds this thread's floating-point unit in IEEE's default mode for a scope. Game engines often
/// flush denormals to zero, which would change results. Every call that computes one starts with
/// this, and does its arithmetic in a function that is not inlined, so that none is moved across.
class DefaultFloatMode {
 public:
  [[gnu::always_inline]] DefaultFloatMode() : host_(read()) {
    if (differs()) write(kDefault);
  }
  [[gnu::always_inline]] ~DefaultFloatMode() {
    if (differs()) write(host_);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kDefault = 0x1F80;
  static constexpr std::uint64_t kStatusBits = 0x3F;
  [[gnu::always_inline]] static std::uint64_t read() { return _mm_getcsr(); }
  [[gnu::always_inline]] static void write(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
  }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kDefault = 0;
  static constexpr std::uint64_t kStatusBits = 0;
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
#error "Talus runs on x86-64 and AArch64"
#endif

  [[gnu::always_inline]] bool differs() const { return (host_ & ~kStatusBits) != kDefault; }

  std::uint64_t host_;
};

}  // namespace talus::internal
