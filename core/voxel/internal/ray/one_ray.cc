#include "talus/core/voxel/internal/ray/one_ray.h"

#include <algorithm>

#include "talus/core/voxel/internal/ray/ray_leaps.h"
#include "talus/core/voxel/internal/ray/ray_rule.h"

namespace talus::internal {
namespace {

using L = PlainLanes;
using Ray = RayAxis<AxisInts, AxisFloats>;

/// What most rays meet. It stands in for `Targets`, and costs those rays nothing.
struct Solids {};

TALUS_INLINE Targets as_targets(const Occupancy& voxels, Solids /*solids*/) {
  return Targets(voxels);
}
TALUS_INLINE const Targets& as_targets(const Occupancy& /*voxels*/, const Targets* targets) {
  return *targets;
}

TALUS_INLINE bool look(const RayLeaps& leaps, Solids /*solids*/, const Cell& cell, Entry& brick,
                       Leap& leap) {
  return leaps.look(cell, brick, leap);
}

/// The same among chosen materials. Clear boxes say nothing of those that are not solid.
TALUS_INLINE bool look(const RayLeaps& leaps, const Targets* targets, const Cell& cell,
                       Entry& brick, Leap& leap) {
  if (targets->are_all_solid() && leaps.look(cell, brick, leap)) return true;
  const Entry chunk = targets->voxels().chunk_entry(cell);
  brick = targets->voxels().brick_entry(chunk, cell);
  const int level = brick.is_node() ? 0 : chunk.is_node() ? kBrickLevel : kChunkLevel;
  leap = Leap{AxisInts{} + ((1 << level) - 1), {}};
  return !brick.is_gap() && !targets->has(brick, cell);
}

/// A ray that starts in solid `cell` is only on its surface if air touches its start from behind.
/// Then this finds the face that it enters by, and may change `cell` to that face's.
Masks<L> face_at_start(const Targets& targets, const Cell& back, Cell& cell) {
  if (back == Cell{}) return {};
  // Bit `axis` of `behind` steps back on that axis. The nearest cells come first.
  constexpr int kFirst = 1 << kFirstAxis;
  constexpr int kSecond = 1 << kSecondAxis;
  constexpr int kLast = 1 << kLastAxis;
  for (const int behind :
       {0, kFirst, kSecond, kLast, kFirst | kSecond, kFirst | kLast, kSecond | kLast}) {
    const Cell solid = cell + per_axis([&](int axis) { return (behind >> axis & 1) * back[axis]; });
    if (!targets.has(solid)) continue;
    for (const int axis : {kLastAxis, kSecondAxis, kFirstAxis}) {
      Cell neighbour = solid;
      neighbour[axis] = cell[axis] + back[axis];
      if (targets.has(neighbour)) continue;
      cell = solid;
      return {axis == kX, axis == kY, axis == kZ};
    }
  }
  return {};
}

/// Where a ray is: in a cell, which it came into at `t`, `on` an axis or on none.
struct Place {
  AxisInts cell;
  AxisInts on = {};
  float t = 0;
};

/// Gives `exact`, but lets the CPU go on with `guess`, which is ready sooner and nearly always the
/// same. One ray is a single chain of dependent steps, so its time is their latency.
TALUS_INLINE AxisInts sooner(AxisInts guess, AxisInts exact) {
  if (negative_axes(guess == exact) == 7) [[likely]]
    return guess;
  asm volatile("");  // Keeps this a branch.
  return exact;
}

/// Out of line, since most rays start within the bounds.
[[gnu::noinline]] Place enter(const CellBox& bounds, AxisInts start, AxisFloats gap,
                              AxisFloats motion) {
  const VoxelRays<L> rays = {
      per_axis([&](int axis) { return VoxelRays<L>::Axis{start[axis], gap[axis], motion[axis]}; })};
  const Crossing<L> crossing = rays.entry(bounds);
  return {side_by_side(rays.cell_after(crossing)), -side_by_side(vector_cast<int>(crossing.on)),
          crossing.t};
}

/// -1 on each axis that, in a tie, crosses after the one `kTurns` farther round.
template <int kTurns>
constexpr AxisInts kWaitsFor = {-int{crosses_before((kX + kTurns) % 3, kX)},
                                -int{crosses_before((kY + kTurns) % 3, kY)},
                                -int{crosses_before((kZ + kTurns) % 3, kZ)}};

/// Moves a ray on to the first cell that is solid or in a gap, and finds its brick's entry. Returns
/// false if there is none by `t_end`.
template <class Meets>
TALUS_INLINE bool find_solid(const Occupancy& voxels, Meets meets, const Ray& ray, float t_end,
                             Place& place, Entry& brick) {
  const CellBox& bounds = as_targets(voxels, meets).bounds();
  const AxisInts low = side_by_side(bounds.min);
  const AxisInts high = side_by_side(bounds.max);
  const auto is_inside = [&] {
    return negative_axes(~(place.cell - low) & (place.cell - high)) == 7;
  };
  if (!is_inside()) [[unlikely]] {
    place = enter(as_targets(voxels, meets).bounds(), ray.start, ray.gap, ray.motion);
    if (place.t > t_end || !is_inside()) return false;
  }
  const RayLeaps leaps(voxels, negative_axes(ray.mirror()));
  for (Leap leap; look(leaps, meets, apart(place.cell), brick, leap);) {
    const AxisFloats times = ray.time_to_leave(place.cell, leap.within, leap.beyond);
    const AxisFloats t = smallest_in_each(times);
    if (t[0] > t_end) return false;

    const AxisInts due = times == t;
    const AxisInts waits = (next_axis(due) & kWaitsFor<1>) | (previous_axis(due) & kWaitsFor<2>);
    const AxisInts about =
        (ray.start + to_int(t * abs(ray.motion) + (1.001F - ray.gap))) ^ ray.mirror();
    place = {sooner(about, ray.cell_at(t, ~waits)), due & ~waits, t[0]};
    if (!is_inside()) return false;
  }
  return true;
}

/// Describes what a ray has come to, `on` an axis. `down` is -1 on the axes that it goes down.
TALUS_INLINE PlainHit hit_at(const TerrainView& terrain, const Path& path, const Place& place,
                             AxisInts down, Entry brick) {
  const Cell cell = apart(place.cell);
  const AxisDoubles along =
      side_by_side(path.from) + to_double(side_by_side(path.motion)) * to_double(place.t);
  const AxisInts low = place.cell - (place.on & down);
  return {.status =
              static_cast<int>(negative_axes(place.on) != 0 ? HitStatus::kHit : HitStatus::kInside),
          .t = place.t,
          .point = apart(nearest_between(terrain.scale.size, side_by_side(terrain.scale.origin),
                                         along, low, low + 1 + place.on)),
          .normal = apart(to_float(place.on & -(down | 1))),
          .cell = cell,
          .material = terrain.voxels.solid_material(brick, cell)};
}

/// For a ray whose first cell is solid. `back` steps back across the boundaries that it starts on.
template <class Meets>
[[gnu::noinline]] PlainHit hit_at_start(const TerrainView& terrain, Meets meets, const Path& path,
                                        AxisInts first, AxisInts back, AxisInts down) {
  const Occupancy& voxels = terrain.voxels;
  Cell cell = apart(first);
  const CellBox touched = join(cube_at(cell, 0), cube_at(apart(first + back), 0));
  if (!voxels.is_loaded(touched)) return stopped_by_gap(terrain, touched);
  const AxisInts on =
      -side_by_side(vector_cast<int>(face_at_start(as_targets(voxels, meets), apart(back), cell)));
  return hit_at(terrain, path, {side_by_side(cell), on}, down, voxels.brick_entry(cell));
}

/// `path` is a ray in world units, and `from` and `motion` are the same in voxels. It ends at
/// `t_end`.
template <class Meets>
TALUS_INLINE PlainHit walk(const TerrainView& terrain, Meets meets, const Path& path,
                           const AxisDoubles& from, AxisFloats motion, float t_end) {
  const Ray ray = Ray::make(from, motion);
  const AxisFloats roughly = to_float(from);
  Place place = {sooner(to_int(roughly) + (float_bits(roughly) >> 31), ray.first_cell())};
  Entry brick = kGap;
  if (!find_solid(terrain.voxels, meets, ray, t_end, place, brick)) return {};
  if (brick.is_gap()) return stopped_by_gap(terrain, cube_at(apart(place.cell), 0));
  if (negative_axes(place.on) != 0) return hit_at(terrain, path, place, ray.mirror(), brick);
  return hit_at_start(terrain, meets, path, place.cell, ray.leaves_boundary() & -(ray.mirror() | 1),
                      ray.mirror());
}

/// Restarts a distant ray where it comes near the largest world.
template <class Meets>
[[gnu::noinline]] PlainHit walk_from_afar(const TerrainView& terrain, Meets meets,
                                          const Path& path) {
  RayInput<L> input(terrain.scale, path.from, path.motion);
  if (!input.valid) return {.status = static_cast<int>(HitStatus::kInvalid)};
  // A little outside the largest world, which reaches 131,072 each way.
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
  PlainHit hit =
      walk(terrain, meets, {terrain.scale.position_in_world(input.from), path.motion},
           side_by_side(input.from), side_by_side(input.motion), static_cast<float>(1 - t));
  if (hit.found()) hit.t = static_cast<float>(std::min(t + hit.t, 1.0));
  return hit;
}

template <class Meets>
TALUS_INLINE PlainHit cast(const TerrainView& terrain, Meets meets, const Path& ray) {
  const AxisDoubles from =
      terrain.scale.distance_in_voxels(side_by_side(ray.from) - side_by_side(terrain.scale.origin));
  const AxisFloats motion = terrain.scale.length_in_voxels(side_by_side(ray.motion));
  const AxisInts near = (abs(to_float(from)) <= kNearRayStart) & (abs(motion) <= kMaxRayMotion);
  return negative_axes(near) == 7 ? walk(terrain, meets, ray, from, motion, 1)
                                  : walk_from_afar(terrain, meets, ray);
}

}  // namespace

PlainHit cast_one_ray(const TerrainView& terrain, const Path& ray) {
  return cast(terrain, Solids(), ray);
}

PlainHit cast_one_ray(const TerrainView& terrain, const Targets& targets, const Path& ray) {
  return targets.are_chosen() ? cast(terrain, &targets, ray) : cast_one_ray(terrain, ray);
}

}  // namespace talus::internal
