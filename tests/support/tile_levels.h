// Small tile levels for tests, and a way to look at them pixel by pixel.
#pragma once

#include <optional>
#include <ostream>

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/map.h"
#include "talus/tests/support/random.h"

namespace talus {
void PrintTo(const PhysicsState& body, std::ostream* out);
}

namespace talus::test {

/// Every column `height` pixels high.
Tile slab(int height, const TileOptions& options = {});

/// Heights 1 to 16, rising to the right.
Tile ramp(const TileOptions& options = {});

/// Plain blocks whose top is at y = 32, from x = -1,600 to 1,600.
TileMap flat_ground();

/// Solid all around a disc of air at the origin.
TileMap round_room(int radius);

/// A block, a slab, a slope or noise, of any solidity, and at times with a wrong angle.
Tile random_tile(Random& random);

/// The cells that `random_level` scatters tiles over.
inline constexpr CellBox2 kRandomLevelCells = {{-12, -9}, {12, 9}};

/// Blocks, slopes and noise of every solidity, some with wrong angles and some on one layer only,
/// and a few switch lines.
TileMap random_level(Random& random);

/// A point in or near `kRandomLevelCells`. Coordinates are often whole, where rules have their
/// ties.
Vec2 random_point(Random& random);

/// Any state that is valid, at a random point.
PhysicsState random_body(Random& random);

/// The tile that sets a pixel, if `filter` sees it.
std::optional<Tile> tile_over(const TileMap& map, const Cell2& pixel, Sees filter, int layer = 0);

}  // namespace talus::test
