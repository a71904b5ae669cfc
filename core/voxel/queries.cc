#include "talus/core/voxel/queries.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/one_item.h"

namespace talus {

std::optional<Hit> cast_ray(const VoxelTerrainCollider& terrain, const Path& ray) {
  const internal::DefaultFloatMode float_mode;
  const internal::PlainHit hit = internal::cast_one_ray(internal::view_of(terrain), ray);
  if (hit.has_status(HitStatus::kInvalid)) {
    throw Error("a ray must be finite, start within 1e12 voxels, and move at most 1e30");
  }
  return internal::to_public(hit);
}

bool ray_is_blocked(const VoxelTerrainCollider& terrain, const Path& ray) {
  return cast_ray(terrain, ray).has_value();
}

}  // namespace talus
