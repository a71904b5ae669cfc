#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"
#include "talus/tests/support/random.h"

namespace talus::test {

/// A box of cells, or the ball that fits in that box.
struct RoomEdit {
  CellBox box;
  bool ball = false;
  Material material = kAir;

  /// The radius is never the distance between two cells, so rounding cannot decide a cell.
  double radius() const { return (box.max.x - box.min.x) / 2.0 - 0.1; }
  Point centre() const { return vector_cast<double>(box.min + box.max) * 0.5; }
};

/// A sealed room as plain arrays, which shares no code with the library. Everything is in voxels
/// from its own corner.
///
/// A buried body leaves by the shortest way of up to two voxels, which may lead through a thin
/// wall. So edits keep two voxels from the outside, whether the walls fill both or only the outer
/// one.
class VoxelRoom {
 public:
  static constexpr Material kWater = 9;

  /// Walls, floor and roof of 1 or 2 voxels, around terrain that has been edited many times. For
  /// voxels under a metre, the room and its edits are twice as many cells across.
  VoxelRoom(double voxel_size, int wall_thickness, Random& random);

  const Cell& size() const { return size_; }

  /// The layers under the roof that stay clear, so that the largest bodies have somewhere to start.
  int headroom() const { return size_.y - 2 - editable_.max.y; }

  /// It builds if the room is short of solid, and otherwise digs or floods.
  RoomEdit random_edit(Random& random, const Point& near) const;
  Point random_point(Random& random) const;

  /// Removes what edits may from a box.
  RoomEdit clearing(const Point& centre, const Point& half_extents) const;

  void apply(const RoomEdit& edit);

  /// The materials along x.
  std::span<const Material> row(int y, int z) const {
    return std::span(materials_).subspan(index_of({0, y, z}), size_.x);
  }

  bool holds(const Point& point) const {
    const auto within = [&](double at, int size) { return at > wall_ && at < size - wall_; };
    return within(point.x, size_.x) && within(point.y, size_.y) && within(point.z, size_.z);
  }

  /// How deep a box grown by a radius is in any one solid cell; zero if that is under half a touch.
  /// The room must hold its centre.
  double overlap(const Point& centre, const Point& half_extents, double radius) const;

 private:
  int index_of(const Cell& cell) const { return (cell.z * size_.y + cell.y) * size_.x + cell.x; }

  int scale_;
  Cell size_;
  CellBox editable_;
  int wall_;
  int solid_cells_ = 0;
  std::vector<Material> materials_;
  /// For each z and x, a bit for each y that is solid.
  std::vector<std::uint64_t> columns_;
};

}  // namespace talus::test
