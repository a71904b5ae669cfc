// The scans of talus/simd/voxel/scan.h, shared among the threads of the caller's oneTBB arena, even
// from one pose. Results do not depend on the number of threads.
#pragma once

#include "talus/simd/voxel/scan.h"

namespace talus::parallel {

void scan(VoxelTerrainRef terrain, const ScanPattern& pattern, const PoseBatch& poses,
          const ScanBatch& results, const QueryOptions& options = {},
          const BatchOptions& batch = {});

void scan(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const ScanPattern& pattern, const PoseBatch& poses, const ScanBatch& results,
          const QueryOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::parallel
