// The C++ side of calls.py, on columns that are already in place.

#include <cstddef>
#include <vector>

#include <oneapi/tbb/task_arena.h>

#include "talus/core/voxel/collider.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/scenes/voxel/worlds.h"

namespace {

std::vector<talus::Hits> answers;

template <class T>
talus::Columns3<const T> columns(const T* values, std::size_t count) {
  return {{values, count}, {values + count, count}, {values + 2 * count, count}};
}

}  // namespace

/// Casts rays over the hills. Each array is all the x values, then the y, then the z.
/// With `keep`, earlier answers stay, and this one takes fresh memory.
extern "C" void cast_rays(const double* from, const float* motion, std::size_t count, int threads,
                          bool keep) {
  static const talus::VoxelTerrainCollider terrain(talus::make_hills());
  static tbb::task_arena arena;
  if (!arena.is_active() || arena.max_concurrency() != threads) {
    arena.terminate();
    arena.initialize(threads);
  }
  if (keep || answers.empty()) answers.emplace_back(count);
  if (!keep) answers.erase(answers.begin() + 1, answers.end());
  talus::Hits& hits = answers.back();
  arena.execute([&] {
    talus::parallel::cast_rays(terrain, {columns(from, count), columns(motion, count)}, hits);
  });
}

/// Each ray's `t` from the last call.
extern "C" const float* last_fractions() { return answers.back().t.data(); }
