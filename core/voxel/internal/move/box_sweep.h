// A box on a straight path, as the cells it covers.
//
// Each time a leading face crosses into a new layer of cells, that layer alone is probed. Taking
// those crossings in time order is an exact sweep, at any speed. A face that would end no more than
// a touch into a layer never crosses into it.
#pragma once

#include <limits>
#include <type_traits>

#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/cell_range.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

namespace talus::internal {

/// An axis that the box does not travel up is mirrored, cell `i` becoming `~i`, so its leading face
/// always rises. A box that is not rising therefore leads with its feet.
template <class L>
class BoxSweep {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;
  using Double = typename L::Double;

  TALUS_INLINE explicit BoxSweep(const ShapeInput<L>& box) : box_(box) {
    for_each_axis(TALUS_AXIS(axis) {
      mirror_[axis] = select(box.motion[axis] > 0.0F, Int(0), Int(-1));
      const Double sign = to_double(mirror_[axis] | 1);
      const Double front = box.centre[axis] * sign + box.half[axis];
      const Double back = box.centre[axis] * sign - box.half[axis] + kTouch;
      first_lead_[axis] = ~floor_to_int(-front + kTouch);
      last_lead_[axis] = ~floor_to_int(-(front + box.travel[axis] * sign) + kTouch);
      gap_[axis] = to_float(to_double(first_lead_[axis] + 1) - front);
      span_[axis] = ~floor_to_int(box.half[axis] * -2.0 + kTouch);
      first_trail_[axis] = floor_to_int(back);
      trail_offset_[axis] = min(to_float(back - to_double(first_trail_[axis])), Float(kBelowOne));
      // Slowed by a few roundings, so that the box never lets go of a cell too early.
      trail_speed_[axis] = abs(box.motion[axis]) * (1 - 0x1p-21F);
      pace_[axis] = 1.0F / max(abs(box.motion[axis]), Float(1e-20F));
    });
    lead_ = first_lead_;
    trail_ = first_trail_;
  }

  TALUS_INLINE Masks<L> backward() const {
    return per_axis(TALUS_AXIS(axis) { return mirror_[axis] != 0; });
  }

  /// The cells that it covers now.
  TALUS_INLINE CellRange<L> cells() const { return unmirrored(trail_, lead_); }

  /// The cells that it has yet to cover, and those it covers now.
  TALUS_INLINE CellRange<L> cells_to_come() const { return unmirrored(trail_, last_lead_); }

  /// The layer of cells just ahead of it `on` an axis.
  TALUS_INLINE CellRange<L> layer(const Masks<L>& on) const {
    const Ints<L> front = lead_after(on);
    return unmirrored(
        per_axis(TALUS_AXIS(axis) { return select(on[axis], front[axis], trail_[axis]); }), front);
  }

  /// `cells()` and `layer(on)` together.
  TALUS_INLINE CellRange<L> cells_after(const Masks<L>& on) const {
    return unmirrored(trail_, lead_after(on));
  }

  /// Whether it starts with its feet on a boundary between cells, and is not rising.
  TALUS_INLINE Mask starts_on_a_level() const {
    return mirror_.y != 0 && gap_.y <= static_cast<float>(kGroundReach);
  }

  TALUS_INLINE Mask has_crossings_left() const {
    return on_any_axis(per_axis(TALUS_AXIS(axis) { return lead_[axis] < last_lead_[axis]; }));
  }

  /// Moves up to the next crossing, but not through it. Idle lanes cross on no axis.
  TALUS_INLINE Crossing<L> approach(Mask active) {
    auto crossing = Crossing<L>::first_of(per_axis(TALUS_AXIS(axis) {
      const Float t = (to_float(lead_[axis] - first_lead_[axis]) + gap_[axis]) * pace_[axis];
      return select(lead_[axis] < last_lead_[axis], max(Float(0), t), Float(kNever));
    }));
    crossing.t = min(crossing.t, Float(1));
    crossing.on = per_axis(TALUS_AXIS(axis) { return crossing.on[axis] && active; });
    trail_to(zero_unless(active, crossing.t));
    return crossing;
  }

  TALUS_INLINE void cross(const Masks<L>& on, Mask where) {
    for_each_axis(
        TALUS_AXIS(axis) { lead_[axis] = lead_[axis] + zero_unless(on[axis] && where, Int(1)); });
  }

  /// Ends its motion on an axis, flush against the layer ahead.
  TALUS_INLINE void stop(int axis, Mask where) {
    stopped_[axis] = stopped_[axis] || where;
    last_lead_[axis] = select(where, lead_[axis], last_lead_[axis]);
    trail_[axis] = select(where, lead_[axis] - span_[axis], trail_[axis]);
    first_trail_[axis] = select(where, trail_[axis], first_trail_[axis]);
    trail_speed_[axis] = select(where, Float(0), trail_speed_[axis]);
  }

  TALUS_INLINE const Masks<L>& stopped() const { return stopped_; }

