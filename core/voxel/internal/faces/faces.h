// Finding the exposed faces of voxels, merged into rectangles.
#pragma once

#include <cstdint>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/internal/base/face.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

FaceInfo info_of(const Face& face, int octree_depth);

/// Returns false to stop.
using FaceVisitor = FunctionRef<bool(const Face&)>;

/// Visits the exposed faces of the voxels in `box`, and returns whether it reached the end. The
/// cost follows the detail there: the side of a uniform box, however large, is one face.
bool extract_faces(const Occupancy& voxels, const CellBox& box, FaceVisitor visit);

/// Detail is extracted from bit masks, an aligned block of this level at a time.
constexpr int kBlockLevel = 4;

/// The same, for some directions only, and a box within one block.
bool extract_block_faces(const Occupancy& voxels, const CellBox& box, std::uint32_t directions,
                         FaceVisitor visit);

}  // namespace talus::internal
