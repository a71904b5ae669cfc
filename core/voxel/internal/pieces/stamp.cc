#include <cmath>
#include <optional>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/base/rotation.h"
#include "talus/core/voxel/internal/edit/brushes.h"
#include "talus/core/voxel/internal/tree/survey.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/pieces.h"

namespace talus {
namespace internal {
namespace {

Aabb around_turned(const Aabb& box, const Rotation& turn) {
  const Point half = (box.max - box.min) * 0.5;
  const Point centre = turn(box.min + half);
  const Point reach = per_axis(TALUS_AXIS(axis) {
    return abs(turn.axes.x[axis]) * half.x + abs(turn.axes.y[axis]) * half.y +
           abs(turn.axes.z[axis]) * half.z;
  });
  return {centre - reach, centre + reach};
}

Point floored(const Point& point) {
  return per_axis(TALUS_AXIS(axis) { return std::floor(point[axis]); });
}

/// The cells of `world` that a box in voxels touches.
CellBox cells_within(const CellBox& world, const Aabb& box) {
  return clip(world, floored(box.min), floored(box.max) + Point{1, 1, 1});
}

/// Looks each voxel's centre up in another world, as that was when the brush was made.
class StampBrush final : public Brush {
 public:
  /// The source's cell (0, 0, 0) starts at `corner`, and its voxels are `scale` wide.
  StampBrush(const CellBox& world, const VoxelStore& source, const Point& corner,
             const Rotation& turn, double scale)
      : Brush({}, kVaried), source_(source), corner_(corner), back_(turn.inverse()), scale_(scale) {
    if (source.view().bounds.empty()) return;
    const Aabb solid = to_aabb(source.view().bounds);
    const CellBox cells = cells_within(
        world, shifted(around_turned({solid.min * scale, solid.max * scale}, turn), corner));
    set_cells(cells, cells);
  }

  void paint(ChunkPainter& chunk, const CellBox& cells) const override {
    const Occupancy& voxels = source_.view();
    for_each_cube(cells, kBrickLevel, [&](const Cell& corner) {
      if (!reaches_solid(cube_at(corner, kBrickLevel))) return true;
      BrickMaterials materials = {};
      std::uint64_t chosen = 0;
      for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
        const Point centre = vector_cast<double>(voxel_cell(corner, voxel)) + Point{0.5, 0.5, 0.5};
        const Cell cell = vector_cast<std::int32_t>(floored(back_(in_source(centre))));
        const Entry brick = voxels.brick_entry(cell);
        if (!voxels.is_solid(brick, cell)) continue;
        materials[voxel] = voxels.material(brick, cell);
        chosen |= std::uint64_t{1} << voxel;
      }
      chunk.replace(corner, chosen & brick_bits(corner, cells), materials);
      return true;
    });
  }

 private:
  /// Before it is turned back.
  Point in_source(const Point& point) const { return (point - corner_) * (1 / scale_); }

  bool reaches_solid(const CellBox& cells) const {
    const Aabb box = {in_source(to_aabb(cells).min), in_source(to_aabb(cells).max)};
    return any_solid(source_.view(), cells_within(source_.world(), around_turned(box, back_)));
  }

  Cover cover_within(const CellBox& cells) const override {
    return {reaches_solid(cells) ? Coverage::kPartial : Coverage::kNone};
  }

  /// A fork, since the source may be the world that is painted.
  VoxelStore source_;
  Point corner_;
  Rotation back_;
  double scale_;
};

}  // namespace
}  // namespace internal

CellBox stamp(VoxelTerrainCollider& terrain, const VoxelTerrainCollider& piece, const Pose& pose,
              const EditOptions& options) {
  const internal::DefaultFloatMode float_mode;
  const std::optional<internal::Rotation> turn = internal::Rotation::of(pose.rotation);
  if (!turn) throw Error("the pose's rotation is not of unit length");
  const Point corner =
      internal::scale_of(terrain).position_in_voxels(pose.position + (*turn)(piece.origin()));
  if (!internal::is_within(corner, 5e8F)) throw Error("the pose must be within 5e8 voxels");
  if (piece.streamed_bounds()) throw Error("a streamed world cannot be stamped");
  const double scale = piece.voxel_size() / terrain.voxel_size();
  if (scale < 1e-3 || scale > 1e3)
    throw Error("the piece's voxels must be within 1000 times the size of the terrain's");
  const internal::StampBrush brush(terrain.octree().world_cells(),
                                   internal::store_of(piece.octree()), corner, *turn, scale);
  if (internal::count_cubes(brush.bounds(), 0) > 1 << 30)
    throw Error("the piece's bounds cover more than 2^30 cells: stamp a part of it at a time");
  return paint(internal::state_of(terrain), brush, internal::in_one_range, options);
}

}  // namespace talus
