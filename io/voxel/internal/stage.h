#pragma once

#include <optional>
#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"
#include "talus/io/voxel/internal/camera.h"
#include "talus/io/voxel/picture.h"

namespace talus::internal {

/// Rays that a picture casts together.
struct Rays {
  Array3<double> from;
  Array3<float> motion;

  void add(const Point& start, const Point& travel) {
    from.push_back(start);
    motion.push_back(vector_cast<float>(travel));
  }
};

/// What a ray sees.
struct Surface {
  enum class Kind : std::uint8_t { kSky, kFloor, kVoxel };

  Kind kind = Kind::kSky;
  /// A little off the surface, so that rays may leave from it.
  Point point;
  Point normal;
  /// The share of linear red, green and blue that it reflects.
  Vec3 albedo;
};

/// Everything in a picture: terrain, bodies, and an unseen floor that catches their shadows.
class Stage {
 public:
  Stage(const VoxelTerrainCollider& terrain, const Palette& palette,
        const VoxelPictureOptions& options, const BatchOptions& batch);

  /// The terrain, with its focus in the middle of its upper surface.
  Subject subject() const;

  /// The length of the terrain's diagonal, and of a voxel's edge.
  double extent() const;
  double voxel_size() const { return terrain_.voxel_size(); }

  /// From a corner of the terrain.
  double distance_to(const Point& point) const;

  UpAxis up() const { return terrain_.up(); }

  /// The first surface that each ray meets.
  std::vector<Surface> trace(const Rays& rays) const;

  /// Shadow rays: for each, whether it misses all terrain and bodies.
  std::vector<bool> are_unoccluded(const Rays& rays) const;

 private:
  const VoxelTerrainCollider& terrain_;
  BatchOptions batch_;
  Aabb bounds_;
  std::array<Vec3, 256> albedos_;
  /// Bodies are drawn as finer voxels in a world of their own, so the same rays shade them.
  std::optional<VoxelTerrainCollider> bodies_;
};

}  // namespace talus::internal
