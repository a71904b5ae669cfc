#pragma once

#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/tile/map.h"
#include "talus/io/image.h"

namespace talus {

struct TilePictureOptions {
  /// The picture is no larger than this, in pixels from 1 to `kMaxImageEdge`. A map is enlarged by
  /// a whole number, up to 8, or shrunk to fit.
  int max_width = 3200;
  int max_height = 1800;
  /// The centres of bodies, drawn as dots. The columns are equally long.
  Columns2<const float> bodies = {};
  /// Each is drawn as a line through its points, in a colour of its own.
  std::span<const std::vector<Vec2>> trails = {};
};

/// A picture of the whole map: a colour for each solidity, a tick along the normal of each sloped
/// tile, and the switch lines. docs/tiles.md has the key. Throws `Error` if an option is out of
/// range.
Image render(const TileMap& map, const TilePictureOptions& options = {});

}  // namespace talus
