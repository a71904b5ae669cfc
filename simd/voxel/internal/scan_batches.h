// Scans, run range by range as the batches of query_batches.h are.
#pragma once

#include "talus/core/internal/ranges.h"
#include "talus/simd/voxel/scan.h"

namespace talus::internal {

void run_scans(RunRanges run, VoxelTerrainRef terrain, const ScanPattern& pattern,
               const PoseBatch& poses, const ScanBatch& results, const QueryOptions& options,
               Isa isa);

void run_scans(RunRanges run, const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
               const ScanPattern& pattern, const PoseBatch& poses, const ScanBatch& results,
               const QueryOptions& options, Isa isa);

}  // namespace talus::internal
