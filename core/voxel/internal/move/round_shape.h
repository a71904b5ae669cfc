// A sphere or capsule in the terrain: what it overlaps, stands on and runs into.
#pragma once

#include <type_traits>

#include "talus/core/voxel/internal/move/round_geometry.h"
#include "talus/core/voxel/internal/probe/solid_search.h"

namespace talus::internal {

/// Where a round shape meets the terrain.
template <class L>
struct Touch {
  typename L::Mask found = false;
  typename L::Float t = 1;
  Ints<L> cell;
  Floats<L> normal;
  /// How far the shape is into the cell, along `normal`: a touch at most.
  typename L::Float depth = 0;
};

/// Places are given as `moved`, a displacement from where the shape started. They are measured from
/// the cell it started in, so the edge of the world is as exact as its centre.
template <class L, Probe<L> P>
class RoundShape {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;
  using Float = typename L::Float;

  TALUS_INLINE RoundShape(P& probe, const Doubles<L>& centre, const Doubles<L>& half, Float radius)
      : probe_(probe),
        anchor_(per_axis(TALUS_AXIS(axis) { return floor_to_int(centre[axis]); })),
        start_(per_axis(
            TALUS_AXIS(axis) { return to_real<L>(centre[axis] - to_double(anchor_[axis])); })),
        core_(per_axis(TALUS_AXIS(axis) { return to_real<L>(half[axis]); })),
        radius_(radius) {}

  TALUS_INLINE Float radius() const { return radius_; }

  /// How far the shape must rise to have its lowest point on the level `y`.
  TALUS_INLINE Float rise_to(Int y, const Floats<L>& moved) const {
    return to_real<L>(y - anchor_.y) - (start_.y + moved.y) + core_.y + radius_;
  }

  /// The cells under the shape's bounds, grown by `margin`, anywhere between two places.
  TALUS_INLINE CellRange<L> cells(const Floats<L>& moved, const Floats<L>& to,
                                  double margin) const {
    const Floats<L> reach =
        per_axis(TALUS_AXIS(axis) { return core_[axis] + radius_ + Float(margin); });
    return {per_axis(TALUS_AXIS(axis) {
              return anchor_[axis] +
                     floor_to_int(start_[axis] + min(moved[axis], to[axis]) - reach[axis]);
            }),
            per_axis(TALUS_AXIS(axis) {
              return anchor_[axis] +
                     floor_to_int(start_[axis] + max(moved[axis], to[axis]) + reach[axis]);
            })};
  }

  /// The nearest solid that the shape overlaps by more than a touch.
  TALUS_INLINE BestSolid<L> overlap(const Floats<L>& moved, Mask active) const {
    return nearest(cells(moved, moved, -kTouch / 2), moved, radius_ - Float(kTouch), -1, active);
  }

  /// The nearest ground that the shape touches, of those whose normal's y is `cosine` or more.
  /// Its `score` is not filled in.
  [[gnu::noinline]] BestSolid<L> ground(const Floats<L>& moved, float cosine, Mask active) const {
    CellRange<L> below = cells(moved, moved, kGroundReach);
    const Float highest = start_.y + moved.y - core_.y - radius_ * cosine + Float(kGroundReach);
    below.last.y = anchor_.y + floor_to_int(highest) - 1;
    active = active && below.first.y <= below.last.y;
    const Float reach = radius_ + Float(kGroundReach);

    // Most walkers stand on the face under their centre, and in one row nothing is nearer.
    const Floats<L> centre = start_ + moved;
    const Ints<L> under = {anchor_.x + floor_to_int(centre.x), below.last.y,
                           anchor_.z + floor_to_int(centre.z)};
    const Float height = obstacle(under, 1, centre).offset().y;
    const Mask on_face = probe_.any_solid(
        CellRange<L>{under, under}, active && below.first.y == below.last.y && height <= reach);
    BestSolid<L> best = {.score = 0};
    if (any(active && !on_face)) best = nearest(below, moved, reach, cosine, active && !on_face);
    best.found = best.found || on_face;
    best.corner = select(on_face, under, best.corner);
    return best;
  }

