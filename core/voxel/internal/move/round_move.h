// How a sphere or capsule moves.
//
// On the ground it moves level, and no farther than it is asked to. What it can climb lifts it, all
// else is an upright wall, and at the end it comes straight back down. So it keeps its pace on a
// slope, never creeps, and cannot be flung over a wall.
//
// In the air it slides along whatever it meets. A face too steep to stand on first stops its level
// motion as an upright wall would, so that pushing into a cliff neither lifts it nor holds it up.
#pragma once

#include <type_traits>

#include "talus/core/voxel/internal/move/move_result.h"
#include "talus/core/voxel/internal/move/round_footing.h"
#include "talus/core/voxel/internal/move/slide_planes.h"

namespace talus::internal {

template <class L, CellProbe<L> P>
class RoundMover {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;

  Floats<L> moved;
  Floats<L> velocity;
  Mask buried = false;
  /// It has gone so far up or down that floats are too coarse. The rest is then worthless.
  Mask too_far = false;
  Mask met_wall = false;
  Mask met_ceiling = false;
  Touch<L> ground;
  Wall<L> wall;

  TALUS_INLINE RoundMover(P& probe, const RoundShape<L, P>& shape, const MoveLimits& limits,
                          Int step_rows, Int snap_rows, Float snap)
      : probe_(probe),
        shape_(shape),
        limits_(limits),
        footing_(probe, shape, limits, step_rows, snap_rows),
        snap_(snap) {}

  TALUS_INLINE void move(const Floats<L>& motion, Mask active) {
    const Mask descending = motion.y <= 0.0F;
    wish_ = motion;
    const Touch<L> support = start(motion, active);
    active = active && !buried;
    land(footing_.is_ground(support, moved, active && descending), motion);
    // This spares a body that is walking up a slope a sweep, which would only find its support.
    if (const Mask uphill = walking_ && dot(wish_, support.normal) < 0.0F; any(uphill))
      climb(support, motion, uphill);

    Floats<L> remaining = wish_;
    Int slides = 0;

    for (Mask moving = active && !too_far && !is_open_; any(moving);) {
      const Touch<L> touch = shape_.sweep(moved, remaining, moving);
      moved = select(moving, moved + remaining * touch.t, moved);
      moving = touch.found;
      if (!any(moving)) break;
      wish_ = wish_ * (1.0F - touch.t);
      back_off(touch, moving && touch.depth > Float(kTouch / 2));

      const Lift lift = climb(touch, motion, moving && walking_);
      const Mask landed = footing_.is_ground(touch, moved, !walking_ && descending);
      land(landed, motion);
      faces_.forget(landed);
      const Mask sliding = moving && !lift.some && !landed;
      if (any(sliding)) meet(touch, motion, sliding);
      remaining = clip(wish_);
      slides = select(sliding || lift.cut_short, slides + 1, slides);
      moving = moving && slides < kMaxSlides && !too_far;
    }
    if (any(slides > 0)) {
      const Float rising = max(velocity.y, Float(0));
      velocity = clip(velocity);
      velocity.y = min(velocity.y, rising);
    }
    settle(motion, active && !too_far && (support.found || !is_open_));
  }

 private:
  /// Motion left after this many is dropped, which is always safe.
  static constexpr int kMaxSlides = 12;
  /// In voxels, how far up or down this lane type may take a body.
  static constexpr float kFarthest = std::is_same_v<L, PreciseLanes> ? kNoScore : 16;

  struct Lift {
    Mask some = false;
    /// By a ceiling.
    Mask cut_short = false;
  };

  /// Finds whether it is buried, and otherwise what it rests on. In the open, it makes the move.
  TALUS_INLINE Touch<L> start(const Floats<L>& motion, Mask active) {
    const Touch<L> face = shape_.face_below(moved, active);
    const auto above_face = [&](CellRange<L> range) TALUS_INLINE_LAMBDA {
      range.first.y = select(face.found, min(face.cell.y + 1, range.last.y), range.first.y);
      return range;
    };
    if constexpr (ShortcutProbe<P, L>) {
      is_open_ = probe_.is_known_clear(above_face(shape_.cells(moved, motion, Float(kGroundReach))),
                                       active);
      if (is_open_) {
        moved = {motion.x, face.found ? max(motion.y, Float(0)) : motion.y, motion.z};
        return face;
      }
    }
    // One that has found its support need not look at a wall that it only touches.
    const Float margin = select(face.found, Float(-kTouch / 2), Float(kGroundReach));
    Touch<L> support =
        shape_.support(above_face(shape_.cells(moved, moved, margin)), moved, active, &buried);
    support.take(face);
    return support;
  }

