#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/collider.h"
#include "talus/simd/isa.h"

namespace talus {

struct VoxelCrowdOptions {
  std::size_t bodies = 100'000;
  Shape shape = Box{{0.3F, 0.9F, 0.3F}};
  std::uint64_t seed = 1;
  /// Spheres, of radius 2 to 4 voxels, blown out of the surface before each step.
  int craters = 0;
};

/// Bodies that are dropped on terrain and roam it: they walk, turn now and then, climb steps and
/// jump at walls. One that falls off is dropped on again. Speeds and heights scale with the voxels.
///
/// A body's id is its index, and its choices depend only on the seed, that id and the step. The
/// work runs on the caller's oneTBB arena, with one result for every thread count and instruction
/// set. A crowd and its terrain are for one calling thread at a time.
class VoxelCrowd {
 public:
  /// `terrain` must outlive the crowd. Throws `Error` if it has nothing solid, or an option is out
  /// of range.
  explicit VoxelCrowd(VoxelTerrainCollider& terrain, const VoxelCrowdOptions& options = {},
                      const BatchOptions& batch = {});

  /// Advances a sixtieth of a second.
  void step();

  const VoxelBodies& bodies() const { return bodies_; }

  /// The sum of a hash of each body's id, position and velocity, so it does not depend on order.
  std::uint64_t checksum() const;

  /// How many bodies overlap solid voxels.
  std::size_t count_inside_solid() const;

 private:
  /// A point above the terrain, over a column that had a solid voxel at the start.
  Point above_ground(std::uint64_t choice) const;
  void blow_craters();
  void drop(std::size_t id);
  void turn(std::size_t id);
  void steer(std::size_t begin, std::size_t end);

  VoxelTerrainCollider* terrain_;
  VoxelCrowdOptions options_;
  BatchOptions batch_;
  /// The edge of a voxel.
  float unit_;
  CellBox bounds_;
  std::vector<Cell> columns_;
  std::uint64_t steps_ = 0;
  VoxelBodies bodies_;
  /// The level velocity that each body wants.
  std::vector<float> wish_x_;
  std::vector<float> wish_z_;
};

}  // namespace talus
