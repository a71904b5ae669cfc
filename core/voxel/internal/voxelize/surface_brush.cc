#include "talus/core/voxel/internal/voxelize/fixed_mesh.h"

namespace talus::internal {
namespace {

class SurfaceBrush final : public GeometryBrush {
 public:
  SurfaceBrush(const TriangleMesh& mesh, const VoxelizeJob& job)
      : GeometryBrush(job, mesh.materials, mesh.material),
        mesh_(mesh, job),
        bins_(mesh_.size(), job.run,
              [&](std::size_t index, ChunkBins::Add add) { add_chunks(triangle(index), 0, add); }) {
    expect(bins_.size());
  }

 private:
  /// One that lies between two layers of voxels is nudged into the layer behind it. So a floor at a
  /// round height keeps that height.
  TALUS_INLINE FixedTriangle triangle(std::size_t index) const {
    FixedTriangle corners = mesh_[index];
    for (int axis = 0; axis < 3; ++axis) {
      const std::int32_t level = corners[0][axis];
      if (level % kFixedVoxel != 0 || corners[1][axis] != level || corners[2][axis] != level)
        continue;
      const std::int64_t facing = normal_of(corners)[axis];
      for (FixedPoint& corner : corners) corner[axis] += int{facing < 0} - int{facing > 0};
    }
    return corners;
  }

  Cover cover_within(const CellBox& cells) const override {
    return {bins_.find(cells) == bins_.size() ? Coverage::kNone : Coverage::kPartial};
  }

  void draw(const Cell& corner, ChunkCanvas& canvas) const override {
    const CellBox chunk = cube_at(corner, kChunkLevel);
    for (const std::uint32_t index : bins_.items(bins_.find(chunk))) {
      const Material paint = material_of(index);
      for_each_cube_on(triangle(index), chunk, 0, 0,
                       [&](const Cell& cell) { canvas.set(cell, paint); });
    }
  }

  FixedMesh mesh_;
  ChunkBins bins_;
};

}  // namespace

std::unique_ptr<Brush> brush_of(const TriangleMesh& mesh, const VoxelizeJob& job) {
  return mesh.solid ? solid_brush_of(mesh, job) : std::make_unique<SurfaceBrush>(mesh, job);
}

}  // namespace talus::internal
