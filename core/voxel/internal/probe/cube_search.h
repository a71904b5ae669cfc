#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "talus/core/voxel/internal/probe/best_solid.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

namespace talus::internal {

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

  /// Searches the cubes of `level` that `cells` reaches: at most two on each axis.
  void search(const CellBox& cells, int level) {
    std::array<Cube, 8> cubes{};
    std::size_t count = 0;
    for_each_cube(cells, level, [&](const Cell& corner) {
      const Coverage coverage = probe_.voxels().coverage(corner, level);
      if (coverage == Coverage::kNone) return true;
      const Cube cube = {bound_(upright(probe_.up(), corner), 1 << level), corner,
                         coverage == Coverage::kWhole};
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
        const Cell seen = upright(probe_.up(), cube.corner);
        best_.offer(seen, 1 << level, score_(seen, 1 << level, true), true);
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

}  // namespace talus::internal
