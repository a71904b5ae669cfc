#include "talus/tests/soak/voxel_room.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace talus::test {
namespace {

constexpr Material kWall = 1;
constexpr int kFirstEdits = 1500;
constexpr double kHalfATouch = 0.5e-5;

/// In voxels: 6 m where they are a metre wide, and never under 2 m.
int headroom_for(double voxel_size) {
  return static_cast<int>(std::min(6 / voxel_size, 2 / voxel_size + 8));
}

/// Of a box grown by a radius, whose centre is `offset` from that of a cell.
double depth_in_cell(const Point& offset, const Point& half_extents, double radius) {
  const auto gap = [&](int axis) { return std::abs(offset[axis]) - half_extents[axis] - 0.5; };
  const double widest = std::max({gap(0), gap(1), gap(2)});
  if (widest <= 0) return radius - widest;
  const Point apart = {std::max(gap(0), 0.0), std::max(gap(1), 0.0), std::max(gap(2), 0.0)};
  return radius - std::sqrt(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z);
}

}  // namespace

VoxelRoom::VoxelRoom(double voxel_size, int wall_thickness, Random& random)
    : scale_(voxel_size < 1 ? 2 : 1),
      size_(Cell{44, 30, 44} * scale_),
      editable_{{2, 2, 2}, size_ - Cell{2, 2 + headroom_for(voxel_size), 2}},
      wall_(wall_thickness),
      materials_(index_of({0, 0, size_.z})),
      columns_(size_.x * size_.z) {
  const Cell inset = {wall_, wall_, wall_};
  apply({.box = {{}, size_}, .material = kWall});
  apply({.box = {inset, size_ - inset}});
  solid_cells_ = 0;
  for (int edit = 0; edit < kFirstEdits; ++edit) apply(random_edit(random, random_point(random)));
}

RoomEdit VoxelRoom::random_edit(Random& random, const Point& near) const {
  RoomEdit edit = {.ball = random.chance(0.4)};
  const Cell extent = editable_.max - editable_.min;
  if (solid_cells_ < extent.x * extent.y * extent.z / 4) {
    edit.material = static_cast<Material>(random.integer(2, 4));
  } else if (random.chance(0.1)) {
    edit.material = kWater;
  }
  Cell size = {random.integer(1, 7 * scale_), random.integer(1, 4 * scale_),
               random.integer(1, 7 * scale_)};
  if (edit.ball) size = Cell{1, 1, 1} * std::min(size.x, extent.y);
  for (int axis = 0; axis < 3; ++axis) {
    const int wanted = static_cast<int>(near[axis]) - random.integer(0, size[axis]);
    edit.box.min[axis] = std::clamp(wanted, editable_.min[axis], editable_.max[axis] - size[axis]);
  }
  edit.box.max = edit.box.min + size;
  return edit;
}

Point VoxelRoom::random_point(Random& random) const {
  return {random.real(2, size_.x - 2), random.real(2, size_.y - 2), random.real(2, size_.z - 2)};
}

RoomEdit VoxelRoom::clearing(const Point& centre, const Point& half_extents) const {
  const CellBox box = {vector_cast<int>(centre - half_extents),
                       vector_cast<int>(centre + half_extents) + Cell{1, 1, 1}};
  return {.box = intersect(box, editable_)};
}

void VoxelRoom::apply(const RoomEdit& edit) {
  const bool solid = edit.material != kAir && edit.material != kWater;
  for (int z = edit.box.min.z; z < edit.box.max.z; ++z) {
    for (int y = edit.box.min.y; y < edit.box.max.y; ++y) {
      for (int x = edit.box.min.x; x < edit.box.max.x; ++x) {
        const Point way = Point{x + 0.5, y + 0.5, z + 0.5} - edit.centre();
        const double squared = way.x * way.x + way.y * way.y + way.z * way.z;
        if (edit.ball && squared > edit.radius() * edit.radius()) continue;
        materials_[index_of({x, y, z})] = edit.material;
        std::uint64_t& column = columns_[z * size_.x + x];
        if (solid == ((column >> y & 1) != 0)) continue;
        column ^= 1ULL << y;
        solid_cells_ += solid ? 1 : -1;
      }
    }
  }
}

double VoxelRoom::overlap(const Point& centre, const Point& half_extents, double radius) const {
  const double grown = radius - kHalfATouch;
  const Point reach = half_extents + Point{grown, grown, grown};
  const Cell low = vector_cast<int>(centre - reach);
  const Cell high = vector_cast<int>(centre + reach);
  const Cell first = {std::max(low.x, 0), std::max(low.y, 0), std::max(low.z, 0)};
  const Cell last = {std::min(high.x, size_.x - 1), std::min(high.y, size_.y - 1),
                     std::min(high.z, size_.z - 1)};
  const std::uint64_t rows = (2ULL << last.y) - (1ULL << first.y);
  const auto solid_at = [&](int x, int z) { return columns_[z * size_.x + x] & rows; };

  // Most bodies are in air, and reach four columns at most.
  const std::uint64_t in_corners = solid_at(first.x, first.z) | solid_at(last.x, first.z) |
                                   solid_at(first.x, last.z) | solid_at(last.x, last.z);
  if (in_corners == 0 && std::max(last.x - first.x, last.z - first.z) < 2) return 0;

  double deepest = 0;
  for (int z = first.z; z <= last.z; ++z) {
    for (int x = first.x; x <= last.x; ++x) {
      for (std::uint64_t bits = solid_at(x, z); bits != 0; bits &= bits - 1) {
        const Point cell_centre = {x + 0.5, std::countr_zero(bits) + 0.5, z + 0.5};
        deepest = std::max(deepest, depth_in_cell(centre - cell_centre, half_extents, radius));
      }
    }
  }
  return deepest < kHalfATouch ? 0 : deepest;
}

}  // namespace talus::test
