// One item at a time, but choosing without branches, as wide lanes do.
#pragma once

#include <cstdint>
#include <type_traits>

#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// For unrelated sensors, whose directions and findings a branch predictor cannot guess: they
/// measured 1.8 times as fast this way. Bodies and rays measured slower.
struct UnbranchedLanes : PlainLanes {};

/// `select`, for the choices that `UnbranchedLanes` makes by arithmetic.
template <class L, class T>
TALUS_INLINE T pick(typename L::Mask mask, T yes, T no) {
  if constexpr (!std::is_same_v<L, UnbranchedLanes>) {
    return select(mask, yes, no);
  } else if constexpr (std::is_floating_point_v<T>) {
    return float_from_bits(pick<L>(mask, float_bits(yes), float_bits(no)));
  } else {
    T chosen = -static_cast<T>(mask);
    // Hides where the bits came from, or GCC sees a choice here and branches after all.
    asm("" : "+r"(chosen));
    return no ^ ((yes ^ no) & chosen);
  }
}

}  // namespace talus::internal
