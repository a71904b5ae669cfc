// How a ray walks through the cells.
//
// A ray's crossings on each axis have times of their own, and it takes them in time order. It
// leaps over clear boxes, and after each leap finds the very cell that single steps would have
// reached. So the answer depends on the voxels alone, never on how the tree happens to hold them.
#pragma once

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/tree/clear_box.h"
#include "talus/core/voxel/internal/tree/occupancy.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

constexpr float kMaxRayStart = 1e12F;
constexpr float kMaxRayMotion = 1e30F;

/// From farther out than this, float times are too coarse to count cells. Such a ray is first
/// moved up to the world, in doubles.
constexpr float kNearRayStart = 200'000;

/// One axis of a ray in voxels: of a ray in each lane, or in `AxisInts`, each axis of one ray.
///
/// An axis that it travels down is mirrored, cell `i` becoming `~i`, so that the rules see only
/// rising cells. Mirroring keeps cubes aligned. A condition here is an integer, -1 or 0.
template <class Int, class Float>
struct RayAxis {
  /// The mirrored cell that it is in just after `t` 0.
  Int start;
  /// The distance to that cell's far side, in (0, 1].
  Float gap;
  /// Signed, but never negative zero.
  Float motion;

  /// `from` is within `kNearRayStart`.
  template <class Double>
  TALUS_INLINE static RayAxis make(const Double& from, Float signed_motion) {
    const Float motion = signed_motion + 0.0F;
    const Int mirror = float_bits(motion) >> 31;
    const Int cell = floor_to_int(from);
    const Float gap = abs(to_float(from - to_double(cell + 1 + mirror)));
    const Int leaving = (float_bits(gap) - 1) >> 31 & mirror;  // Down from a boundary.
    // A gap of zero would make a NaN of the time on an axis with no motion.
    const Float least = float_from_bits((leaving & float_bits(1.0F)) | float_bits(0x1p-30F));
    return {(cell ^ mirror) - leaving, max(gap, least), motion};
  }

  TALUS_INLINE Int mirror() const { return float_bits(motion) >> 31; }
  TALUS_INLINE Int first_cell() const { return start ^ mirror(); }

  /// Whether it starts on a boundary between cells, and moves off it.
  TALUS_INLINE auto leaves_boundary() const { return gap == 1.0F && motion != 0.0F; }

  /// When it makes crossing number `count`, from 0.
  TALUS_INLINE Float time_of(Int count) const {
    return (to_float(count) + gap) * (1.0F / abs(motion));
  }

  /// When it leaves the aligned run of `within + 1` cells around `cell`, and `beyond` more.
  TALUS_INLINE Float time_to_leave(Int cell, Int within, Int beyond) const {
    return time_of(((cell ^ mirror()) | within) - start + beyond);
  }

  /// When it comes into the cells from `low` up to `high`; 0 unless it starts short of them.
  TALUS_INLINE Float time_to_enter(Int low, Int high) const {
    const Int ahead = (low & ~mirror()) - (high & mirror()) - start;
    return float_from_bits(float_bits(time_of(ahead - 1)) & (0 - ahead) >> 31);
  }

  /// The cell that it is in at `t`. A crossing at that very time has been made if `tie` holds.
  TALUS_INLINE Int cell_at(Float t, Int tie) const {
    const Int nearest = to_int(t * abs(motion) + (0.5F - gap));
    // No time is negative, so their bits are in the same order.
    const Int crossed = (float_bits(time_of(nearest)) - (float_bits(t) - tie)) >> 31;
    return (start + nearest - crossed) ^ mirror();
  }
};

/// A ray in each lane.
template <class L>
struct VoxelRays {
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;
  using Axis = RayAxis<Int, Float>;

  Vector3<Axis> axes;

  TALUS_INLINE static VoxelRays make(const Doubles<L>& from, const Floats<L>& motion) {
    return {per_axis(TALUS_AXIS(axis) { return Axis::make(from[axis], motion[axis]); })};
  }

  /// The cell that it is in just after a crossing.
  TALUS_INLINE Ints<L> cell_after(const Crossing<L>& crossing) const {
    return per_axis(TALUS_AXIS(axis) {
      return axes[axis].cell_at(crossing.t, zero_unless(crossing.includes_tie(axis), Int(-1)));
    });
  }

  /// Its crossing into `bounds`; `t` 0 on no axis if it starts there. If it misses them, this leads
  /// to a cell outside.
  TALUS_INLINE Crossing<L> entry(const CellBox& bounds) const {
    const auto crossing = Crossing<L>::last_of(per_axis(
        TALUS_AXIS(axis) { return axes[axis].time_to_enter(bounds.min[axis], bounds.max[axis]); }));
    const Mask outside = crossing.t > 0.0F;
    const Float fastest = largest(per_axis(TALUS_AXIS(axis) { return abs(axes[axis].motion); }));
    const Float beyond_world = min(0x1p21F / fastest, Float(2));
    return {min(crossing.t, beyond_world),
            per_axis(TALUS_AXIS(axis) { return crossing.on[axis] && outside; })};
  }

  /// Its crossing out of the cube of `level` around `cell`, or out of the box of `brick`, that
  /// cell's entry, if it is clear.
  TALUS_INLINE Crossing<L> exit(const Ints<L>& cell, Int level,
                                Entries<typename L::Bits> brick) const {
    const Entries box(zero_unless(brick.is_clear(), brick.bits()));
    const Int within = (Int(1) << level) - 1;
    auto crossing = Crossing<L>::first_of(per_axis(TALUS_AXIS(axis) {
      const Int beyond = cubes_beyond(box, axis, axes[axis].mirror()) << level;
      return axes[axis].time_to_leave(cell[axis], within, beyond);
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

/// The level of a clear cube around `cell`, or -1 if it is solid or in a gap.
template <class Bits, class Int>
TALUS_INLINE Int clear_level(const Occupancy& voxels, Entries<Bits> brick,
                             const Vector3<Int>& cell) {
  const Bits mask = select(brick.is_gap(), Bits(~0U), voxels.half_mask(brick, cell.z));
  const Int voxel = voxel_index(cell) & 31;
  const auto block_is_clear = (mask >> (voxel & 0b01010) & 0x00330033U) == 0U;
  const Int in_brick = select(block_is_clear, Int(1), -to_int(mask >> voxel & 1U));
  return select(brick.is_clear(), level_of_clear(brick), in_brick);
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
      : from(scale.position_in_voxels(world_from)),
        motion(per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(world_motion[axis]); })) {
    const Floats<L> roughly = per_axis(TALUS_AXIS(axis) { return to_float(from[axis]); });
    const auto moves_within = is_within(motion, kMaxRayMotion);
    near = moves_within && is_within(roughly, kNearRayStart);
    valid = moves_within && is_within(roughly, kMaxRayStart);
  }
};

}  // namespace talus::internal
