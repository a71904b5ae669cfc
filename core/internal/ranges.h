// How a batch is divided: all that its serial and threaded forms differ in.
#pragma once

#include <cstddef>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"

namespace talus::internal {

/// Calls `work` on ranges that cover `count` items once, perhaps several at a time. Fewer than
/// `grain` are not worth a thread. It is `in_one_range`, or `for_each_range` from `parallel`.
using RunRanges = void (*)(std::size_t count, std::size_t grain, FunctionRef<void(Range)> work);

inline void in_one_range(std::size_t count, std::size_t /*grain*/, FunctionRef<void(Range)> work) {
  work({0, count});
}

}  // namespace talus::internal
