// The least and the greatest of a register's lanes. Neither depends on their order, or rounds.
#pragma once

#include "talus/simd/internal/lanes.h"

namespace talus::internal {

/// No lane is NaN.
template <class Value>
TALUS_INLINE auto least_lane(const Value& value) {
#if defined(TALUS_ISA_SCALAR)
  return value;
#else
  return xsimd::reduce_min(value.batch);
#endif
}

template <class Value>
TALUS_INLINE auto greatest_lane(const Value& value) {
#if defined(TALUS_ISA_SCALAR)
  return value;
#else
  return xsimd::reduce_max(value.batch);
#endif
}

}  // namespace talus::internal
