// The batches of talus/simd/voxel/contacts.h, shared among the threads of the caller's oneTBB
// arena. Results do not depend on the number of threads. A small batch stays on the calling thread.
#pragma once

#include "talus/simd/voxel/contacts.h"

namespace talus::parallel {

void find_overlaps(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch = {});
void find_contacts(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::parallel
