#include "talus/core/voxel/active_region_tracker.h"

#include <algorithm>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus {
namespace {

Aabb join(Aabb a, const Aabb& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.min[axis] = std::min(a.min[axis], b.min[axis]);
    a.max[axis] = std::max(a.max[axis], b.max[axis]);
  }
  return a;
}

}  // namespace

ActiveRegionTracker::ActiveRegionTracker(double margin) : margin_(margin) {
  internal::require_margin(margin);
}

std::optional<Aabb> ActiveRegionTracker::update(std::span<const Aabb> bodies) {
  std::optional<Aabb> all;
  for (const Aabb& body : bodies) {
    if (internal::is_ordered_and_finite(body)) all = join(all.value_or(body), body);
  }
  if (!all || (stored_ && join(*stored_, *all) == *stored_)) return std::nullopt;
  stored_ = internal::grow(*all, margin_);
  return stored_;
}

}  // namespace talus
