// Filling the face cache, in steps that may run on any threads.
#pragma once

#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/faces/terrain_faces.h"

namespace talus::internal {

/// Makes the regions over `boxes` the active ones, and builds those that are missing.
void activate(TerrainFaces& faces, std::span<const CellBox> boxes, RunRanges run);

/// Whether every region that a body touches is active. It is, for one that is not finite.
bool is_covered(const TerrainFaces& faces, const Aabb& body);

}  // namespace talus::internal
