#include "talus/core/voxel/internal/voxelize/fixed_mesh.h"

#include <algorithm>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/voxelize/extent.h"

namespace talus::internal {
namespace {

constexpr std::size_t kVertexGrain = 16'384;

/// A large triangle finds its cubes of this level first, so that the cost of a long, thin one does
/// not follow its bounds.
constexpr int kCoarseLevel = 10;

/// A hash of two numbers in their order: the halves of a wide product, folded together.
std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
  const __uint128_t product =
      __uint128_t{first ^ 0x9E3779B97F4A7C15} * (second ^ 0xD1B54A32D192ED03);
  return static_cast<std::uint64_t>(product ^ product >> 64);
}

}  // namespace

FixedMesh::FixedMesh(const TriangleMesh& mesh, const VoxelizeJob& job)
    : vertices_(mesh.vertices.size()), triangles_(mesh.triangles) {
  job.run(vertices_.size(), kVertexGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Point voxels = job.scale.position_in_voxels(mesh.vertices[i]);
      // One that no triangle uses may be anywhere.
      vertices_[i] = per_axis(TALUS_AXIS(axis) {
        return floor_to_int(std::clamp(voxels[axis], -0x1p18, 0x1p18) * kFixedVoxel + 0.5);
      });
    }
  });
}

bool FixedMesh::is_oriented(const VoxelScale& scale) const {
  // Hashes of the edges cancel if the edges do. That takes no memory, and no sorting.
  std::uint64_t directed = 0;
  std::uint64_t undirected = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    std::array<std::uint64_t, 3> corners = {};
    std::ranges::transform((*this)[i], corners.begin(), [](const FixedPoint& at) {
      return hash_pair(std::uint64_t{to_bits(at.x)} << 32 | to_bits(at.y), to_bits(at.z));
    });
    for (int edge = 0; edge < 3; ++edge) {
      const std::uint64_t forward = hash_pair(corners[edge], corners[(edge + 1) % 3]);
      const std::uint64_t backward = hash_pair(corners[(edge + 1) % 3], corners[edge]);
      directed += forward - backward;
      undirected ^= forward ^ backward;
    }
  }
  if (undirected != 0) throw_open(scale);
  return directed == 0;
}

void FixedMesh::throw_open(const VoxelScale& scale) const {
  using Corner = std::array<std::int32_t, 3>;
  std::vector<std::pair<Corner, Corner>> edges;
  for (std::size_t i = 0; i < size(); ++i) {
    const FixedTriangle triangle = (*this)[i];
    const auto corner = [&](int index) {
      return Corner{triangle[index % 3].x, triangle[index % 3].y, triangle[index % 3].z};
    };
    for (int edge = 0; edge < 3; ++edge) {
      if (corner(edge) != corner(edge + 1))
        edges.emplace_back(std::minmax({corner(edge), corner(edge + 1)}));
    }
  }
  std::ranges::sort(edges);
  std::size_t open = 0;
  while (open + 2 < edges.size() && edges[open] == edges[open + 1]) open += 2;
  const auto place = [&](const Corner& corner) {
    const Point at = scale.position_in_world(
        vector_cast<double>(Cell{corner[0], corner[1], corner[2]}) * (1.0 / kFixedVoxel));
    return "(" + to_text(at.x) + ", " + to_text(at.y) + ", " + to_text(at.z) + ")";
  };
  throw Error("the mesh is not closed, so it has no inside: it is open along the edge from " +
              place(edges[open].first) + " to " + place(edges[open].second));
}

void add_chunks(const FixedTriangle& triangle, int padding, ChunkBins::Add add) {
  const CellBox cells = cells_under(triangle, padding);
  const auto add_within = [&](const CellBox& within) {
    for_each_cube_on(triangle, within, kChunkLevel, padding, add);
  };
  if (largest(cells.max - cells.min) <= 1 << kCoarseLevel) return add_within(cells);
  for_each_cube_on(triangle, cells, kCoarseLevel, padding,
                   [&](const Cell& corner) { add_within(cube_at(corner, kCoarseLevel)); });
}

}  // namespace talus::internal
