#pragma once

#include <memory>
#include <span>

#include "talus/core/voxel/octree.h"

namespace talus {

namespace internal {
struct ColliderState;
}

struct ColliderOptions {
  /// The edge of the world in world units. Zero gives voxels of edge 1.
  double world_size = 0;
};

/// Voxel terrain, ready for queries. An edit is seen by the very next one.
///
/// Any number of threads may make `const` calls at once. Other calls need the terrain to
/// themselves.
class VoxelTerrainCollider {
 public:
  /// Throws `Error` if an option is out of range.
  explicit VoxelTerrainCollider(VoxelOctree octree, const ColliderOptions& options = {});
  VoxelTerrainCollider(VoxelTerrainCollider&& other) noexcept;
  VoxelTerrainCollider& operator=(VoxelTerrainCollider&& other) noexcept;
  ~VoxelTerrainCollider();

  /// The edits of `VoxelOctree`, except that spheres are in world units.
  CellBox set(const Cell& cell, Material material);
  CellBox fill_box(const CellBox& box, Material material);
  CellBox fill_sphere(const Point& centre, double radius, Material material);
  CellBox apply(std::span<const VoxelEdit> edits);

  const VoxelOctree& octree() const;
  double world_size() const;
  double voxel_size() const;

  /// The bytes held, caches included.
  std::size_t memory_bytes() const;

  /// For the library's own use.
  const internal::ColliderState& state() const { return *state_; }

 private:
  std::unique_ptr<internal::ColliderState> state_;
};

}  // namespace talus
