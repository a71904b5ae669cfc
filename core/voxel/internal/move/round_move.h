// How a sphere or capsule moves.
//
// In the air it slides along whatever it meets. On the ground it moves level: ground ahead and low
// steps lift it, all else is an upright wall, and at the end it comes back down. So it never creeps
// down an edge, keeps its speed up a slope, and cannot be flung over a wall.
#pragma once

#include "talus/core/voxel/internal/move/move_options.h"
#include "talus/core/voxel/internal/move/move_result.h"
#include "talus/core/voxel/internal/move/round_shape.h"

namespace talus::internal {

/// The last surfaces that a body met without getting any farther.
template <class L>
class SlidePlanes {
 public:
  using Mask = typename L::Mask;
  using Float = typename L::Float;

  TALUS_INLINE void add(const Floats<L>& normal, Mask got_farther) {
    older_ = select(got_farther, Floats<L>{}, old_);
    old_ = select(got_farther, Floats<L>{}, newest_);
    newest_ = normal;
  }

  /// What is left of `v` along one plane, or along the crease of two. Three leave nothing.
  TALUS_INLINE Floats<L> clip(const Floats<L>& v) const {
    const Floats<L> along = v - newest_ * min(Float(0), dot(v, newest_));
    const Floats<L> crease = {old_.y * newest_.z - old_.z * newest_.y,
                              old_.z * newest_.x - old_.x * newest_.z,
                              old_.x * newest_.y - old_.y * newest_.x};
    const Float sine_squared = dot(crease, crease);
    const Mask in_crease = dot(along, old_) < 0.0F && sine_squared > 1e-8F;
    const Floats<L> creased = crease * (dot(v, crease) / max(sine_squared, Float(1e-8F)));
    const Float into_third = dot(creased, older_);
    const Mask cornered =
        into_third < 0.0F && into_third * into_third > dot(creased, creased) * 1e-8F;
    return select(in_crease, select(cornered, Floats<L>{}, creased), along);
  }

 private:
  // Zero where there is none.
  Floats<L> newest_;
  Floats<L> old_;
  Floats<L> older_;
};

template <class L, Probe<L> P>
class RoundMover {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;

  Floats<L> moved;
  Floats<L> velocity;
  Mask met_wall = false;
  Mask met_ceiling = false;
  Mask grounded = false;
  Ints<L> ground_cell;

  TALUS_INLINE RoundMover(P& probe, const RoundShape<L, P>& shape, const MoveLimits& limits)
      : probe_(probe), shape_(shape), limits_(limits) {}

  TALUS_INLINE void move(const Floats<L>& motion, Mask active) {
    const Mask descending = motion.y <= 0.0F;
    remaining_ = motion;
    const BestSolid<L> ground = shape_.ground(moved, limits_.slope_cosine, active && descending);
    land(ground.corner.y + ground.edge, ground.found);

    SlidePlanes<L> planes;
    Int slides = 0;
    for (Mask moving = active; any(moving);) {
      const Touch<L> touch = shape_.sweep(moved, remaining_, moving);
      const Floats<L> advance = remaining_ * touch.t;
      moved = select(moving, moved + advance, moved);
      moving = touch.found;
      if (!any(moving)) break;
      remaining_ = remaining_ - advance;
      back_off(touch, moving && touch.depth > Float(kTouch / 2));

      const Mask climbed = climb(touch, moving && walking_ && touch.normal.y >= 0.0F);
      const Mask landed = moving && !walking_ && descending && is_ground(touch);
      const Mask sliding = moving && !climbed && !landed;
      land(touch.cell.y + 1, landed);

      const Floats<L> normal = select(walking_, level_direction(touch.normal), touch.normal);
      planes.add(select(sliding, normal, {}), !sliding || dot(advance, advance) > 1e-6F);
      remaining_ = planes.clip(remaining_);
      velocity = select(sliding, planes.clip(velocity), velocity);
      const Mask ceiling = touch.normal.y <= -limits_.slope_cosine;
      met_ceiling = met_ceiling || (sliding && ceiling);
      met_wall = met_wall || (sliding && !ceiling && (walking_ || !is_ground(touch)));

      slides = select(sliding, slides + 1, slides);
      moving = moving && slides < kMaxSlides && dot(remaining_, motion) > 0.0F;
    }
    settle(motion, active);
  }

 private:
  /// Motion left after this many is dropped, which is always safe.
  static constexpr int kMaxSlides = 12;

  TALUS_INLINE Mask is_ground(const Touch<L>& touch) const {
    return touch.found && touch.normal.y >= limits_.slope_cosine;
  }

  TALUS_INLINE static Float level_length(const Floats<L>& v) { return sqrt(v.x * v.x + v.z * v.z); }

  /// Zero for a vector that is straight up or down.
  TALUS_INLINE static Floats<L> level_direction(const Floats<L>& v) {
    const Float length = max(level_length(v), Float(1e-20F));
    return {v.x / length, 0, v.z / length};
  }

  TALUS_INLINE void land(Int level, Mask where) {
    walking_ = walking_ || where;
    level_ = select(where, level, level_);
    remaining_.y = select(where, Float(0), remaining_.y);
    velocity.y = select(where, Float(0), velocity.y);
  }

  /// Small pushes, each no deeper than a touch, must not add up. So it backs out of what it has
  /// met, unless it is wedged, and would overlap the other side.
  TALUS_INLINE void back_off(const Touch<L>& touch, Mask pressed) {
    if (!any(pressed)) return;
    const Floats<L> way = touch.normal * touch.depth;
    moved = select(pressed && !shape_.sweep(moved, way, pressed).found, moved + way, moved);
  }