  /// What the shape first runs into, on its way from `moved` by `motion`.
  [[gnu::noinline]] Touch<L> sweep(const Floats<L>& moved, const Floats<L>& motion,
                                   Mask active) const {
    const RoundPath<L> path(motion, radius_);
    const Floats<L> centre = start_ + moved;
    BestSolid<L> best = {.score = 1};
    const auto score = [&](const Ints<L>& corner, int edge, Mask lanes) TALUS_INLINE_LAMBDA {
      return path.impact(obstacle(corner, edge, centre), best.score, lanes);
    };
    const auto bound = [&](const auto& corner, int edge) {
      const Floats<L> offset = obstacle(corner, edge, centre).offset();
      return select(dot(offset, offset) <= radius_ * radius_, Float(0), score(corner, edge, true));
    };

    // A stretch at a time, so that the cells behind the first impact are never tested.
    const Float longest = largest(per_axis(TALUS_AXIS(axis) { return abs(motion[axis]); }));
    const Float stretch =
        std::is_same_v<L, PreciseLanes> ? Float(1) : kStretch / max(longest, Float(kStretch));
    Float begin = 0;
    for (Mask going = active && longest > 0.0F; any(going);) {
      const Float end = min(begin + stretch, Float(1));
      search_solid(probe_, cells(moved + motion * begin, moved + motion * end, -kTouch / 2), going,
                   score, bound, best);
      going = going && end < best.score;
      begin = end;
    }
    if (!any(best.found)) return {};
    Touch<L> touch = describe(best, moved + motion * best.score);
    touch.t = best.score;
    return touch;
  }

  /// The cell of `best` that is nearest to the shape.
  TALUS_INLINE Ints<L> cell_of(const BestSolid<L>& best, const Floats<L>& moved) const {
    if (best.edge == 1) return best.corner;
    return per_axis(TALUS_AXIS(axis) {
      const Int middle = anchor_[axis] + floor_to_int(start_[axis] + moved[axis]);
      return min(max(middle, best.corner[axis]), best.corner[axis] + (best.edge - 1));
    });
  }

  /// The cell, normal and depth at which the shape meets `best`.
  TALUS_INLINE Touch<L> describe(const BestSolid<L>& best, const Floats<L>& moved) const {
    Ints<L> cell = select(best.found, cell_of(best, moved), anchor_);
    Floats<L> offset = obstacle(cell, 1, start_ + moved).offset();

    // Near a seam, rounding can pick the neighbour of the cell that the shape is really on. Its
    // edge is inside the surface, and would tilt the normal.
    const Float slight = min(radius_ * 1e-3F, dot(offset, offset) * 0.25F);
    for_each_axis(TALUS_AXIS(axis) {
      const Mask tilted =
          best.found && offset[axis] != 0.0F && offset[axis] * offset[axis] < slight;
      if (!any(tilted)) return;
      Ints<L> neighbour = cell;
      neighbour[axis] = cell[axis] + select(offset[axis] > 0.0F, Int(1), Int(-1));
      const Mask seam = probe_.any_solid(CellRange<L>{neighbour, neighbour}, tilted);
      cell[axis] = select(seam, neighbour[axis], cell[axis]);
      offset[axis] = select(seam, Float(0), offset[axis]);
    });
    const Float distance = max(sqrt(dot(offset, offset)), Float(1e-20F));
    return {.found = best.found,
            .cell = cell,
            .normal = per_axis(TALUS_AXIS(axis) { return offset[axis] / distance; }),
            .depth = radius_ - distance};
  }

 private:
  /// In voxels. Casts were a quarter slower at 2.
  static constexpr float kStretch = 1;

  TALUS_INLINE Obstacle<L> obstacle(const Ints<L>& corner, int edge,
                                    const Floats<L>& centre) const {
    const Floats<L> low =
        per_axis(TALUS_AXIS(axis) { return to_real<L>(corner[axis] - anchor_[axis]); });
    return {per_axis(TALUS_AXIS(axis) { return low[axis] - centre[axis] - core_[axis]; }),
            per_axis(TALUS_AXIS(axis) {
              return low[axis] + static_cast<float>(edge) - centre[axis] + core_[axis];
            })};
  }

  /// The nearest solid within `reach` of the core, of those whose normal's y is `cosine` or more.
  [[gnu::noinline]] BestSolid<L> nearest(const CellRange<L>& range, const Floats<L>& moved,
                                         Float reach, float cosine, Mask active) const {
    const Floats<L> centre = start_ + moved;
    const auto bound = [&](const auto& corner, int edge) {
      const Floats<L> offset = obstacle(corner, edge, centre).offset();
      return dot(offset, offset);
    };
    const auto score = [&](const Ints<L>& corner, int edge, Mask /*lanes*/) TALUS_INLINE_LAMBDA {
      const Floats<L> offset = obstacle(corner, edge, centre).offset();
      const Float squared = dot(offset, offset);
      return select(offset.y * abs(offset.y) >= squared * (cosine * abs(cosine)), squared,
                    Float(kNoScore));
    };
    BestSolid<L> best = {.score = reach * reach};
    search_solid(probe_, range, active, score, bound, best);
    return best;
  }

  P& probe_;
  Ints<L> anchor_;
  Floats<L> start_;  // The centre, from the anchor's corner.
  Floats<L> core_;
  Float radius_;
};

}  // namespace talus::internal
