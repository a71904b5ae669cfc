// The tables of the kernels that run on occupancy. Each kernel does the items of one range.
#pragma once

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

struct RayKernels {
  void (*cast)(const TerrainView& terrain, const PathBatch& rays, const HitBatch& hits,
               Range range);
};

struct CastKernels {
  void (*cast)(const TerrainView& terrain, const ShapeBatch& shapes, const PathBatch& paths,
               const HitBatch& hits, Range range);
};

/// Moves by `moves.motion`; or, if there is a `velocity`, steps.
struct MoveJob {
  MoveBatch moves;
  StepOptions options;
  MoveLimits limits;
  /// For all, unless `moves` has a column.
  StepLimits<PlainLanes> steps;
  Columns3<float> velocity;
  Columns3<const float> gravity;
  Columns3<const float> carry;
};

struct MoveKernels {
  void (*move)(const TerrainView& terrain, const MoveJob& job, Range range);
};

}  // namespace talus::internal
