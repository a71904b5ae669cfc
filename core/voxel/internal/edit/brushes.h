// The brushes of one material.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/edit/painter.h"

namespace talus::internal {

class BoxBrush final : public Brush {
 public:
  BoxBrush(const CellBox& world, const CellBox& box, Material material);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Cover cover_within(const CellBox& cells) const override;
};

/// Why a sphere in voxels is out of range; or null.
const char* sphere_fault(const Point& centre, double radius);

class SphereBrush final : public Brush {
 public:
  /// Throws `Error` if the sphere has a fault.
  SphereBrush(const CellBox& world, const Point& centre, double radius, Material material);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Cover cover_within(const CellBox& cells) const override;

  /// The square of the distance along one axis, from the centre to that of a voxel.
  double squared_offset(int axis, double cell) const;

  Point centre_;
  double squared_radius_;
};

class HeightBrush final : public Brush {
 public:
  /// Throws `Error` unless `heights` is whole rows of `width`, none of them negative.
  HeightBrush(const CellBox& world, const Cell& origin, int width,
              std::span<const std::int32_t> heights, Material material, RunRanges run);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Cover cover_within(const CellBox& cells) const override;

  /// The cell just above a column.
  std::int64_t top(int x, int z) const;

  /// The lowest and the highest of those, among the columns of `cells`.
  using Tops = std::pair<std::int64_t, std::int64_t>;
  Tops scan_tops(const CellBox& cells) const;
  std::size_t chunk_index(const Cell& cell) const;

  Cell origin_;
  int width_;
  std::span<const std::int32_t> heights_;
  /// For each column of chunks.
  std::vector<Tops> tops_;
};

/// The cells of `world` from `min` up to `max`, which need not fit an integer.
CellBox clip(const CellBox& world, const Point& min, const Point& max);

inline BoxBrush brush_for(const CellBox& world, const BoxEdit& edit) {
  return {world, edit.box, edit.material};
}

inline BoxBrush brush_for(const CellBox& world, const PointEdit& edit) {
  return {world, world.contains(edit.cell) ? cube_at(edit.cell, 0) : CellBox{}, edit.material};
}

inline SphereBrush brush_for(const CellBox& world, const SphereEdit& edit) {
  return {world, edit.centre, edit.radius, edit.material};
}

/// Calls `visit` with the brush of an edit that is in voxels.
template <class Visit>
auto with_brush(const CellBox& world, const VoxelEdit& edit, const Visit& visit) {
  return std::visit([&](const auto& kind) { return visit(brush_for(world, kind)); }, edit);
}

}  // namespace talus::internal
