// All of Talus but the engine adapters.
#pragma once

#include "talus/core/error.h"
#include "talus/core/voxel/active_region_tracker.h"
#include "talus/core/voxel/collider.h"
#include "talus/io/voxel/picture.h"
#include "talus/io/voxel/vox.h"
#include "talus/parallel/tile/queries.h"
#include "talus/parallel/voxel/faces.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/scenes/voxel/crowd.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/simd/tile/queries.h"
#include "talus/simd/voxel/queries.h"
