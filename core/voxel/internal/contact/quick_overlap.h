#pragma once

#include <optional>

#include "talus/core/voxel/internal/contact/manifold.h"

namespace talus::internal {

/// Whether a shape overlaps solid, from the voxels alone. Nothing if it is so near to only touching
/// that its faces must decide. `cells` holds all that it touches.
std::optional<bool> plainly_overlaps(const Occupancy& voxels, const PlacedShape& shape,
                                     const CellBox& cells);

}  // namespace talus::internal
