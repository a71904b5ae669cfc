#include "talus/parallel/internal/for_each_range.h"

#include <algorithm>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace talus::internal {

void for_each_range(std::size_t count, std::size_t grain, FunctionRef<void(Range)> work) {
  if (count <= grain || tbb::this_task_arena::max_concurrency() == 1) {
    work({0, count});
    return;
  }
  using Grains = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Grains(0, (count + grain - 1) / grain), [&](const Grains& grains) {
    work({grains.begin() * grain, std::min(grains.end() * grain, count)});
  });
}

}  // namespace talus::internal
