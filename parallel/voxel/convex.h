// The batches of talus/simd/voxel/convex.h, shared among the threads of the caller's oneTBB
// arena. Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/simd/voxel/convex.h"

namespace talus::parallel {

void find_convex_overlaps(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, std::span<OverlapStatus> overlaps,
                          const QueryOptions& options = {}, const BatchOptions& batch = {});

void cast_convexes(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                   const Columns3<const float>& motion, const HitBatch& hits,
                   const QueryOptions& options = {}, const BatchOptions& batch = {});

void find_convex_contacts(VoxelTerrainRef terrain, const ConvexBatch& shapes,
                          const PoseBatch& poses, const ContactBatch& contacts,
                          const ContactOptions& options = {}, const BatchOptions& batch = {});

void find_materials(VoxelTerrainRef terrain, const ConvexBatch& shapes, const PoseBatch& poses,
                    std::span<OverlapStatus> status, std::span<MaterialSet> materials,
                    const BatchOptions& batch = {});

void find_robot_overlaps(VoxelTerrainRef terrain, std::span<const RobotPart> parts,
                         const PoseBatch& links, const RobotOverlapBatch& overlaps,
                         const QueryOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::parallel