  /// Lifts the shape level with the top of what it has met, if that is ground or a step.
  TALUS_INLINE Mask climb(const Touch<L>& touch, Mask climbing) {
    const Mask slope = is_ground(touch);
    Ints<L> top = {touch.cell.x, touch.cell.y + 1, touch.cell.z};
    for (Mask rising = climbing && !slope; any(rising);) {
      climbing = climbing && !(rising && top.y > level_ + limits_.step_rows);
      rising = probe_.any_solid(CellRange<L>{top, top}, rising && climbing);
      top.y = select(rising, top.y + 1, top.y);
    }
    const Float rise = zero_unless(climbing, shape_.rise_to(top.y, moved));
    climbing = climbing && rise > Float(kTouch / 2);
    if (!any(climbing)) return false;
    climbing = climbing && !shape_.sweep(moved, {0, rise, 0}, climbing).found;
    Floats<L> raised = {moved.x, moved.y + rise, moved.z};

    // A slow body would come down on the very rim of a step, too steep to stand on, and slide back.
    // So it is carried just far enough over the edge to be on ground.
    const Mask step = climbing && !slope;
    if (any(step)) {
      const Floats<L> outward = level_direction(touch.normal);
      const Float short_by = level_length(touch.normal) - limits_.slope_sine * 0.999F;
      const Float carry = zero_unless(step, max(Float(0), shape_.radius() * short_by));
      const Mask blocked = shape_.sweep(raised, outward * -carry, step).found;
      raised = raised - outward * carry;
      const Touch<L> landing =
          shape_.sweep(raised, {0, -rise - Float(kGroundReach), 0}, step && !blocked);
      climbing = climbing && (slope || is_ground(landing));
      const Float spent = min(carry, max(Float(0), -dot(remaining_, outward)));
      remaining_ = select(climbing, remaining_ + outward * spent, remaining_);
    }
    moved = select(climbing, raised, moved);
    lifted_ = select(climbing, lifted_ + rise, lifted_);
    level_ = select(climbing, top.y, level_);
    return climbing;
  }

  /// Finds the ground. A walker first comes back down from what lifted it, and snaps down a step.
  TALUS_INLINE void settle(const Floats<L>& motion, Mask active) {
    const BestSolid<L> ground = shape_.ground(moved, limits_.slope_cosine, active);
    grounded = ground.found;
    ground_cell = shape_.cell_of(ground, moved);
    const Mask dropping = walking_ && !grounded && lifted_ + limits_.snap > 0.0F;
    if (!any(dropping)) return;

    const Float reach = lifted_ + limits_.snap + Float(kGroundReach);
    const Touch<L> first = shape_.sweep(moved, {0, -reach, 0}, dropping);
    const Float drop = reach * first.t;
    Floats<L> place = {moved.x, moved.y - drop, moved.z};
    Mask landed = is_ground(first);
    Ints<L> cell = first.cell;

    // Leaving a step, it catches on the steep rim. Carry it clear, as `climb` carries it on.
    const Floats<L> outward = level_direction(first.normal);
    Mask caught = first.found && !landed && limits_.snap > 0 && dot(outward, motion) > 0.0F;
    if (any(caught)) {
      const Floats<L> carry = outward * (shape_.radius() * (1.0F - level_length(first.normal)));
      caught = caught && !shape_.sweep(place, carry, caught).found;
      const Floats<L> rest = {0, drop - reach, 0};
      const Touch<L> second = shape_.sweep(place + carry, rest, caught);
      place = select(is_ground(second), place + carry + rest * second.t, place);
      cell = select(is_ground(second), second.cell, cell);
      landed = landed || is_ground(second);
    }
    moved.y = select(dropping, moved.y - min(drop, lifted_), moved.y);
    moved = select(landed, place, moved);
    ground_cell = select(landed, cell, ground_cell);
    grounded = grounded || landed;
  }

  P& probe_;
  const RoundShape<L, P>& shape_;
  const MoveLimits& limits_;

  Floats<L> remaining_;
  Mask walking_ = false;
  Int level_ = 0;  // The top of the cell that a walker last stood on.
  Float lifted_ = 0;
};

/// As `move_box`. `Real` is `L`, or `PreciseLanes`.
template <class Real, class L, Probe<L> P>
TALUS_INLINE typename L::Mask move_round(P& probe, const ShapeInput<L>& input,
                                         const MoveLimits& limits, typename L::Mask active,
                                         MoveLanes<L>& result) {
  const RoundShape<Real, P> shape(probe, input.centre, input.half, input.radius);
  const Floats<Real> motion =
      per_axis(TALUS_AXIS(axis) { return to_real<Real>(input.travel[axis]); });
  probe.focus(shape.cells({}, motion, kGroundReach), Masks<Real>{});
  const auto buried = shape.overlap({}, active).found;
  active = active && !buried;

  RoundMover<Real, P> mover(probe, shape, limits);
  mover.velocity =
      per_axis(TALUS_AXIS(axis) { return typename Real::Float(result.velocity[axis]); });
  mover.move(motion, active);

  for_each_axis(TALUS_AXIS(axis) {
    result.position[axis] =
        select(active, input.centre[axis] + to_double(mover.moved[axis]), result.position[axis]);
    result.velocity[axis] = to_float(mover.velocity[axis]);
  });
  result.set(mover.met_wall, MoveFlags::kWall);
  result.set(mover.met_ceiling, MoveFlags::kCeiling);
  result.set(mover.grounded, MoveFlags::kGrounded);
  result.ground = select(mover.grounded, mover.ground_cell, result.ground);
  return buried;
}

}  // namespace talus::internal
