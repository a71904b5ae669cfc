#include "talus/core/voxel/internal/move/box_cast.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/move/round_cast.h"

namespace talus::internal {

PlainHit cast_one_shape(const TerrainView& terrain, const ShapePath<PlainLanes>& path) {
  const ShapeInput<PlainLanes> input(terrain.scale, path);
  if (!input.valid) return {.status = static_cast<int>(HitStatus::kInvalid)};
  TreeProbe probe(terrain.voxels, terrain.scale.up);
  PlainHit hit;
  if (!input.round) {
    cast_box(probe, input, true, hit);
  } else if (input.is_local(kLocalCastSize)) {
    cast_round<PlainLanes>(probe, input, true, hit);
  } else {
    cast_round<PreciseLanes>(probe, input, true, hit);
  }
  if (probe.met_gap()) return stopped_by_gap(terrain, probe.gap());
  hit.to_host(terrain.scale.up);
  if (hit.found()) hit.point = point_of(terrain.scale, path.from, path.motion, hit);
  return hit;
}

}  // namespace talus::internal
