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

  /// Takes the contact of `other` where that has one.
  TALUS_INLINE void take(const Touch& other) {
    found = found || other.found;
    cell = select(other.found, other.cell, cell);
    normal = select(other.found, other.normal, normal);
  }
};

/// Places are given as `moved`, a displacement from where the shape started. They are measured from
/// the cell it started in, so the edge of the world is as exact as its centre.
template <class L, CellProbe<L> P>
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
  TALUS_INLINE Float width() const { return (max(core_.x, core_.z) + radius_) * 2.0F; }

  /// How far the shape must rise to have its lowest point on the level `y`.
  TALUS_INLINE Float rise_to(Int y, const Floats<L>& moved) const {
    return to_real<L>(y - anchor_.y) - (start_.y + moved.y) + core_.y + radius_;
  }

  /// The cells under the shape's bounds, grown by `margin`, anywhere between two places.
  TALUS_INLINE CellRange<L> cells(const Floats<L>& moved, const Floats<L>& to, Float margin) const {
    const Floats<L> reach = per_axis(TALUS_AXIS(axis) { return core_[axis] + radius_ + margin; });
    return {per_axis(TALUS_AXIS(axis) {
              return anchor_[axis] +
                     floor_to_int(start_[axis] + min(moved[axis], to[axis]) - reach[axis]);
            }),
            per_axis(TALUS_AXIS(axis) {
              return anchor_[axis] +
                     floor_to_int(start_[axis] + max(moved[axis], to[axis]) + reach[axis]);
            })};
  }

  /// The nearest solid that the shape overlaps by more than a touch. Its score is the square of its
  /// distance from the core.
  [[gnu::noinline]] BestSolid<L> overlap(const Floats<L>& moved, Mask active) const {
    const Floats<L> centre = start_ + moved;
    const auto bound = [&](const auto& corner, int edge) TALUS_INLINE_LAMBDA {
      const Floats<L> offset = obstacle(corner, edge, centre).offset();
      return dot(offset, offset);
    };
    const auto score = [&](const Ints<L>& corner, int edge, Mask /*lanes*/)
                           TALUS_INLINE_LAMBDA { return bound(corner, edge); };
    const Float deep = radius_ - Float(kTouch);
    BestSolid<L> best = {.score = deep * deep};
    search_solid(probe_, cells(moved, moved, Float(-kTouch / 2)), vicinity(centre, {}, deep),
                 active, score, bound, best);
    return best;
  }

  /// The cell that holds its centre.
  TALUS_INLINE Ints<L> middle(const Floats<L>& moved) const {
    return per_axis(
        TALUS_AXIS(axis) { return anchor_[axis] + floor_to_int(start_[axis] + moved[axis]); });
  }

  /// The highest row that it can rest on.
  TALUS_INLINE Int row_under_core(const Floats<L>& moved) const {
    return anchor_.y + floor_to_int(start_.y + moved.y - core_.y) - 1;
  }

  /// The face under its lowest point, if it rests on that, as most walkers do.
  TALUS_INLINE Touch<L> face_below(const Floats<L>& moved, Mask active) const {
    Ints<L> under = middle(moved);
    under.y = anchor_.y + floor_to_int(start_.y + moved.y - core_.y - radius_ + 0.5F) - 1;
    const Float depth = rise_to(under.y + 1, moved);
    const Mask level = depth >= Float(-kGroundReach) && depth <= Float(kTouch / 2);
    return {.found = probe_.any_solid(CellRange<L>{under, under}, active && level),
            .cell = under,
            .normal = {0.0F, 1.0F, 0.0F}};
  }

  /// The flattest contact that it has from below, among the cells of `range`. Unless `buried` is
  /// null,
  /// one that overlaps any of those gets that instead.
  [[gnu::noinline]] Touch<L> support(const CellRange<L>& range, const Floats<L>& moved, Mask active,
                                     Mask* buried) const {
    const Floats<L> centre = start_ + moved;
    const Float reach = radius_ + Float(kGroundReach);
    const Float deep = buried != nullptr ? radius_ - Float(kTouch) : Float(0);
    const auto rate = [&](const Floats<L>& offset, Mask below) TALUS_INLINE_LAMBDA {
      const Float squared = dot(offset, offset);
      // Above zero, which would end a search before it has ruled out an overlap.
      const Float tilt = offset.x * offset.x + offset.z * offset.z + Float(1e-30F);
      return select(squared <= deep * deep, Float(-1),
                    select(below && squared <= reach * reach, tilt, Float(kNoScore)));
    };
    const auto bound = [&](const auto& corner, int edge) {
      return rate(obstacle(corner, edge, centre).offset(), true);
    };
    const auto score = [&](const Ints<L>& corner, int edge, Mask /*lanes*/) TALUS_INLINE_LAMBDA {
      const Floats<L> offset = obstacle(corner, edge, centre).offset();
      return rate(offset, offset.y > 0.0F);
    };
    BestSolid<L> best = {.score = reach * reach};
    search_solid(probe_, range, vicinity(centre, {}, reach), active, score, bound, best);
    if (buried != nullptr) *buried = best.found && best.score < 0.0F;
    best.found = best.found && best.score > 0.0F;
    if (!any(best.found)) return {};
    return describe(best, moved);
  }

  /// What the shape first runs into, on its way from `moved` by `motion`.
  [[gnu::noinline]] Touch<L> sweep(const Floats<L>& moved, const Floats<L>& motion,
                                   Mask active) const {
    return sweep_along<RoundPath<L>>(moved, motion, active);
  }

  /// The same straight up, or down if `rise` is negative.
  [[gnu::noinline]] Touch<L> sweep_upright(const Floats<L>& moved, Float rise, Mask active) const {
    return sweep_along<VerticalPath<L>>(moved, {0.0F, rise, 0.0F}, active);
  }

  /// The cell of `best` that is nearest to the shape.
  TALUS_INLINE Ints<L> cell_of(const BestSolid<L>& best, const Floats<L>& moved) const {
    if (best.edge == 1) return best.corner;
    return per_axis(TALUS_AXIS(axis) {
      return min(max(middle(moved)[axis], best.corner[axis]), best.corner[axis] + (best.edge - 1));
    });
  }

  /// From the nearest point of a cell to that of the core.
  TALUS_INLINE Floats<L> offset_from(const Ints<L>& cell, const Floats<L>& moved) const {
    return obstacle(cell, 1, start_ + moved).offset();
  }

  /// The cell, normal and depth at which the shape meets `best`.
  TALUS_INLINE Touch<L> describe(const BestSolid<L>& best, const Floats<L>& moved) const {
    Ints<L> cell = select(best.found, cell_of(best, moved), anchor_);
    Floats<L> offset = offset_from(cell, moved);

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

  TALUS_INLINE Vicinity<L> vicinity(const Floats<L>& centre, const Floats<L>& motion,
                                    Float reach) const {
    return {anchor_, centre - core_, centre + core_, motion, reach};
  }

  template <class Path>
  TALUS_INLINE Touch<L> sweep_along(const Floats<L>& moved, const Floats<L>& motion,
                                    Mask active) const {
    const Path path(motion, radius_);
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
    const auto range_of = [&](Float from, Float to) TALUS_INLINE_LAMBDA {
      CellRange<L> range = cells(moved + motion * from, moved + motion * to, Float(-kTouch / 2));
      if constexpr (std::is_same_v<Path, VerticalPath<L>>) {
        // Only the leading end can meet anything.
        const Mask down = motion.y < 0.0F;
        const Int row = anchor_.y + floor_to_int(centre.y + select(down, -core_.y, core_.y));
        range.first.y = select(down, range.first.y, max(range.first.y, row));
        range.last.y = select(down, min(range.last.y, row), range.last.y);
      }
      return range;
    };
    Float begin = 0;
    for (Mask going = active && longest > 0.0F; any(going);) {
      Float end = min(begin + stretch, Float(1));
      CellRange<L> range = range_of(begin, end);
      // Each lane first runs on to a stretch that has solid, so that they all solve at once.
      if constexpr (!Number<Float>) {
        for (Mask clear = going && end < 1.0F; any(clear); clear = clear && going && end < 1.0F) {
          clear = clear && !probe_.any_solid(range, clear);
          if (!any(clear)) break;
          going = going && (!clear || end < best.score);
          begin = select(clear, end, begin);
          end = min(begin + stretch, Float(1));
          range = range_of(begin, end);
        }
      }
      search_solid(probe_, range, vicinity(centre, motion, radius_), going, score, bound, best);
      going = going && end < best.score;
      begin = end;
    }
    if (!any(best.found)) return {};
    Touch<L> touch = describe(best, moved + motion * best.score);
    touch.t = best.score;
    return touch;
  }

  P& probe_;
  Ints<L> anchor_;
  Floats<L> start_;  // The centre, from the anchor's corner.
  Floats<L> core_;
  Float radius_;
};

}  // namespace talus::internal
