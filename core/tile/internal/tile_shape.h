// What a tile's pixels say about its surface.
#pragma once

#include "talus/core/tile/tile.h"

namespace talus::internal {

/// The direction of the summed normals of the edges inside a tile, or 0 if there are none.
ByteAngle derive_angle(const TileRows& rows);

/// Whether `angle` was derived from `rows`, which hold too little of a surface to be trusted: none,
/// a sliver, a corner, or both sides of something thin.
bool may_mislead(const TileRows& rows, ByteAngle angle);

bool is_block(const TileRows& rows);

}  // namespace talus::internal
