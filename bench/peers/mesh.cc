// A mesher on bit masks, so that the cost of meshing does not flatter Talus.

#include "talus/bench/peers/mesh.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace talus::bench {
namespace {

/// A bit for each face of one slice of a chunk.
using Plane = std::array<std::uint32_t, kChunkEdge>;

/// A chunk and a layer of its neighbours: bit x + 1 of [z + 1][y + 1] is voxel (x, y, z).
using Rows = std::array<std::array<std::uint64_t, kChunkEdge + 2>, kChunkEdge + 2>;

std::uint64_t solid_bits_of_eight(const Material* materials) {
  constexpr std::uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, materials, sizeof bytes);
  const std::uint64_t top_bits = (((bytes & kLowBits) + kLowBits) | bytes) & ~kLowBits;
  return (top_bits >> 7) * 0x0102040810204080 >> 56;
}

Rows solid_rows(const DenseGrid& grid, const Cell& corner) {
  Rows rows = {};
  const bool has_left = corner.x > grid.box.min.x;
  const bool has_right = corner.x + kChunkEdge < grid.box.max.x;
  for (int z = 0; z < kChunkEdge + 2; ++z) {
    for (int y = 0; y < kChunkEdge + 2; ++y) {
      const Cell start = corner + Cell{0, y - 1, z - 1};
      if (!grid.box.contains(start)) continue;
      const Material* row = &grid.materials[grid.index(start)];
      std::uint64_t bits = has_left && row[-1] != kAir ? 1 : 0;
      for (int x = 0; x < kChunkEdge; x += 8) bits |= solid_bits_of_eight(row + x) << (x + 1);
      if (has_right && row[kChunkEdge] != kAir) bits |= std::uint64_t{2} << kChunkEdge;
      rows[z][y] = bits;
    }
  }
  return rows;
}

/// Covers a plane's bits with rectangles. `origin` is the corner of its first face.
void merge(Plane& plane, const Cell& origin, const Cell& along_bits, const Cell& along_rows,
           bool reversed, Mesh& mesh) {
  for (int row = 0; row < kChunkEdge; ++row) {
    while (plane[row] != 0) {
      const int first = std::countr_zero(plane[row]);
      const int width = std::countr_one(plane[row] >> first);
      const auto run = static_cast<std::uint32_t>(((std::uint64_t{1} << width) - 1) << first);
      int end = row;
      for (; end < kChunkEdge && (plane[end] & run) == run; ++end) plane[end] &= ~run;
      const auto at = [&](int bit, int line) {
        return vector_cast<float>(origin + along_bits * bit + along_rows * line);
      };
      Quad quad = {at(first, row), at(first + width, row), at(first + width, end), at(first, end)};
      if (reversed) std::swap(quad[1], quad[3]);
      mesh.push_back(quad);
    }
  }
}

void add_chunk(const DenseGrid& grid, const Cell& corner, Mesh& mesh) {
  constexpr Cell kX = {1, 0, 0};
  constexpr Cell kY = {0, 1, 0};
  constexpr Cell kZ = {0, 0, 1};
  const Rows rows = solid_rows(grid, corner);
  for (const int side : {-1, 1}) {
    std::array<std::array<Plane, kChunkEdge>, 3> planes = {};
    for (int z = 0; z < kChunkEdge; ++z) {
      for (int y = 0; y < kChunkEdge; ++y) {
        const std::uint64_t row = rows[z + 1][y + 1];
        const auto facing = [&](std::uint64_t neighbours) {
          return static_cast<std::uint32_t>((row & ~neighbours) >> 1);
        };
        for (auto bits = facing(side > 0 ? row >> 1 : row << 1); bits != 0; bits &= bits - 1) {
          planes[0][std::countr_zero(bits)][z] |= 1U << y;
        }
        planes[1][y][z] = facing(rows[z + 1][y + 1 + side]);
        planes[2][z][y] = facing(rows[z + 1 + side][y + 1]);
      }
    }
    for (int slice = 0; slice < kChunkEdge; ++slice) {
      const int level = slice + (side > 0 ? 1 : 0);
      merge(planes[0][slice], corner + kX * level, kY, kZ, side < 0, mesh);
      merge(planes[1][slice], corner + kY * level, kX, kZ, side > 0, mesh);
      merge(planes[2][slice], corner + kZ * level, kX, kY, side < 0, mesh);
    }
  }
}

}  // namespace

Mesh greedy_mesh(const DenseGrid& grid, const CellBox& chunks) {
  Mesh mesh;
  for_each_cell(chunks, kChunkEdge, [&](const Cell& corner) { add_chunk(grid, corner, mesh); });
  return mesh;
}

}  // namespace talus::bench
