// What Talus asks of GCC or Clang beyond the standard, but for their vector types.
#pragma once

/// For every function that a kernel calls in its loops. It also keeps a function that kernels share
/// with baseline code from being emitted with a wider instruction set.
#define TALUS_INLINE [[gnu::always_inline]] inline

/// The same, for a lambda: after its parameters.
#define TALUS_INLINE_LAMBDA __attribute__((always_inline))

/// Takes an address; then, if you like, 1 for a write, and how near to keep it, from 0 to 3.
#define TALUS_PREFETCH __builtin_prefetch

namespace talus::internal {

using Int128 = __int128_t;

/// The indices of the lowest and the highest set bit, of which there must be one. Unlike those of
/// <bit>, these test nothing, and are always inlined.
TALUS_INLINE int first_set(auto bits) {
  return sizeof bits == 8 ? __builtin_ctzll(bits) : __builtin_ctz(static_cast<unsigned>(bits));
}
TALUS_INLINE int last_set(auto bits) {
  return sizeof bits == 8 ? 63 - __builtin_clzll(bits)
                          : 31 - __builtin_clz(static_cast<unsigned>(bits));
}

}  // namespace talus::internal
