#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "talus/bench/peers/mesh.h"

namespace talus::bench {

/// A copy of a grid that meshes its chunks again as craters change them, as a peer's host would.
class ChunkedGrid {
 public:
  /// Is given a chunk's `DenseGrid::index` and its mesh. A carved chunk is wanted quickly.
  using Rebuild = std::function<void(std::size_t chunk, const Mesh& mesh, BuildFor purpose)>;

  ChunkedGrid(const DenseGrid& original, Rebuild rebuild)
      : original_(original), grid_(original), rebuild_(std::move(rebuild)) {
    remesh(grid_.box, BuildFor::kQueries);
  }

  void carve(const Point& centre, double radius) {
    // The faces of the voxels next to the crater change too.
    const CellBox cells = grid_.carve(centre, radius);
    carved_.push_back({cells.min - Cell{1, 1, 1}, cells.max + Cell{1, 1, 1}});
    remesh(carved_.back(), BuildFor::kBuildSpeed);
  }

  void repair() {
    grid_.materials = original_.materials;
    for (const CellBox& cells : carved_) remesh(cells, BuildFor::kQueries);
    carved_.clear();
  }

  /// Calls `visit(chunk, corner)` for the chunks that hold some of `cells`.
  template <class Visit>
  void for_each_chunk(const CellBox& cells, Visit visit) const {
    for_each_cell(intersect(whole_chunks(cells), grid_.box), kChunkEdge,
                  [&](const Cell& corner) { visit(grid_.index(corner), corner); });
  }

 private:
  void remesh(const CellBox& cells, BuildFor purpose) {
    for_each_chunk(cells, [&](std::size_t chunk, const Cell& corner) {
      rebuild_(chunk, greedy_mesh(grid_, whole_chunks({corner, corner + Cell{1, 1, 1}})), purpose);
    });
  }

  const DenseGrid& original_;
  DenseGrid grid_;
  Rebuild rebuild_;
  std::vector<CellBox> carved_;
};

}  // namespace talus::bench