  TALUS_INLINE void land(Mask where, const Floats<L>& motion) {
    walking_ = walking_ || where;
    wish_.y = select(where, Float(0), wish_.y);
    // A body that is carried down keeps a velocity that leads up.
    velocity.y = select(where && !(velocity.y * motion.y < 0.0F), Float(0), velocity.y);
  }

  /// Notes a surface that it must slide along.
  TALUS_INLINE void meet(const Touch<L>& touch, const Floats<L>& motion, Mask sliding) {
    const Mask gentle = footing_.is_gentle(touch);
    const Mask upright = sliding && (walking_ || (touch.normal.y >= 0.0F && !gentle));
    walls_.add(level_direction(touch.normal), upright);
    faces_.add(touch.normal, sliding && !walking_);
    const Mask ceiling = touch.normal.y <= -limits_.slope_cosine;
    const Mask is_wall = sliding && !ceiling && (walking_ || !gentle);
    met_ceiling = met_ceiling || (sliding && ceiling);
    met_wall = met_wall || is_wall;
    if (limits_.finds_wall) wall.offer(touch.cell, touch.normal, motion, is_wall);
  }

  [[gnu::noinline]] Floats<L> clip(const Floats<L>& v) const { return faces_.clip(walls_.clip(v)); }

  /// Small pushes, each no deeper than a touch, must not add up. So it backs out of what it has
  /// met, unless it is wedged, and would overlap the other side.
  TALUS_INLINE void back_off(const Touch<L>& touch, Mask sunk) {
    if (!any(sunk)) return;
    const Floats<L> way = touch.normal * touch.depth;
    moved = select(sunk && !shape_.sweep(moved, way, sunk).found, moved + way, moved);
  }

  /// Lifts a walker level with the top of what it has met, if it may climb that, or as far toward
  /// it as there is headroom.
  [[gnu::noinline]] Lift climb(const Touch<L>& touch, const Floats<L>& motion, Mask climbing) {
    if (!any(climbing)) return {};
    Int top = 0;
    climbing = footing_.is_climbable(touch, moved, motion, top, climbing);
    if (!any(climbing)) return {};
    const Float wanted = zero_unless(climbing, max(Float(0), shape_.rise_to(top, moved)));
    too_far = too_far || (climbing && moved.y + wanted > kFarthest);
    const Touch<L> ceiling = shape_.sweep_upright(moved, wanted, climbing && !too_far);
    const Float rise = wanted * ceiling.t;
    climbing = climbing && rise > Float(kTouch / 2);
    moved.y = select(climbing, moved.y + rise, moved.y);
    lifted_ = select(climbing, lifted_ + rise, lifted_);
    return {climbing, climbing && ceiling.found};
  }

  /// Finds the ground. A walker first comes back down from what lifted it, and snaps down a step.
  TALUS_INLINE void settle(const Floats<L>& motion, Mask active) {
    ground = shape_.face_below(moved, active);
    const Mask dropping = active && walking_ && !ground.found && lifted_ + snap_ > 0.0F;
    if (any(dropping)) drop(motion, dropping);
    if (!any(active = active && !ground.found)) return;
    CellRange<L> below = shape_.cells(moved, moved, Float(kGroundReach));
    below.last.y = shape_.row_under_core(moved);
    if (!any(active = active && below.first.y <= below.last.y)) return;

    Touch<L> support = shape_.support(below, moved, active, nullptr);
    support.found = footing_.is_ground(support, moved, active);
    ground.take(support);
  }

  TALUS_INLINE void drop(const Floats<L>& motion, Mask dropping) {
    const Float wanted = lifted_ + snap_ + Float(kGroundReach);
    const Float reach = min(wanted, Float(kFarthest));
    Touch<L> touch = shape_.sweep_upright(moved, -reach, dropping);
    too_far = too_far || (dropping && !touch.found && wanted > reach);
    const Float fall = reach * touch.t;
    // A body at rest must not sink by a rounding at every step.
    const Mask rests = lifted_ == 0.0F && fall <= Float(kGroundReach);
    Floats<L> place = {moved.x, select(rests, moved.y, moved.y - fall), moved.z};
    const Mask met = touch.found;
    touch.found = footing_.is_ground(touch, place, dropping);
    const Mask caught = met && !touch.found;
    // Held up by a face that it could not have climbed, it may need more than its snap to get off.
    const Mask too_high = caught && fall < lifted_;
    if (any(caught))
      slide_down(touch, place, reach - fall + zero_unless(too_high, level_length(motion)), motion,
                 caught);
    moved.y = select(dropping, moved.y - min(fall, lifted_), moved.y);
    moved = select(touch.found || too_high, place, moved);
    ground.take(touch);
  }

