#pragma once

#include <vector>

#include "talus/core/voxel/pieces.h"

namespace talus::internal {

/// The first half of `lift`, which leaves the voxels as they are. It appends the edits that take
/// the piece out to `removal`.
LiftedPiece copy_piece(VoxelTerrainCollider& terrain, const Piece& piece,
                       std::vector<VoxelEdit>& removal);

}  // namespace talus::internal
