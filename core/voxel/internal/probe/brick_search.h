#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/probe/best_solid.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"

namespace talus::internal {

/// Searches around one body that is many voxels wide. Of each brick it drops, a mask at a time, the
/// cells that hide behind a solid neighbour, and scores only those of the rest that are in reach.
/// That leaves a few corners and edges of the surface.
class BrickSearch {
 public:
  TALUS_INLINE explicit BrickSearch(const Vicinity<PreciseLanes>& near)
      : anchor_(side_by_side(near.anchor)),
        start_low_(side_by_side(vector_cast<float>(near.low))),
        start_high_(side_by_side(vector_cast<float>(near.high))),
        motion_(side_by_side(vector_cast<float>(near.motion))),
        reach_squared_(to_float((near.radius + kPadding) * (near.radius + kPadding))) {
    const double longest = largest(per_axis(TALUS_AXIS(axis) { return abs(near.motion[axis]); }));
    good_enough_ = longest > 0 ? kAtOnce / longest : 0;
    // On a path along one axis, the box passes a cell's neighbour before it reaches the cell.
    const int axes = int{near.motion.x != 0} + int{near.motion.y != 0} + int{near.motion.z != 0};
    for_each_axis(TALUS_AXIS(axis) {
      const double end = axes > 1 ? near.low[axis] + near.motion[axis] : near.low[axis];
      hidden_from_[axis] = near.anchor[axis] - floor_to_int(-max(near.low[axis], end));
      hidden_before_[axis] = near.anchor[axis] - floor_to_int(-min(near.low[axis], end)) - 1;
    });
  }

  /// Whether floats are exact enough, and enough cells are hidden, for this to pay.
  TALUS_INLINE static bool suits(const CellBox& box, const Vicinity<PreciseLanes>& near) {
    constexpr int kLargestEdge = 128;
    constexpr double kLongestDrift = 6;
    const Point far = per_axis(TALUS_AXIS(axis) { return abs(near.motion[axis]); });
    const double second = max(min(far.x, far.y), min(max(far.x, far.y), far.z));
    return largest(box.max - box.min) <= kLargestEdge && second <= kLongestDrift &&
           is_within(near.low, 8 * kLargestEdge);
  }

  /// It stops at a score that is as good as zero.
  template <class Score>
  TALUS_INLINE void run(const TreeProbe& probe, const CellBox& box, Score& score,
                        BestSolid<PreciseLanes>& best) {
    const CellBox inside = intersect(box, probe.voxels().bounds);
    if (inside.empty()) return;
    shorten_to(best.score);
    const auto search_brick = [&](const Cell& corner, std::uint64_t bits) TALUS_INLINE_LAMBDA {
      if (!reaches(corner, 1 << kBrickLevel)) return true;
      for (bits &= ~hidden(corner, bits); bits != 0; bits &= bits - 1) {
        const Cell cell = voxel_cell(corner, first_set(bits));
        if (!reaches(cell, 1)) continue;
        const Cell seen = upright(probe.up(), cell);
        best.offer(seen, 1, score(seen, 1, true), true);
        if (best.found && best.score <= good_enough_) return false;
        shorten_to(best.score);
      }
      return true;
    };
    bool met_gap = false;
    for_each_solid_brick(probe.voxels(), inside, met_gap, search_brick);
    if (met_gap) probe.note_gap(inside);
  }

 private:
  /// Voxels: far more than the rounding of these floats.
  static constexpr double kPadding = 2e-3;
  /// Voxels: an impact this soon is one with something that the body is resting against.
  static constexpr double kAtOnce = 1e-8;

  TALUS_INLINE void shorten_to(double fraction) {
    const AxisFloats motion = motion_ * to_float(min(fraction, 1.0));
    low_ = start_low_ + min(motion, AxisFloats{});
    high_ = start_high_ + max(motion, AxisFloats{});
  }

  TALUS_INLINE bool reaches(const Cell& corner, float edge) const {
    const AxisFloats low = to_float(side_by_side(corner) - anchor_);
    const AxisFloats gap = max(max(low - high_, low_ - (low + edge)), AxisFloats{});
    const AxisFloats squares = gap * gap;
    return squares[0] + squares[1] + squares[2] <= reach_squared_;
  }

  /// The cells of a brick whose neighbour toward the box is solid. Of cells that are alongside the
  /// box on an axis, and so tie, this leaves the lowest.
  TALUS_INLINE std::uint64_t hidden(const Cell& corner, std::uint64_t bits) const {
    const auto along = [&](int axis, int stride) TALUS_INLINE_LAMBDA {
      const auto layers_before = [&](int cell) TALUS_INLINE_LAMBDA {
        return (1U << min(max(cell - corner[axis], 0), 4)) - 1;
      };
      return (bits << stride & kLayerBits[axis][~layers_before(hidden_from_[axis]) & 0b1110]) |
             (bits >> stride & kLayerBits[axis][layers_before(hidden_before_[axis]) & 0b0111]);
    };
    return along(kY, 1) | along(kX, 4) | along(kZ, 16);
  }

  AxisInts anchor_;
  AxisFloats start_low_;
  AxisFloats start_high_;
  AxisFloats motion_;
  /// Around the box, as far along its path as could still win.
  AxisFloats low_ = {};
  AxisFloats high_ = {};
  float reach_squared_;
  double good_enough_ = 0;
  Cell hidden_from_;
  Cell hidden_before_;
};

}  // namespace talus::internal
