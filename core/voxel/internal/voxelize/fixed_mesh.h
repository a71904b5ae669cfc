#pragma once

#include <cstddef>
#include <vector>

#include "talus/core/voxel/internal/voxelize/chunk_bins.h"
#include "talus/core/voxel/internal/voxelize/geometry_brush.h"
#include "talus/core/voxel/internal/voxelize/triangle_cubes.h"

namespace talus::internal {

/// A mesh whose vertices are in fixed-point voxels.
class FixedMesh {
 public:
  FixedMesh(const TriangleMesh& mesh, const VoxelizeJob& job);

  std::size_t size() const { return triangles_.size(); }

  TALUS_INLINE FixedTriangle operator[](std::size_t triangle) const {
    const auto& [a, b, c] = triangles_[triangle];
    return {vertices_[a], vertices_[b], vertices_[c]};
  }

  /// Whether each edge is followed as often one way as the other, so that the mesh has a winding
  /// number. Throws `Error`, naming an edge, if the mesh is not closed at all. Vertices that have
  /// one place are one vertex.
  bool is_oriented(const VoxelScale& scale) const;

 private:
  [[noreturn]] void throw_open(const VoxelScale& scale) const;

  std::vector<FixedPoint> vertices_;
  std::span<const std::array<std::uint32_t, 3>> triangles_;
};

/// Adds each chunk whose inside, grown by `padding`, the triangle passes through.
void add_chunks(const FixedTriangle& triangle, int padding, ChunkBins::Add add);

/// For `TriangleMesh::solid`.
std::unique_ptr<Brush> solid_brush_of(const TriangleMesh& mesh, const VoxelizeJob& job);

}  // namespace talus::internal
