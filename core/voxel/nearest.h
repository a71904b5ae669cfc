// How far a point is from the terrain's surface. talus/simd/voxel/nearest.h has the batch form,
// which gives the same bits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "talus/core/geometry/columns.h"
#include "talus/core/hit_status.h"
#include "talus/core/material.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus {

struct Nearest {
  /// In world units. It is negative in solid.
  float distance = 0;
  /// On the surface.
  Point point;
  /// A unit vector out of the terrain: the way in which `distance` grows.
  Vec3 normal;
  /// The solid voxel that `point` is on.
  Cell cell;
  Material material = kAir;

  friend bool operator==(const Nearest&, const Nearest&) = default;
};

/// Where a batch puts its answers. Only `status` is required, which is `kInside` where the distance
/// is negative. Items with no answer get `max_distance`, and zero in the other columns.
struct NearestBatch {
  std::span<HitStatus> status = {};
  std::span<float> distance = {};
  Columns3<double> point = {};
  Columns3<float> normal = {};
  Columns3<std::int32_t> cell = {};
  std::span<Material> material = {};
};

/// The nearest point of the surface within `max_distance`, which is not negative and may be
/// infinite. A point that is buried deeper than that is found too: it gets `-max_distance`, its own
/// place and voxel, and no normal.
///
/// Throws `Error` if `at` is not within 5e8 voxels, or is near a chunk that is not loaded.
std::optional<Nearest> find_nearest(VoxelTerrainRef terrain, const Point& at, float max_distance);

}  // namespace talus
