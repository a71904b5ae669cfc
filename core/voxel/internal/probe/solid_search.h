// Finding the solid in a range that has the lowest score: the nearest, or the first to be hit.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "talus/core/voxel/internal/base/precise_lanes.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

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

/// Halves cubes from the size of the world down, best first, and passes over those that are clear
/// or cannot beat the best. It costs in proportion to the surface that comes close to winning.
template <class Score, class Bound>
class CubeSearch {
 public:
  CubeSearch(const TreeProbe& probe, const CellBox& box, Score& score, Bound& bound,
             BestSolid<PreciseLanes>& best)
      : probe_(probe),
        box_(intersect(box, probe.voxels().bounds)),
        score_(score),
        bound_(bound),
        best_(best) {}

  void run() {
    if (box_.empty()) return;
    int level = 0;
    while (1 << level < largest(box_.max - box_.min)) ++level;
    search(box_, std::max(level, kChunkLevel));
  }

 private:
  struct Cube {
    double bound;
    Cell corner;
    bool solid;
  };

  /// Searches the cubes of `level` that `part` reaches: at most two on each axis.
  void search(const CellBox& part, int level) {
    std::array<Cube, 8> cubes{};
    std::size_t count = 0;
    for_each_cube(part, level, [&](const Cell& corner) {
      const Coverage coverage = probe_.voxels().coverage(corner, level);
      if (coverage == Coverage::kNone) return true;
      const Cube cube = {bound_(corner, 1 << level), corner, coverage == Coverage::kWhole};
      std::size_t place = count++;
      for (; place > 0 && cube.bound < cubes[place - 1].bound; --place)
        cubes[place] = cubes[place - 1];
      cubes[place] = cube;
      return true;
    });
    for (const Cube& cube : std::span(cubes).first(count)) {
      if (probe_.met_gap()) return;
      if (best_.found ? cube.bound >= best_.score : cube.bound > best_.score) return;
      if (level == kChunkLevel && probe_.voxels().chunk_entry(cube.corner).is_gap()) {
        probe_.note_gap(cube_at(cube.corner, level));
      } else if (cube.solid) {
        best_.offer(cube.corner, 1 << level, score_(cube.corner, 1 << level, true), true);
      } else {
        search(intersect(box_, cube_at(cube.corner, level)), level - 1);
      }
    }
  }

  const TreeProbe& probe_;
  CellBox box_;
  Score& score_;
  Bound& bound_;
  BestSolid<PreciseLanes>& best_;
};

/// `score(corner, edge, lanes)` scores a cube that is all solid, and `bound(corner, edge)` gives no
/// more than the score of anything within a cube.
template <class L, Probe<L> P, class Score, class Bound>
TALUS_INLINE void search_solid(P& probe, const CellRange<L>& range, typename L::Mask active,
                               Score score, Bound bound, BestSolid<L>& best) {
  if constexpr (std::is_same_v<L, PreciseLanes>) {
    if (active) CubeSearch(probe, range.box(), score, bound, best).run();
  } else {
    probe.for_each_solid(range, active,
                         [&](const Ints<L>& cell, typename L::Mask lanes) TALUS_INLINE_LAMBDA {
                           best.offer(cell, 1, score(cell, 1, lanes), lanes);
                         });
  }
}

}  // namespace talus::internal
