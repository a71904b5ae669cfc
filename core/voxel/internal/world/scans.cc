#include "talus/core/voxel/internal/world/scans.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/ray/ray_rule.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"

namespace talus {
namespace internal {

void check_scan(const VoxelTerrainCollider& terrain, const Beams& beams, std::size_t poses,
                const ScanBatch& results) {
  const std::size_t count = poses * beams.size();
  require_column("range", results.range, count);
  allow_column("status", results.status, count);
  allow_column("point", results.point, count);
  allow_column("normal", results.normal, count);
  allow_column("cell", results.cell, count);
  allow_column("material", results.material, count);
  if (view_of(terrain).scale.length_in_voxels(beams.range) > kMaxShapeMotion) {
    throw Error("a scan's range must be at most 1e9 voxels");
  }
}

}  // namespace internal

Path ScanPattern::ray(VoxelTerrainRef terrain, const Pose& pose, std::size_t beam) const {
  const internal::DefaultFloatMode float_mode;
  return internal::Sensor(*state_, terrain.get().up(), pose).ray(*state_, beam);
}

void scan(VoxelTerrainRef terrain, const ScanPattern& pattern, const Pose& pose,
          const ScanBatch& results, const QueryOptions& options) {
  const internal::DefaultFloatMode float_mode;
  const internal::Beams& beams = internal::state_of(pattern);
  internal::check_scan(terrain.get(), beams, 1, results);
  const internal::VoxelScale& scale = internal::view_of(terrain.get()).scale;
  const internal::Sensor sensor(beams, scale.up, pose);
  if (!internal::is_within(scale.position_in_voxels(sensor.position()), internal::kMaxRayStart)) {
    throw Error("a pose must have a position within 1e12 voxels, and a rotation of unit length");
  }
  const internal::Targets targets = internal::targets_of(terrain.get(), options);
  const HitBatch hits = internal::hits_of(results);
  for (std::size_t beam = 0; beam < beams.size(); ++beam) {
    const Path ray = sensor.ray(beams, beam);
    const internal::PlainHit hit =
        internal::ask(terrain, ray, [&](const internal::TerrainView& view) {
          return internal::cast_one_ray(view, targets, ray);
        });
    internal::store_hit(hits, beam, hit);
    results.range[beam] =
        internal::range_of(static_cast<HitStatus>(hit.status), hit.t, beams.range);
  }
}

}  // namespace talus
