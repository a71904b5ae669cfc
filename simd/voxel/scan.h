// The scans of talus/core/voxel/scan.h from many poses, in SIMD lanes, on the calling thread. They
// follow the rules of talus/simd/voxel/queries.h: each beam of an invalid pose is marked invalid.
#pragma once

#include "talus/core/voxel/scan.h"
#include "talus/core/voxel/world_set.h"
#include "talus/simd/isa.h"

namespace talus::simd {

void scan(VoxelTerrainRef terrain, const ScanPattern& pattern, const PoseBatch& poses,
          const ScanBatch& results, const QueryOptions& options = {},
          const BatchOptions& batch = {});

/// With pose `i` in world `world[i]`. An index out of range makes it invalid.
void scan(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const ScanPattern& pattern, const PoseBatch& poses, const ScanBatch& results,
          const QueryOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::simd
