// Where a mesh crosses the columns of one chunk. Everything here is in upright axes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "talus/core/material.h"
#include "talus/core/voxel/internal/voxelize/triangle_cubes.h"
#include "talus/core/voxel/stream.h"

namespace talus::internal {

/// A column is the line through the centres of its voxels. It is `x + kChunkSize * z`.
constexpr int kChunkColumns = kChunkSize * kChunkSize;

class ChunkCrossings {
 public:
  struct Crossing {
    /// How many of the chunk's voxels in the column have their centres under it.
    int rows;
    /// 1 or -1, by which way the triangle faces.
    int winding;
    Material material;
    /// The next one down, or -1.
    int next;
  };

  explicit ChunkCrossings(const Cell& corner) : corner_(corner) { first_.fill(-1); }

  /// A column through an edge or a vertex counts as a little to its +x, and then its +z. So of the
  /// triangles that meet there, it crosses just one on each sheet; and of all chunks, in just one.
  void add(const FixedTriangle& triangle, Material material);

  /// From the top down.
  template <class Visit>
  void for_each(int column, const Visit& visit) const {
    for (int index = first_[column]; index >= 0; index = crossings_[index].next)
      visit(crossings_[index]);
  }

 private:
  void insert(int column, Crossing crossing);

  Cell corner_;
  std::array<int, kChunkColumns> first_;
  std::vector<Crossing> crossings_;
};

}  // namespace talus::internal
