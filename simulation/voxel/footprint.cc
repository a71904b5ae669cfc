#include "talus/simulation/voxel/footprint.h"

#include <algorithm>

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/voxel/queries.h"

namespace talus::internal {
namespace {

constexpr std::size_t kMaxSquares = std::size_t{1} << 20;

/// Those of the squares, given by their corners, through which a falling plate meets terrain.
std::vector<Cell> keep_solid(const VoxelTerrainCollider& terrain, const CellBox& bounds,
                             const std::vector<Cell>& squares, int edge,
                             const BatchOptions& batch) {
  const VoxelScale& scale = scale_of(terrain);
  const double unit = scale.size;
  const auto fall = static_cast<float>((bounds.max.y - bounds.min.y + 1) * unit);
  Array3<double> from;
  Array3<float> motion;
  for (const Cell& corner : squares) {
    const Point above = {corner.x + edge / 2.0, bounds.max.y + 1.0, corner.z + edge / 2.0};
    from.push_back(scale.position_in_world(upright(scale.up, above)));
    motion.push_back(upright(scale.up, Vec3{0, -fall, 0}));
  }
  std::vector<HitStatus> status(squares.size());
  if (edge == 1) {
    parallel::cast_rays(terrain, {from, motion}, {.status = status}, batch);
  } else {
    const auto half = static_cast<float>((edge / 2.0 - 0.25) * unit);
    parallel::cast_shapes(terrain, {Box{upright(scale.up, Vec3{half, 0, half})}}, {from, motion},
                          {.status = status}, batch);
  }
  std::vector<Cell> solid;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (status[i] == HitStatus::kHit) solid.push_back(squares[i]);
  }
  return solid;
}

}  // namespace

std::vector<Cell> solid_columns(const VoxelTerrainCollider& terrain, const CellBox& bounds,
                                const BatchOptions& batch) {
  // One square covers the bounds. Each round cuts the squares left into 8 by 8.
  constexpr int kCuts = 8;
  int edge = 1;
  while (edge < std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z)) edge *= kCuts;
  std::vector<Cell> squares = {bounds.min};
  while (edge > 1) {
    edge /= kCuts;
    const std::size_t keep_one_in = 1 + squares.size() * kCuts * kCuts / kMaxSquares;
    std::vector<Cell> parts;
    for (const Cell& corner : squares) {
      if (hash_of(corner.x, corner.z, edge) % keep_one_in != 0) continue;
      for (int i = 0; i < kCuts * kCuts; ++i) {
        const Cell part = corner + Cell{i % kCuts, 0, i / kCuts} * edge;
        if (bounds.contains(part)) parts.push_back(part);
      }
    }
    squares = keep_solid(terrain, bounds, parts, edge, batch);
  }
  return squares;
}

}  // namespace talus::internal
