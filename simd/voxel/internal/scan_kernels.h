#pragma once

#include <cstddef>

#include "talus/core/voxel/internal/scan/beams.h"
#include "talus/core/voxel/internal/scan/chunk_boxes.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"
#include "talus/core/voxel/scan.h"

namespace talus::internal {

/// One pose of a scan.
struct ScanJob {
  const TerrainView& terrain;
  const Targets& targets;
  const Beams& beams;
  const Sensor& sensor;
  const ScanBatch& results;
  /// The place of its first beam in `results`.
  std::size_t first;
};

struct ScanKernels {
  /// Casts a sheet that has bundles, from a sensor within `kNearRayStart` that touches no target.
  /// Returns false, with nothing written, if a beam reaches a gap.
  bool (*cast)(const ScanJob& job, const Sheet& sheet, ChunkBoxCache& cache);
};

}  // namespace talus::internal
