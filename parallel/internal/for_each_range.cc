#include "talus/parallel/internal/for_each_range.h"

#include <algorithm>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

namespace talus::internal {

void for_each_range(std::size_t count, std::size_t grain, FunctionRef<void(Range)> work) {
  if (count <= grain || tbb::this_task_arena::max_concurrency() == 1) {
    work({0, count});
    return;
  }
  using Grains = tbb::blocked_range<std::size_t>;
  const auto work_on = [&](const Grains& grains) {
    work({grains.begin() * grain, std::min(grains.end() * grain, count)});
  };
  // By default oneTBB skips ranges, without a word, once the host's task group is cancelled.
  tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
  // While this thread waits it must not start a task of the host's, which may want the terrain.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(Grains(0, (count + grain - 1) / grain), work_on, uncancelled); });
}

}  // namespace talus::internal
