// Which contacts of a sphere or capsule are ground, and which it can climb.
//
// Voxels have no slopes, only the rims of steps, and a round shape meets a rim at any angle. So a
// contact is judged by the step as well as by its normal: a rim is ground if the floor beside it is
// within the body's step height or snap distance. The rule needs no memory of how the body came
// there, and the body stands on every rim that it is allowed to climb.
#pragma once

#include "talus/core/voxel/internal/move/climb_limit.h"
#include "talus/core/voxel/internal/move/round_shape.h"

namespace talus::internal {

template <class L, CellProbe<L> P>
class Footing {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;

  TALUS_INLINE Footing(P& probe, const RoundShape<L, P>& shape, const MoveLimits& limits,
                       Int step_rows, Int snap_rows)
      : probe_(probe),
        shape_(shape),
        limits_(limits),
        step_rows_(step_rows),
        stand_rows_(max(step_rows, snap_rows)) {}

  TALUS_INLINE Mask is_gentle(const Touch<L>& touch) const {
    return touch.normal.y >= limits_.slope_cosine;
  }

  TALUS_INLINE Mask is_ground(const Touch<L>& touch, const Floats<L>& moved, Mask active) const {
    active = active && touch.found;
    const Mask rim = active && !is_gentle(touch) && touch.normal.y > 0.0F && stand_rows_ > 0;
    Int top = touch.cell.y + 1;
    return (active && is_gentle(touch)) ||
           (any(rim) ? is_step(touch, moved, stand_rows_, top, top, rim) : rim);
  }

  /// Whether a walker may get on top of what it has met. If so, `top` is the level of that.
  TALUS_INLINE Mask is_climbable(const Touch<L>& touch, const Floats<L>& moved,
                                 const Floats<L>& motion, Int& top, Mask active) const {
    top = touch.cell.y + 1;
    const Mask steep = active && !is_gentle(touch) && touch.normal.y >= 0.0F && step_rows_ > 0;
    active = active && is_gentle(touch);
    if (any(steep))
      active = active || is_step(touch, moved, step_rows_, touch.cell.y + step_rows_, top, steep);
    if (!limits_.limits_climb || !any(active)) return active;
    const Mask allowed = is_gentle_run(touch, motion, top, active);
    const Mask hanging = active && !allowed && is_gentle(touch);
    return any(hanging) ? allowed || is_brink(touch, hanging) : allowed;
  }

 private:
  /// Whether the column that is touched ends by the level `highest`, and no more than `rows` above
  /// some floor between it and the body. It raises `top` to where the column ends.
  [[gnu::noinline]] Mask is_step(const Touch<L>& touch, const Floats<L>& moved, Int rows,
                                 Int highest, Int& top, Mask active) const {
    const Ints<L>& cell = touch.cell;
    for (Mask rising = active; any(rising);) {
      const Ints<L> above = {cell.x, top, cell.z};
      rising = probe_.any_solid(CellRange<L>{above, above}, rising);
      top = select(rising, top + 1, top);
      active = active && top <= highest;
      rising = rising && active;
    }
    // Any column that is nearer to the body than this one must be lower, so its solid is floor.
    const Ints<L> middle = shape_.middle(moved);
    const CellRange<L> bounds = shape_.cells(moved, moved, Float(-2 * kTouch));
    Mask has_floor = false;
    for (const int out : {kX, kZ}) {
      const int across = kX + kZ - out;
      const Mask asked = active && !has_floor && touch.normal[out] != 0.0F;
      if (!any(asked)) continue;
      // Straight out from an edge, the floor may be anywhere under the body: behind a gap, say.
      const Mask on_edge = touch.normal[across] == 0.0F;
      const Mask up = touch.normal[out] > 0.0F;
      const Int beside = cell[out] + select(up, Int(1), Int(-1));
      const Int end = select(on_edge, select(up, bounds.last[out], bounds.first[out]), middle[out]);
      const Int side = select(on_edge, cell[across], middle[across]);
      CellRange<L> floor = {{0, min(top - 1 - rows, cell.y), 0}, {0, cell.y, 0}};
      floor.first[out] = select(up, beside, min(beside, end));
      floor.last[out] = select(up, max(beside, end), beside);
      floor.first[across] = min(cell[across], side);
      floor.last[across] = max(cell[across], side);
      has_floor = has_floor || probe_.any_solid(floor, asked);
    }
    return has_floor;
  }

  /// Whether the ground one width beyond what is touched is within the limit. A body that hangs
  /// over such a rim is up already, however far down the ground is behind it.
  [[gnu::noinline]] Mask is_brink(const Touch<L>& touch, Mask active) const {
    const Floats<L> beyond = -level_direction(touch.normal) * shape_.width();
    const Ints<L> cell =
        touch.cell + Ints<L>{floor_to_int(beyond.x + 0.5F),
                             1 + floor_to_int(shape_.width() * limits_.climb_grade),
                             floor_to_int(beyond.z + 0.5F)};
    return active && !probe_.any_solid(CellRange<L>{cell, cell}, active);
  }

  [[gnu::noinline]] Mask is_gentle_run(const Touch<L>& touch, const Floats<L>& motion, Int top,
                                       Mask active) const {
    const Floats<L>& normal = touch.normal;
    const Mask along_x = abs(normal.x) >= abs(normal.z);
    const Int out = select(select(along_x, normal.x, normal.z) > 0.0F, Int(1), Int(-1));
    Ints<L> foot = {touch.cell.x + zero_unless(along_x, out), touch.cell.y,
                    touch.cell.z + zero_unless(!along_x, out)};
    for (Mask sinking = active; any(sinking);) {
      sinking = sinking && foot.y >= top - max(step_rows_, Int(1));
      sinking = sinking && !probe_.any_solid(CellRange<L>{foot, foot}, sinking);
      foot.y = select(sinking, foot.y - 1, foot.y);
    }
    return internal::is_gentle_run(probe_, CellRange<L>{foot, foot}, normal, motion, shape_.width(),
                                   limits_.climb_grade, active);
  }

  P& probe_;
  const RoundShape<L, P>& shape_;
  const MoveLimits& limits_;
  Int step_rows_;
  Int stand_rows_;
};

}  // namespace talus::internal
