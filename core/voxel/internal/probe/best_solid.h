#pragma once

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/precise_lanes.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

/// The best cube of solid so far. Only a search in `PreciseLanes` finds cubes larger than a cell.
template <class L>
struct BestSolid {
  /// Until one is found, the highest score worth having.
  typename L::Float score;
  typename L::Mask found = false;
  Ints<L> corner;
  int edge = 1;

  /// Of equal scores the lowest cell wins, by y, then x, then z, whatever order they come in.
  TALUS_INLINE void offer(const Ints<L>& cell, int cube_edge, typename L::Float value,
                          typename L::Mask active) {
    const auto lower =
        cell.y < corner.y ||
        (cell.y == corner.y && (cell.x < corner.x || (cell.x == corner.x && cell.z < corner.z)));
    const auto better = active && (value < score || (value == score && (lower || !found)));
    score = select(better, value, score);
    corner = select(better, cell, corner);
    found = found || better;
    if (cube_edge != edge && any(better)) edge = cube_edge;
  }
};

/// A box on a straight path, counted from `anchor`. Only solid that comes within `radius` of it
/// can score, and solid that is nearer to it on every axis scores no worse. If the box moves, a
/// score is a fraction of `motion`.
template <class L>
struct Vicinity {
  Ints<L> anchor;
  Floats<L> low;
  Floats<L> high;
  Floats<L> motion;
  typename L::Float radius;
};

template <class L>
TALUS_INLINE Vicinity<L> upright(UpAxis up, const Vicinity<L>& near) {
  return {upright(up, near.anchor), upright(up, near.low), upright(up, near.high),
          upright(up, near.motion), near.radius};
}

}  // namespace talus::internal