  /// Lifts a box that has stopped on the ground by whole cells.
  TALUS_INLINE void lift(Int rows) {
    lead_.y = lead_.y - rows;
    last_lead_.y = last_lead_.y - rows;
    trail_.y = trail_.y - rows;
    first_trail_.y = first_trail_.y - rows;
  }

  /// Its centre once it has no crossings left.
  TALUS_INLINE Doubles<L> end() const {
    return per_axis(TALUS_AXIS(axis) {
      const Double free = box_.centre[axis] + box_.travel[axis];
      const Double flush =
          (to_double(lead_[axis] + 1) - box_.half[axis]) * to_double(mirror_[axis] | 1);
      return select(stopped_[axis], flush + 0.0, free);
    });
  }

  /// Ends the sweep of each box that has only air ahead of it, and in `start`, its
  /// first cells. Returns those.
  template <ShortcutProbe<L> P>
  TALUS_INLINE Mask finish_if_clear(const P& probe, const CellRange<L>& start, Mask active) {
    CellRange<L> all = cells_to_come();
    // Stopping on the ground can let go of a row.
    all.last.y = max(all.last.y, start.last.y);
    if constexpr (std::is_same_v<P, TreeProbe>) {
      // The bounds of a long path hold far more than it passes, so leaps are quicker.
      const CellBox near = intersect(all.box(), upright(probe.up(), probe.voxels().bounds));
      active = active && (near.empty() || largest(near.max - near.min) <= 128);
    }
    const Mask clear = probe.is_known_clear(all, active);
    lead_ = select(clear, last_lead_, lead_);
    return clear;
  }

  /// Leaps over empty space on a long path, in strides that double while they meet nothing.
  template <Probe<L> P>
  TALUS_INLINE void skip_clear_space(const P& probe, Mask active) {
    if constexpr (std::is_same_v<P, TreeProbe>) {
      if (active && largest(last_lead_ - lead_) >= 2 * kShortestStride) leap(probe);
    }
  }

 private:
  static constexpr float kNever = std::numeric_limits<float>::infinity();
  static constexpr int kShortestStride = 4;
  static constexpr float kBelowOne = 1 - 0x1p-24F;

  TALUS_INLINE CellRange<L> unmirrored(const Ints<L>& low, const Ints<L>& high) const {
    return {per_axis(TALUS_AXIS(axis) {
              return min(low[axis] ^ mirror_[axis], high[axis] ^ mirror_[axis]);
            }),
            per_axis(TALUS_AXIS(axis) {
              return max(low[axis] ^ mirror_[axis], high[axis] ^ mirror_[axis]);
            })};
  }

  TALUS_INLINE Ints<L> lead_after(const Masks<L>& on) const {
    return per_axis(TALUS_AXIS(axis) { return lead_[axis] + zero_unless(on[axis], Int(1)); });
  }

  TALUS_INLINE void trail_to(Float t) {
    for_each_axis(TALUS_AXIS(axis) {
      const Int trail = first_trail_[axis] + to_int(trail_offset_[axis] + t * trail_speed_[axis]);
      trail_[axis] = max(trail_[axis], min(trail, lead_[axis]));
    });
  }

  void leap(const TreeProbe& probe) {
    const Point speed = per_axis([&](int axis) {
      return lead_[axis] < last_lead_[axis] ? abs(to_double(box_.motion[axis])) : 0.0;
    });
    const auto lead_at = [&](double t) {
      return per_axis([&](int axis) {
        if (speed[axis] == 0) return lead_[axis];
        const int crossings = floor_to_int(min(t, 1.01) * speed[axis] - gap_[axis]) + 1;
        return min(max(first_lead_[axis] + crossings, lead_[axis]), last_lead_[axis]);
      });
    };
    double t = approach(true).t;
    for (double stride = kShortestStride; stride >= kShortestStride && has_crossings_left();) {
      // Rounding blurs when a crossing falls, so look a little farther than the leap, and land
      // short.
      const double until = t + stride / largest(speed);
      const CellRange<L> ahead = unmirrored(trail_, lead_at(until * (1 + 1e-6)));
      if (!probe.is_known_clear(ahead, true)) {
        stride /= 2;
        continue;
      }
      t = until;
      stride *= 2;
      lead_ = lead_at(t * (1 - 1e-6));
      trail_to(to_float(min(t * (1 - 1e-6), 1.0)));
    }
  }

  const ShapeInput<L>& box_;
  Ints<L> mirror_;
  Masks<L> stopped_;
  Ints<L> span_;  // From its trailing cell to its leading one, when that face is flush.

  // The cell that the leading face is in: at the start, now, and at the end.
  Ints<L> first_lead_;
  Ints<L> lead_;
  Ints<L> last_lead_;
  Floats<L> gap_;   // From the leading face's start to its first crossing.
  Floats<L> pace_;  // Time a cell.

  Ints<L> first_trail_;
  Ints<L> trail_;
  Floats<L> trail_offset_;
  Floats<L> trail_speed_;
};

}  // namespace talus::internal
