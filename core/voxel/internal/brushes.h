// The shapes of edits and loads, which `VoxelStore::paint` carries down the tree.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/internal/nodes.h"

namespace talus::internal {

class Brush {
 public:
  virtual ~Brush() = default;

  /// It changes nothing outside these cells, which are within the world.
  const CellBox& bounds() const { return bounds_; }

  /// What it paints; or -1, if that differs from voxel to voxel and so it never covers a cube.
  int material() const { return material_; }

  /// How much of a cube that `bounds()` reaches it paints.
  Coverage coverage(const CellBox& cube) const;

  /// Paints the brick at `corner`, and returns the voxels that changed.
  virtual std::uint64_t paint(Nodes& nodes, Entry& brick, const Cell& corner) const = 0;

  /// No fewer than the nodes that it would add to `region`, were that uniform.
  NodeCounts nodes_within(const CellBox& region) const;

 protected:
  Brush(const CellBox& bounds, int material) : bounds_(bounds), material_(material) {}

 private:
  /// How much of `cells`, which are within `bounds()`, it paints.
  virtual Coverage coverage_within(const CellBox& cells) const = 0;

  /// No fewer than the cubes of `level` that it paints part of, among those that `cells` reach.
  virtual double cubes_cut(const CellBox& cells, int level) const;

  CellBox bounds_;
  int material_;
};

class BoxBrush final : public Brush {
 public:
  BoxBrush(const CellBox& world, const CellBox& box, Material material);
  std::uint64_t paint(Nodes& nodes, Entry& brick, const Cell& corner) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;
  double cubes_cut(const CellBox& cells, int level) const override;
};

class SphereBrush final : public Brush {
 public:
  /// Throws `Error` unless the sphere is finite and its radius is not negative.
  SphereBrush(const CellBox& world, const Point& centre, double radius, Material material);
  std::uint64_t paint(Nodes& nodes, Entry& brick, const Cell& corner) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;
  double cubes_cut(const CellBox& cells, int level) const override;

  /// The square of the distance along one axis, from the centre to that of a voxel.
  double squared_offset(int axis, double cell) const;

  Point centre_;
  double squared_radius_;
};

class DenseBrush final : public Brush {
 public:
  /// Throws `Error` unless there is one material for each cell of `box`.
  DenseBrush(const CellBox& world, const CellBox& box, std::span<const Material> materials);
  std::uint64_t paint(Nodes& nodes, Entry& brick, const Cell& corner) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;

  CellBox box_;
  std::span<const Material> materials_;
};

class HeightBrush final : public Brush {
 public:
  /// Throws `Error` unless `heights` is whole rows of `width`, none of them negative.
  HeightBrush(const CellBox& world, const Cell& origin, int width,
              std::span<const std::int32_t> heights, Material material);
  std::uint64_t paint(Nodes& nodes, Entry& brick, const Cell& corner) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;

  /// The cell just above a column.
  std::int64_t top(int x, int z) const;

  Cell origin_;
  int width_;
  std::span<const std::int32_t> heights_;
};

}  // namespace talus::internal
