#pragma once

#include <type_traits>

#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

/// One item, in doubles: for shapes too large, or paths too long, for floats.
struct PreciseLanes : PlainLanes {
  using Float = double;
};

/// An `Int`, `Float` or `Double` as an `L::Float`.
template <class L, class Value>
TALUS_INLINE typename L::Float to_real(const Value& value) {
  if constexpr (std::is_same_v<L, PreciseLanes>) {
    return to_double(value);
  } else {
    return to_float(value);
  }
}

}  // namespace talus::internal
