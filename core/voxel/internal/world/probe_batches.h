// The batches whose items are answered one at a time, by the same code on every instruction set.
// Each checks its columns, and then runs range by range. A one-item call is a batch of one.
#pragma once

#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/convex.h"
#include "talus/core/voxel/nearest.h"

namespace talus::internal {

void run_rays_among(RunRanges run, VoxelTerrainRef terrain, const PathBatch& rays,
                    const MaterialSet& materials, const HitBatch& hits);

void run_nearest(RunRanges run, VoxelTerrainRef terrain, const Columns3<const double>& at,
                 float max_distance, const NearestBatch& nearest);

void run_convex_overlaps(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                         const PoseBatch& poses, std::span<OverlapStatus> overlaps,
                         const QueryOptions& options);

void run_convex_casts(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                      const PoseBatch& poses, const Columns3<const float>& motion,
                      const HitBatch& hits, const QueryOptions& options);

void run_convex_contacts(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                         const PoseBatch& poses, const ContactBatch& contacts,
                         const ContactOptions& options);

void run_materials(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                   const PoseBatch& poses, std::span<OverlapStatus> status,
                   std::span<MaterialSet> materials);

void run_robots(RunRanges run, VoxelTerrainRef terrain, std::span<const RobotPart> parts,
                const PoseBatch& links, const RobotOverlapBatch& overlaps,
                const QueryOptions& options);

}  // namespace talus::internal
