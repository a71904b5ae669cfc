#pragma once

#include <cstddef>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"

namespace talus::internal {

/// Calls `work` on ranges that together cover `count` items once, in the caller's oneTBB arena.
/// Every range starts at a multiple of `grain`. Up to `grain` items run inline, on this thread.
/// An exception from `work` reaches the caller.
void for_each_range(std::size_t count, std::size_t grain, FunctionRef<void(Range)> work);

}  // namespace talus::internal
