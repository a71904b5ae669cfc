// Batches of the queries in talus/core/voxel/contacts.h, in SIMD lanes, on the calling thread.
//
// An item with a NaN, an infinity or a value out of range is marked invalid, and the rest are
// answered. Columns of different lengths, or an option out of range, throw `Error`.
//
// A column that is written must overlap no other. Threads may run batches side by side wherever
// they may make the one-item calls.
#pragma once

#include <span>

#include "talus/core/voxel/contacts.h"
#include "talus/simd/isa.h"

namespace talus::simd {

void find_overlaps(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, std::span<OverlapStatus> overlaps,
                   const BatchOptions& batch = {});

void find_contacts(VoxelTerrainRef terrain, const ShapeBatch& shapes,
                   const Columns3<const double>& at, const ContactBatch& contacts,
                   const ContactOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus::simd
