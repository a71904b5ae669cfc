// All of Talus but the adapters and talus/readers/import.h.
//
// Unless its comment says otherwise, any number of threads may read an object at once, and one that
// changes it needs it to itself. An index must be below `size()`. An object that has been moved
// from, or whose change has thrown `std::bad_alloc`, may only be assigned to or destroyed.
#pragma once

#include "talus/core/crowd/roster.h"
#include "talus/core/error.h"
#include "talus/core/voxel/active_region_tracker.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/pieces.h"
#include "talus/io/tile/picture.h"
#include "talus/io/tile/png_mask.h"
#include "talus/io/tile/talus_file.h"
#include "talus/io/tile/tiled.h"
#include "talus/io/voxel/edits.h"
#include "talus/io/voxel/picture.h"
#include "talus/io/voxel/talus_file.h"
#include "talus/io/voxel/vox.h"
#include "talus/parallel/crowd/neighbours.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/parallel/tile/queries.h"
#include "talus/parallel/voxel/bvh.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/parallel/voxel/convex.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/faces.h"
#include "talus/parallel/voxel/nearest.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/parallel/voxel/scan.h"
#include "talus/parallel/voxel/voxelize.h"
#include "talus/parallel/voxel/world_set.h"
#include "talus/scenes/tile/worlds.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/simd/tile/queries.h"
#include "talus/simd/voxel/queries.h"
#include "talus/simd/voxel/world_set.h"
