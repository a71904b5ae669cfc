#include "talus/core/tile/internal/probe/plain_terrain.h"

#include "talus/core/tile/internal/probe/composed_terrain.h"

namespace talus::internal {

Surface<PlainLanes> PlainTerrain::sense(const SensorProbe<PlainLanes>& probe) const {
  Surface<PlainLanes> surfaces[1];
  run([&](const auto& terrain) { find_surfaces<PlainLanes>(terrain, {probe}, surfaces); });
  return surfaces[0];
}

Obstacle<PlainLanes> PlainTerrain::first_solid(const Strip<PlainLanes>& strip) const {
  return run([&](const auto& terrain) { return internal::first_solid(terrain, strip, true); });
}

}  // namespace talus::internal
