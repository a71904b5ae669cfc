#pragma once

#include <array>
#include <vector>

#include "talus/bench/peers/dense_grid.h"

namespace talus::bench {

/// A rectangle, counter-clockwise seen from outside.
using Quad = std::array<Vec3, 4>;
using Mesh = std::vector<Quad>;

/// The surface of some whole chunks of a grid. Within a chunk, faces are merged greedily into
/// rectangles, across materials too, which leaves a peer the least to do.
Mesh greedy_mesh(const DenseGrid& grid, const CellBox& chunks);

}  // namespace talus::bench