  /// A walker that is over the foot of a steep face comes down on that. It slides from there toward
  /// the ground, by `depth` at most, and no farther from its start than it was asked to go.
  [[gnu::noinline]] void slide_down(Touch<L>& touch, Floats<L>& place, Float depth,
                                    const Floats<L>& motion, Mask sliding) const {
    Floats<L> face = touch.normal;
    SlidePlanes<L> planes;
    planes.add(touch.normal, sliding);
    for (int slide = 0; slide < 6 && any(sliding); ++slide) {
      Floats<L> way = planes.clip({0.0F, -depth, 0.0F});
      // Where that would lead too far, it goes less far out from the face, and so less far down.
      const Float excess = max(Float(0), level_length(place + way) - level_length(motion));
      way = way - level_direction(place + way) * excess;
      const Float into = min(Float(0), dot(way, face));
      way.y = min(Float(0), way.y - into / max(face.y, Float(1e-3F)));
      Touch<L> next = shape_.sweep(place, way, sliding);
      place = select(sliding, place + way * next.t, place);
      depth = depth + way.y * next.t;
      planes.add(next.normal, next.found);
      planes.forget(!next.found);
      face = select(next.found, next.normal, {});

      next.found = footing_.is_ground(next, place, sliding);
      touch.take(next);
      sliding = sliding && !next.found;
    }
  }

  P& probe_;
  const RoundShape<L, P>& shape_;
  const MoveLimits& limits_;
  Footing<L, P> footing_;
  Float snap_;
  /// The motion that is left, before any surface has clipped it.
  Floats<L> wish_;
  /// The surfaces that it has met: those that stop level motion, stood upright, and in the air all
  /// of them as they are.
  SlidePlanes<L> walls_;
  SlidePlanes<L> faces_;
  /// There is nothing near its path, except perhaps a face that it starts on.
  Mask is_open_ = false;
  Mask walking_ = false;
  Float lifted_ = 0;
};

/// As `move_box`, but it also leaves those that go too far for `Real`, which is `L` or
/// `PreciseLanes`.
template <class Real, class L, CellProbe<L> P>
TALUS_INLINE typename L::Mask move_round(P& probe, const ShapeInput<L>& input,
                                         const StepLimits<L>& steps, const MoveLimits& limits,
                                         typename L::Mask active, MoveLanes<L>& result) {
  const auto real = [](const auto& v) TALUS_INLINE_LAMBDA {
    return Floats<Real>{to_real<Real>(v.x), to_real<Real>(v.y), to_real<Real>(v.z)};
  };
  const auto single = [](const Floats<Real>& v) TALUS_INLINE_LAMBDA {
    return Floats<L>{to_float(v.x), to_float(v.y), to_float(v.z)};
  };
  const RoundShape<Real, P> shape(probe, input.centre, input.half, input.radius);
  const Floats<Real> motion = real(input.travel);
  probe.focus(shape.cells({}, motion, typename Real::Float(kGroundReach)), Masks<Real>{});

  RoundMover<Real, P> mover(probe, shape, limits, steps.step_rows, steps.snap_rows, steps.snap);
  mover.velocity = real(result.velocity);
  mover.move(motion, active);
  const auto left = mover.buried || mover.too_far;
  active = active && !left;

  const Doubles<L> end =
      per_axis(TALUS_AXIS(axis) { return input.centre[axis] + to_double(mover.moved[axis]); });
  result.position = select(active, end, result.position);
  result.velocity = select(active, single(mover.velocity), result.velocity);
  result.set(active && mover.met_wall, MoveFlags::kWall);
  result.set(active && mover.met_ceiling, MoveFlags::kCeiling);
  result.set(active && mover.ground.found, MoveFlags::kGrounded);
  result.ground = select(active && mover.ground.found, mover.ground.cell, result.ground);
  if (limits.finds_wall)
    result.wall.offer(mover.wall.cell, single(mover.wall.normal), input.motion,
                      active && mover.met_wall);
  return left;
}

}  // namespace talus::internal
