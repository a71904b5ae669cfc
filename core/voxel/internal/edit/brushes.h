// The shapes of edits and loads, which `VoxelStore::paint` carries down the tree.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/geometry/bounds.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/tree/nodes.h"

namespace talus::internal {

/// Changes the bricks of one chunk, and keeps track of what that did.
struct ChunkPainter {
  Nodes& nodes;
  Entry* bricks;
  CellBox& changed;
  /// The chunk needs `Nodes::settle`.
  bool unsettled = false;
  /// Every brick that was in a clear box is still clear.
  bool only_cleared = true;

  TALUS_INLINE Entry at(const Cell& corner) const {
    return bricks[child_index(corner, kBrickLevel, kChunkBits)];
  }

  /// `change(entry)` returns the voxels that it changed.
  template <class Change>
  TALUS_INLINE void change_brick(const Cell& corner, Change&& change) {
    Entry& brick = bricks[child_index(corner, kBrickLevel, kChunkBits)];
    const Entry before = brick;
    const std::uint64_t bits = change(brick);
    if (bits == 0) return;
    unsettled |= changed_kind(before, brick);
    only_cleared &= brick.is_clear() || !before.is_clear();
    if (changed.contains(corner) && changed.contains(corner + Cell{3, 3, 3})) return;
    changed = join(changed, bounds_of_bits(corner, bits));
  }

  /// Gives `material` to `bits_at(corner)` of each brick that `cells` reach, within them.
  template <class BitsAt>
  TALUS_INLINE void paint(const CellBox& cells, int material, BitsAt&& bits_at) {
    for_each_cube(cells, kBrickLevel, [&](const Cell& corner) {
      if (at(corner).is_all(material)) return true;
      if (const std::uint64_t bits = bits_at(corner) & brick_bits(corner, cells); bits != 0) {
        change_brick(corner, [&](Entry& brick) {
          return nodes.paint(brick, bits, static_cast<Material>(material));
        });
      }
      return true;
    });
  }
};

class Brush {
 public:
  virtual ~Brush() = default;

  /// It changes nothing outside these cells, which are within the world.
  const CellBox& bounds() const { return bounds_; }

  /// What it paints; or -1, if that differs from voxel to voxel and so it never covers a cube.
  int material() const { return material_; }

  /// How much of a cube that `bounds()` reaches it paints.
  Coverage coverage(const CellBox& cube) const;

  /// Whether it is sure to change nothing in a cube with that entry.
  virtual bool leaves_alone(Entry entry, const CellBox& /*cube*/) const {
    return entry.is_all(material_);
  }

  /// Paints `cells`, which are within `bounds()` and one chunk.
  virtual void paint(ChunkPainter& chunk, const CellBox& cells) const = 0;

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
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;
  double cubes_cut(const CellBox& cells, int level) const override;
};

class SphereBrush final : public Brush {
 public:
  /// Throws `Error` unless the sphere is finite and its radius is not negative.
  SphereBrush(const CellBox& world, const Point& centre, double radius, Material material);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;
  double cubes_cut(const CellBox& cells, int level) const override;

  /// The square of the distance along one axis, from the centre to that of a voxel.
  double squared_offset(int axis, double cell) const;

  Point centre_;
  double squared_radius_;
};

class HeightBrush final : public Brush {
 public:
  /// Throws `Error` unless `heights` is whole rows of `width`, none of them negative.
  HeightBrush(const CellBox& world, const Cell& origin, int width,
              std::span<const std::int32_t> heights, Material material);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;

  /// The cell just above a column.
  std::int64_t top(int x, int z) const;

  Cell origin_;
  int width_;
  std::span<const std::int32_t> heights_;
};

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
