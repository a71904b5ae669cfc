// Leads a crowd to its goals.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/core/crowd/routes.h"
#include "talus/core/voxel/bodies.h"

namespace talus::internal {

/// The columns of a streamed world that a crowd with goals starts in, and is routed over: those
/// within 256 voxels of the box around the goals. They are in upright axes, and of any height.
CellBox columns_around(const VoxelTerrainCollider& terrain, std::span<const Point> goals);

class Wayfinder {
 public:
  /// A goal must have standing room, unless the run is `resumed`, when craters may have taken it.
  Wayfinder(VoxelTerrainCollider& terrain, const RouteOptions& options,
            std::span<const Point> goals, bool resumed);

  /// `craters` are spheres, and have been applied.
  void take_up(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> craters);

  /// Sets each body's level velocity, and returns the indices of those that have arrived.
  std::span<const std::size_t> steer(VoxelBodies& bodies, UpAxis up, float speed);

  std::size_t count_without_route(const VoxelBodies& bodies) const;

 private:
  RouteField field_;
  std::vector<Point> goals_;
  std::vector<std::size_t> arrived_;
};

}  // namespace talus::internal
