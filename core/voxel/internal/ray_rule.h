// How a ray walks through the cells.
//
// A ray's crossings on each axis have times of their own, and it takes them in time order. It
// leaps over clear cubes, and after each leap finds the very cell that single steps would have
// reached. So the answer depends on the voxels alone, never on how the tree happens to hold them.
#pragma once

#include "talus/core/voxel/internal/axes.h"
#include "talus/core/voxel/internal/occupancy.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {

constexpr float kMaxRayStart = 1e12F;
constexpr float kMaxRayMotion = 1e30F;

/// From farther out than this, float times are too coarse to count cells. Such a ray is first
/// moved up to the world, in doubles.
constexpr float kNearRayStart = 200'000;

/// A ray in voxels. An axis that it travels down is mirrored, cell `i` becoming `~i`, so that the
/// rules see only rising cells. Mirroring keeps cubes aligned.
template <class L>
struct RayLanes {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;

  /// The mirrored cell that it is in just after `t` 0.
  Ints<L> start;
  /// The distance to that cell's far side, in (0, 1].
  Floats<L> gap;
  /// Signed, but never negative zero.
  Floats<L> motion;

  /// `from` is within `kNearRayStart`.
  TALUS_INLINE static RayLanes make(const Doubles<L>& from, const Floats<L>& motion) {
    RayLanes ray;
    for_each_axis(TALUS_AXIS(axis) {
      ray.motion[axis] = motion[axis] + 0.0F;
      const Int mirror = ray.mirror(axis);
      const Int cell = floor_to_int(from[axis]);
      const Float gap = abs(to_float(from[axis] - to_double(cell + 1 + mirror)));
      const Mask leaving = gap == 0.0F && mirror != 0;
      ray.start[axis] = (cell ^ mirror) + zero_unless(leaving, Int(1));
      // A gap of zero would make a NaN of the time on an axis with no motion.
      ray.gap[axis] = select(leaving, Float(1), max(gap, Float(0x1p-30F)));
    });
    return ray;
  }

  TALUS_INLINE Int mirror(int axis) const { return float_bits(motion[axis]) >> 31; }

  /// Whether it starts on a boundary between cells, and moves off it.
  TALUS_INLINE Mask leaves_boundary(int axis) const {
    return gap[axis] == 1.0F && motion[axis] != 0.0F;
  }

  /// When it makes crossing number `count`, from 0, on an axis.
  TALUS_INLINE Float time_of(int axis, Int count) const {
    return (to_float(count) + gap[axis]) * (1.0F / abs(motion[axis]));
  }

  /// The cell that it is in just after a crossing.
  TALUS_INLINE Ints<L> cell_after(const Crossing<L>& crossing) const {
    return per_axis(TALUS_AXIS(axis) {
      const Int nearest = to_int(crossing.t * abs(motion[axis]) - gap[axis] + 0.5F);
      const Mask crossed = crossing.follows(axis, time_of(axis, nearest));
      return (start[axis] + nearest + zero_unless(crossed, Int(1))) ^ mirror(axis);
    });
  }

  /// Its crossing into `bounds`; `t` 0 on no axis if it starts there. If it misses them, this leads
  /// to a cell outside.
  TALUS_INLINE Crossing<L> entry(const CellBox& bounds) const {
    const Floats<L> times = per_axis(TALUS_AXIS(axis) {
      const Int first = select(mirror(axis) == 0, Int(bounds.min[axis]), Int(-bounds.max[axis]));
      return zero_unless(first > start[axis], time_of(axis, first - start[axis] - 1));
    });
    const auto crossing = Crossing<L>::last_of(times);
    const Mask outside = crossing.t > 0.0F;
    const Float fastest = largest(per_axis(TALUS_AXIS(axis) { return abs(motion[axis]); }));
    const Float beyond_world = min(0x1p21F / fastest, Float(2));
    return {min(crossing.t, beyond_world),
            per_axis(TALUS_AXIS(axis) { return crossing.on[axis] && outside; })};
  }

  /// Its crossing out of the cube of `level` around `cell`.
  TALUS_INLINE Crossing<L> exit(const Ints<L>& cell, Int level) const {
    const Int within = (Int(1) << level) - 1;
    auto crossing = Crossing<L>::first_of(per_axis(TALUS_AXIS(axis) {
      return time_of(axis, ((cell[axis] ^ mirror(axis)) | within) - start[axis]);
    }));
    crossing.t = min(crossing.t, Float(2));
    return crossing;
  }
};

template <class Int>
TALUS_INLINE auto is_in(const CellBox& bounds, const Vector3<Int>& cell) {
  const Vector3<Int> margins = per_axis(TALUS_AXIS(axis) {
    return (cell[axis] - bounds.min[axis]) | (bounds.max[axis] - 1 - cell[axis]);
  });
  return (margins.x | margins.y | margins.z) > -1;
}

/// The level of the largest clear cube known around `cell`, or -1 if it is solid or in a gap.
template <class Bits, class Int>
TALUS_INLINE Int clear_level(const Occupancy& voxels, Bits brick, const Vector3<Int>& cell) {
  const Bits mask = voxels.half_mask(brick, cell.z);
  const Int voxel = voxel_index(cell) & 31;
  const auto block_is_clear = (mask >> (voxel & 0b01010) & 0x00330033U) == 0U;
  const Int in_brick = select(block_is_clear, Int(1), -to_int(mask >> voxel & 1U));
  return select(slot_of(brick) < kNotLoadedSlot, slot_of(brick),
                select(brick == kGap, Int(-1), in_brick));
}

/// A ray as the host gave it, in voxels.
template <class L>
struct RayInput {
  Doubles<L> from;
  Floats<L> motion;
  typename L::Mask valid;
  typename L::Mask near;

  TALUS_INLINE RayInput(const VoxelScale& scale, const Doubles<L>& world_from,
                        const Floats<L>& world_motion)
      : from(per_axis(TALUS_AXIS(axis) { return scale.position_in_voxels(world_from[axis]); })),
        motion(per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(world_motion[axis]); })) {
    const Floats<L> roughly = per_axis(TALUS_AXIS(axis) { return to_float(from[axis]); });
    valid = is_within(roughly, kMaxRayStart) && is_within(motion, kMaxRayMotion);
    near = valid && is_within(roughly, kNearRayStart);
  }
};

}  // namespace talus::internal
