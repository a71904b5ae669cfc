// Each batch, checked once and then run range by range: in one range by `simd`, in many by
// `parallel`.
#pragma once

#include <cstddef>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"
#include "talus/simd/voxel/queries.h"

namespace talus::internal {

/// Calls `work` on ranges that cover `count` items. Fewer than `grain` are not worth a thread.
using RunRanges = void (*)(std::size_t count, std::size_t grain, FunctionRef<void(Range)> work);

void run_rays(RunRanges run, const VoxelTerrainCollider& terrain, const PathBatch& rays,
              const HitBatch& hits, Isa isa);

}  // namespace talus::internal
