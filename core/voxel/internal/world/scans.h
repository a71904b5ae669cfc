// What every form of a scan shares.
#pragma once

#include <cstddef>

#include "talus/core/voxel/internal/scan/beams.h"
#include "talus/core/voxel/scan.h"

namespace talus::internal {

/// Throws `Error` unless the columns fit so many poses, and the range suits the terrain.
void check_scan(const VoxelTerrainCollider& terrain, const Beams& beams, std::size_t poses,
                const ScanBatch& results);

/// The columns that a scan has in common with rays.
TALUS_INLINE HitBatch hits_of(const ScanBatch& results) {
  return {results.status, {}, results.point, results.normal, results.cell, results.material};
}

}  // namespace talus::internal
