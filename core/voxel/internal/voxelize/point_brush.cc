#include "talus/core/voxel/internal/voxelize/chunk_bins.h"
#include "talus/core/voxel/internal/voxelize/extent.h"
#include "talus/core/voxel/internal/voxelize/geometry_brush.h"

namespace talus::internal {
namespace {

class PointBrush final : public GeometryBrush {
 public:
  PointBrush(const PointCloud& cloud, const VoxelizeJob& job)
      : GeometryBrush(job, cloud.materials, cloud.material),
        points_(cloud.points),
        scale_(job.scale),
        bins_(points_.size(), job.run,
              [&](std::size_t point, ChunkBins::Add add) { add(cell_of(point)); }) {
    if (material() != kAir) require_room(bins_, points_.size(), scale_.size, job.store);
    expect(bins_.size());
  }

 private:
  Cell cell_of(std::size_t point) const {
    return per_axis(TALUS_AXIS(axis) {
      return floor_to_int(scale_.position_in_voxels(points_[point][axis], axis));
    });
  }

  Cover cover_within(const CellBox& cells) const override {
    return {bins_.find(cells) == bins_.size() ? Coverage::kNone : Coverage::kPartial};
  }

  void draw(const Cell& corner, ChunkCanvas& canvas) const override {
    for (const std::uint32_t point : bins_.items(bins_.find(cube_at(corner, 0))))
      canvas.set(cell_of(point), material_of(point));
  }

  std::span<const Point> points_;
  VoxelScale scale_;
  ChunkBins bins_;
};

}  // namespace

std::unique_ptr<Brush> brush_of(const PointCloud& cloud, const VoxelizeJob& job) {
  return std::make_unique<PointBrush>(cloud, job);
}

}  // namespace talus::internal
