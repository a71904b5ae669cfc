#include "talus/adapters/internal/upkeep.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/parallel/voxel/faces.h"

namespace talus::internal {

Upkeep::Upkeep(VoxelTerrainCollider& terrain, double margin_voxels, const Engine& engine)
    : terrain_(terrain),
      surface_(terrain),
      margin_(margin_voxels * terrain.voxel_size()),
      engine_(engine) {
  require_margin(margin_);
  require_in_range(surface_.solid_bounds());
}

void Upkeep::activate_regions(std::span<const Aabb> others,
                              FunctionRef<void(std::vector<Aabb>&)> add_bodies) {
  surface_.throw_failure();
  boxes_.assign(others.begin(), others.end());
  add_bodies(boxes_);
  parallel::activate_around(terrain_, boxes_, margin_);
}

void Upkeep::require_in_range(const CellBox& cells) const {
  if (!engine_.is_single_precision) return;
  // Out to here, floats are finer than a thousandth of a world unit, and a hundredth of a voxel.
  constexpr double kUnits = 8192;
  constexpr double kVoxels = 65536;
  const int reach = static_cast<int>(std::min(kUnits / terrain_.voxel_size(), kVoxels));
  // The engine's floats count from its own zero, and within a shape from the terrain's origin.
  const Point shift = terrain_.origin() * (1 / terrain_.voxel_size());
  const auto fits = [&](const CellBox& solid) {
    const auto is_near = [&](const Point& corner) {
      return is_within(corner, to_float(reach)) && is_within(corner + shift, to_float(reach));
    };
    return solid.empty() || (is_near(to_aabb(solid).min) && is_near(to_aabb(solid).max));
  };
  if (fits(cells)) return;
  const bool is_streamed = terrain_.streamed_bounds().has_value();
  if (!is_streamed && fits(terrain_.octree().solid_bounds())) return;
  const std::string name = engine_.name;
  const char* const advice = terrain_.origin() != Point{}
                                 ? "give it a nearer ColliderOptions::origin"
                             : is_streamed ? "give it nearer bounds"
                                           : "move it nearer";
  throw Error("the terrain reaches past " + std::to_string(reach) +
              " voxels from the origin, too far for " + name + "'s floats: " + advice +
              ", or build " + name + " with double precision");
}

Aabb Upkeep::disturbed_by(const CellBox& changed) const {
  return grow(shifted(box_in_world(grow(changed, 1), surface_.scale()), terrain_.origin()),
              kContactSpan);
}

void require_friction_and_restitution(double friction, double restitution) {
  if (!(friction >= 0 && restitution >= 0 && std::isfinite(friction + restitution))) {
    throw Error("friction and restitution must be finite and not negative");
  }
}

}  // namespace talus::internal
