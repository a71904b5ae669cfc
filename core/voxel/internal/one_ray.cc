#include <algorithm>
#include <bit>

#include "talus/core/voxel/internal/one_item.h"
#include "talus/core/voxel/internal/ray_rule.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

bool is_solid(const Occupancy& voxels, const Cell& cell) {
  return voxels.is_solid(voxels.brick_entry(cell), cell);
}

/// From a ray's first cell, the way back across the boundaries that it starts on.
Cell step_back(const RayLanes<L>& ray) {
  return per_axis(
      [&](int axis) { return ray.leaves_boundary(axis) ? -(ray.mirror(axis) | 1) : 0; });
}

/// A ray that starts in solid `cell` is only on its surface if air touches its start from behind.
/// Then this finds the face that it enters by, and may change `cell` to that face's.
Masks<L> face_at_start(const Occupancy& voxels, const Cell& back, Cell& cell) {
  if (back == Cell{}) return {};
  // Bit `axis` of `behind` steps back on that axis. The nearest cells come first.
  for (const int behind : {0, 1, 4, 2, 5, 3, 6}) {
    const Cell solid = cell + per_axis([&](int axis) { return (behind >> axis & 1) * back[axis]; });
    if (!is_solid(voxels, solid)) continue;
    for (const int axis : {kY, kZ, kX}) {
      Cell neighbour = solid;
      neighbour[axis] = cell[axis] + back[axis];
      if (is_solid(voxels, neighbour)) continue;
      cell = solid;
      return {axis == kX, axis == kY, axis == kZ};
    }
  }
  return {};
}

/// `path` and `input` are one ray, in world units and in voxels. It ends at `t_end`.
TALUS_INLINE PlainHit walk(const TerrainView& terrain, const Path& path, const RayInput<L>& input,
                           float t_end) {
  const Occupancy& voxels = terrain.voxels;
  const auto ray = RayLanes<L>::make(input.from, input.motion);
  Cell cell = per_axis(TALUS_AXIS(axis) { return ray.start[axis] ^ ray.mirror(axis); });
  Crossing<L> crossing{};
  if (!is_in(voxels.bounds, cell)) {
    crossing = ray.entry(voxels.bounds);
    cell = ray.cell_after(crossing);
  }
  while (crossing.t <= t_end && is_in(voxels.bounds, cell)) {
    const Entry brick = voxels.brick_entry(cell);
    const int level = clear_level(voxels, brick, cell);
    if (level < 0) {
      if (brick == kGap) return stopped_by_gap(terrain, cube_at(cell, 0));
      if (!on_any_axis(crossing.on)) {
        const Cell back = step_back(ray);
        const CellBox touched = join(cube_at(cell, 0), cube_at(cell + back, 0));
        if (!voxels.is_loaded(touched)) return stopped_by_gap(terrain, touched);
        crossing.on = face_at_start(voxels, back, cell);
      }
      PlainHit hit = {.t = crossing.t,
                      .normal = entry_normal<L>(crossing.on, input.motion),
                      .cell = cell,
                      .material = voxels.solid_material(cell)};
      hit.set_status(true, on_any_axis(crossing.on) ? HitStatus::kHit : HitStatus::kInside);
      hit.point = point_of(terrain.scale, path.from, path.motion, hit);
      return hit;
    }
    crossing = ray.exit(cell, level);
    if (crossing.t > t_end) break;
    cell = ray.cell_after(crossing);
  }
  return {};
}

/// Restarts a distant ray where it comes near the largest world.
PlainHit walk_from_afar(const TerrainView& terrain, Path path, RayInput<L> input) {
  constexpr double kRestart = 140'000;
  double t = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double from = input.from[axis];
    if (abs(from) <= kRestart) continue;
    if (from * input.motion[axis] >= 0) return {};
    t = std::max(t, (abs(from) - kRestart) / abs(input.motion[axis]));
  }
  input.from = input.from + vector_cast<double>(input.motion) * t;
  if (t > 1 || !is_within(input.from, kNearRayStart)) return {};
  path.from = input.from * terrain.scale.size;
  PlainHit hit = walk(terrain, path, input, static_cast<float>(1 - t));
  if (hit.found()) hit.t = static_cast<float>(std::min(t + hit.t, 1.0));
  return hit;
}

}  // namespace

PlainHit cast_one_ray(const TerrainView& terrain, const Path& ray) {
  const RayInput<L> input(terrain.scale, ray.from, ray.motion);
  if (input.near) return walk(terrain, ray, input, 1);
  if (input.valid) return walk_from_afar(terrain, ray, input);
  return {.status = static_cast<int>(HitStatus::kInvalid)};
}

}  // namespace talus::internal
