#include "talus/simd/voxel/scan.h"

#include "talus/simd/voxel/internal/scan_batches.h"

namespace talus::simd {

void scan(VoxelTerrainRef terrain, const ScanPattern& pattern, const PoseBatch& poses,
          const ScanBatch& results, const QueryOptions& options, const BatchOptions& batch) {
  internal::run_scans(internal::in_one_range, terrain, pattern, poses, results, options, batch.isa);
}

void scan(const VoxelWorlds& worlds, std::span<const std::uint32_t> world,
          const ScanPattern& pattern, const PoseBatch& poses, const ScanBatch& results,
          const QueryOptions& options, const BatchOptions& batch) {
  internal::run_scans(internal::in_one_range, worlds, world, pattern, poses, results, options,
                      batch.isa);
}

}  // namespace talus::simd
