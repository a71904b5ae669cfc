// Finding the solid in a range that has the lowest score: the nearest, or the first to be hit.
#pragma once

#include <type_traits>

#include "talus/core/voxel/internal/probe/brick_search.h"
#include "talus/core/voxel/internal/probe/cube_search.h"

namespace talus::internal {

/// `score(corner, edge, lanes)` scores a cube that is all solid, and `bound(corner, edge)` gives no
/// more than the score of anything within a cube.
template <class L, CellProbe<L> P, class Score, class Bound>
TALUS_INLINE void search_solid(P& probe, const CellRange<L>& range, const Vicinity<L>& near,
                               typename L::Mask active, Score score, Bound bound,
                               BestSolid<L>& best) {
  if constexpr (std::is_same_v<L, PreciseLanes>) {
    if (!active) return;
    // These two search in the host's axes, and score in upright ones.
    const CellBox box = upright(probe.up(), range.box());
    if (BrickSearch::suits(box, near)) {
      BrickSearch(upright(probe.up(), near)).run(probe, box, score, best);
    } else {
      CubeSearch(probe, box, score, bound, best).run();
    }
  } else {
    probe.for_each_solid(range, active,
                         [&](const Ints<L>& cell, typename L::Mask lanes) TALUS_INLINE_LAMBDA {
                           best.offer(cell, 1, score(cell, 1, lanes), lanes);
                         });
  }
}

}  // namespace talus::internal
