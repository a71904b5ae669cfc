#pragma once

#include "talus/core/tile/internal/probe/surface_angle.h"

namespace talus::internal {

/// `Vector2` holds plain numbers only.
template <class T>
struct LanePair {
  T x;
  T y;
};

/// The unit normal of the surface at a pixel, which was entered along `probe` and is in the tile
/// `cell`. It is zero outside `hit`.
template <class L, class Terrain>
TALUS_INLINE LanePair<typename L::Float> hit_normal(const Terrain& terrain,
                                                    const SensorProbe<L>& probe,
                                                    typename L::Int cell, typename L::Mask hit) {
  using Int = L::Int;
  const Int direction = probe.heading.direction();
  Int angle = facing_angle(cell, direction);
  // A steep angle may belong to the tile's top, when its side was met. A block's faces are flat.
  const typename L::Mask in_doubt =
      angle_between(angle, direction << 6) > 32 ||
      (may_mislead(cell) && (terrain.traits(cell) & kBlockTrait) == 0);
  ask_surface<L>(terrain,
                 {probe.heading, {}, {probe.across, probe.across}, 0, probe.layer, probe.sees},
                 {hit, probe.along, cell | kCellDetail}, hit && in_doubt, angle);
  const Slope<L> slope = slope_of<L>(angle);
  return {zero_unless(hit, 0.0F - slope.sine), zero_unless(hit, 0.0F - slope.cosine)};
}

}  // namespace talus::internal
