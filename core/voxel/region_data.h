#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/geometry/triangle.h"
#include "talus/core/voxel/bvh.h"
#include "talus/core/voxel/face.h"
#include "talus/core/voxel/region.h"

namespace talus {

class VoxelOctree;

namespace internal {
struct Access;
}

/// The state of a collider's face cache.
struct FaceCacheStats {
  std::size_t cached_regions = 0;
  std::size_t cached_bytes = 0;
  /// The triangles in the triangle BVH.
  std::size_t active_triangles = 0;
  /// The regions built into the cache since the collider was made.
  std::uint64_t regions_built = 0;
};

/// The exposed faces of one region, as structure-of-arrays. It is a copy, which edits leave as it
/// is. A region of air has no faces, and neither has a buried one.
class RegionCollisionData {
 public:
  /// Nothing if the region has more than `kMaxRegionTriangles`. Throws `Error` if it is outside the
  /// world or smaller than a voxel, or if `world_size` is not positive and finite.
  static std::optional<RegionCollisionData> extract(const VoxelOctree& octree, const RegionId& id,
                                                    double world_size, const Point& origin = {});

  const RegionId& id() const { return id_; }

  /// The region's cube, in world units.
  Aabb aabb() const;

  int face_count() const { return static_cast<int>(tags_.size()); }
  int triangle_count() const { return 2 * face_count(); }

  /// `index` is below `face_count()`.
  FaceInfo face(int index) const;

  /// In world units. `index` is below `triangle_count()`; face `f` has `2 * f` and the next.
  Triangle triangle(int index) const;
  Aabb triangle_aabb(int index) const { return triangle(index).aabb(); }

  /// The area of all the faces, in voxel faces.
  std::uint64_t area() const;

  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  /// Owns these two, for every copy.
  std::shared_ptr<const void> owner_;
  /// A tree whose leaves are the faces' rectangles, in cells.
  std::span<const BvhNode> nodes_;
  std::span<const std::uint32_t> tags_;
  RegionId id_;
  double world_size_ = 0;
  Point origin_;
  int octree_depth_ = 0;
};

}  // namespace talus
