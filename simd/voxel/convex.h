// Batches of the queries in talus/core/voxel/convex.h, on the calling thread. They follow the rules
// of talus/simd/voxel/queries.h.
#pragma once

#include "talus/core/voxel/convex.h"
#include "talus/simd/isa.h"

namespace talus::simd {

void find_convex_overlaps(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, std::span<OverlapStatus> overlaps,
                          const QueryOptions& options = {}, const BatchOptions& batch = {});

void cast_convexes(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                   const Columns3<const float>& motion, const HitBatch& hits,
                   const QueryOptions& options = {}, const BatchOptions& batch = {});

void find_convex_contacts(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, const ContactBatch& contacts,
                          const ContactOptions& options = {}, const BatchOptions& batch = {});

/// An item is `kOverlapping` if it has any.
void find_materials(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                    std::span<OverlapStatus> status, std::span<MaterialSet> materials,
                    const BatchOptions& batch = {});

/// One robot in many configurations, each with an item of `overlaps`. `links` is divided equally
/// among them: all the links of the first, then those of the next.
void find_robot_overlaps(VoxelTerrainRef terrain, std::span<const RobotPart> parts,
                         const PoseBatch& links, const RobotOverlapBatch& overlaps,
                         const QueryOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::simd
