// A sphere or capsule against one box of solid.
//
// Both are a core, which is a box, grown by a radius. Growing the solid by the core instead leaves
// a point, the shape's centre, and its distance from a box.
#pragma once

#include <limits>

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/precise_lanes.h"
#include "talus/core/voxel/internal/base/tolerances.h"

namespace talus::internal {

constexpr float kNoScore = std::numeric_limits<float>::infinity();

/// A box of solid, grown by a shape's core, as seen from the shape's centre.
template <class L>
struct Obstacle {
  Floats<L> low;
  Floats<L> high;

  /// From its nearest point to the centre.
  TALUS_INLINE Floats<L> offset() const {
    using Float = typename L::Float;
    return per_axis(
        TALUS_AXIS(axis) { return max(Float(0), -high[axis]) - max(Float(0), low[axis]); });
  }
};

/// A centre's straight path, from `t` 0 to 1.
template <class L>
class RoundPath {
 public:
  using Mask = typename L::Mask;
  using Float = typename L::Float;

  TALUS_INLINE RoundPath(const Floats<L>& motion, Float radius)
      : backward_(per_axis(TALUS_AXIS(axis) { return motion[axis] < 0.0F; })),
        speed_(per_axis(TALUS_AXIS(axis) { return abs(motion[axis]); })),
        pace_(per_axis(TALUS_AXIS(axis) { return 1.0F / max(speed_[axis], Float(1e-20F)); })),
        radius_(radius) {}

  /// When the shape first touches `obstacle`, if it would go on to overlap it; else `kNoScore`.
  /// A time after `limit` may be given as `kNoScore` too.
  ///
  /// The squared distance is convex in time, and is one quadratic for as long as the centre stays
  /// between the same planes of the obstacle. So this solves it piece by piece, while it falls.
  TALUS_INLINE Float impact(const Obstacle<L>& obstacle, Float limit, Mask active) const {
    const Floats<L> near = per_axis(TALUS_AXIS(axis) {
      return select(backward_[axis], -obstacle.high[axis], obstacle.low[axis]);
    });
    const Floats<L> far = per_axis(TALUS_AXIS(axis) {
      return select(backward_[axis], -obstacle.low[axis], obstacle.high[axis]);
    });
    Float t =
        max(Float(0),
            largest(per_axis(TALUS_AXIS(axis) { return (near[axis] - radius_) * pace_[axis]; })));
    const Float past =
        smallest(per_axis(TALUS_AXIS(axis) { return (far[axis] + radius_) * pace_[axis]; }));
    active = active && t <= min(past, limit);

    const Float deep = radius_ - Float(kTouch);
    Float touch = kNoScore;
    Mask overlaps = false;
    while (any(active)) {
      Floats<L> offset;
      Floats<L> velocity;
      Float piece_end = 1;
      for_each_axis(TALUS_AXIS(axis) {
        const Float enter = near[axis] * pace_[axis];
        const Float leave = far[axis] * pace_[axis];
        const Mask before = t < enter;
        const Mask outside = before || t >= leave;
        offset[axis] =
            zero_unless(outside, t * speed_[axis] - select(before, near[axis], far[axis]));
        velocity[axis] = zero_unless(outside, speed_[axis]);
        piece_end = min(piece_end, select(before, enter, select(outside, Float(1), leave)));
      });
      const Piece piece = {dot(velocity, velocity), -dot(offset, velocity), dot(offset, offset)};
      active = active && piece.closing > 0.0F;
      const Float touches = t + piece.time_to(radius_);
      touch = select(active && touches <= piece_end, min(touch, touches), touch);
      overlaps = overlaps || (active && t + piece.time_to(deep) <= piece_end);
      active = active && !overlaps && piece_end < 1.0F;
      t = piece_end;
    }
    return select(overlaps, touch, Float(kNoScore));
  }

 private:
  /// The squared distance after a time `s` is `speed * s^2 - 2 * closing * s + distance`.
  struct Piece {
    Float speed;
    Float closing;
    Float distance;

    TALUS_INLINE Float time_to(Float radius) const {
      const Float excess = max(Float(0), distance - radius * radius);
      const Float discriminant = closing * closing - speed * excess;
      // This form of the smaller root takes no difference of near-equal numbers.
      const Float time = excess / (closing + sqrt(max(Float(0), discriminant)));
      return select(discriminant >= 0.0F, time, Float(kNoScore));
    }
  };

  Masks<L> backward_;
  Floats<L> speed_;
  Floats<L> pace_;
  Float radius_;
};

/// The same for a path straight up or down, which has a closed form.
template <class L>
class VerticalPath {
 public:
  using Mask = typename L::Mask;
  using Float = typename L::Float;

  TALUS_INLINE VerticalPath(const Floats<L>& motion, Float radius)
      : down_(motion.y < 0.0F), length_(max(abs(motion.y), Float(1e-20F))), radius_(radius) {}

  TALUS_INLINE Float impact(const Obstacle<L>& obstacle, Float /*limit*/, Mask active) const {
    const Floats<L> offset = obstacle.offset();
    const Float aside = offset.x * offset.x + offset.z * offset.z;
    const Float ahead = select(down_, -obstacle.high.y, obstacle.low.y);
    const Float deep = radius_ - Float(kTouch);
    const Float left = max(Float(0), ahead - length_);
    const Float travel = max(Float(0), ahead - sqrt(max(Float(0), radius_ * radius_ - aside)));
    return select(active && ahead >= 0.0F && aside + left * left < deep * deep, travel / length_,
                  Float(kNoScore));
  }

 private:
  Mask down_;
  Float length_;
  Float radius_;
};

}  // namespace talus::internal
