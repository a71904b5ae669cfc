#include "talus/core/voxel/internal/edit/brushes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {
namespace {

double volume(const Point& size) { return size.x * size.y * size.z; }

/// The cells of `world` from `min` up to `max`, which need not fit an integer.
CellBox clip(const CellBox& world, const Point& min, const Point& max) {
  CellBox cells;
  for (int axis = 0; axis < 3; ++axis) {
    const auto within = [&](double cell) {
      return static_cast<int>(std::clamp<double>(cell, world.min[axis], world.max[axis]));
    };
    cells.min[axis] = within(min[axis]);
    cells.max[axis] = within(max[axis]);
  }
  return cells;
}

CellBox sphere_bounds(const CellBox& world, const Point& centre, double radius) {
  // The limit keeps squared distances finite, and exact to well within a voxel.
  constexpr double kLimit = 1e12;
  if (!(abs(centre.x) <= kLimit && abs(centre.y) <= kLimit && abs(centre.z) <= kLimit)) {
    throw Error("a sphere's centre must be finite, and within 1e12 voxels of the origin");
  }
  if (!(radius >= 0 && radius <= kLimit)) {
    throw Error("a sphere's radius must be from 0 to 1e12 voxels");
  }
  Point min;
  Point max;
  for (int axis = 0; axis < 3; ++axis) {
    min[axis] = std::floor(centre[axis] - radius);
    max[axis] = std::ceil(centre[axis] + radius);
  }
  return clip(world, min, max);
}

CellBox height_map_bounds(const CellBox& world, const Cell& origin, int width,
                          std::span<const std::int32_t> heights) {
  if (heights.empty()) return {};
  if (width <= 0 || heights.size() % static_cast<std::size_t>(width) != 0) {
    throw Error("a height map of " + std::to_string(heights.size()) +
                " values is not whole rows of width " + std::to_string(width));
  }
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (lowest < 0) throw Error("a height map has the negative height " + std::to_string(lowest));
  const Point min = vector_cast<double>(origin);
  const double rows = static_cast<double>(heights.size()) / width;
  return clip(world, min,
              min + Point{static_cast<double>(width), static_cast<double>(highest), rows});
}

}  // namespace

Coverage Brush::coverage(const CellBox& cube) const {
  const CellBox cells = intersect(cube, bounds_);
  const Coverage within = coverage_within(cells);
  return within == Coverage::kWhole && cells != cube ? Coverage::kPartial : within;
}

NodeCounts Brush::nodes_within(const CellBox& region) const {
  const CellBox cells = intersect(region, bounds_);
  if (cells.empty()) return {};
  return {.tables = cubes_cut(cells, kTableLevel) + cubes_cut(cells, kTopLevel),
          .chunks = cubes_cut(cells, kChunkLevel),
          .bricks = cubes_cut(cells, kBrickLevel)};
}

double Brush::cubes_cut(const CellBox& cells, int level) const { return count_cubes(cells, level); }

BoxBrush::BoxBrush(const CellBox& world, const CellBox& box, Material material)
    : Brush(intersect(world, box), material) {}

void BoxBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  chunk.paint(cells, material(), [](const Cell& /*corner*/) { return ~std::uint64_t{0}; });
}

Coverage BoxBrush::coverage_within(const CellBox& /*cells*/) const { return Coverage::kWhole; }

double BoxBrush::cubes_cut(const CellBox& cells, int level) const {
  Point whole;
  for (int axis = 0; axis < 3; ++axis) {
    whole[axis] = std::max((cells.max[axis] >> level) + (-cells.min[axis] >> level), 0);
  }
  return volume(cubes_reached(cells, level)) - volume(whole);
}

SphereBrush::SphereBrush(const CellBox& world, const Point& centre, double radius,
                         Material material)
    : Brush(sphere_bounds(world, centre, radius), material),
      centre_(centre),
      squared_radius_(radius * radius) {}

double SphereBrush::squared_offset(int axis, double cell) const {
  const double offset = cell + 0.5 - centre_[axis];
  return offset * offset;
}

void SphereBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  // Two voxels of a column at a time, in the compiler's own vectors.
  using Pair [[gnu::vector_size(16)]] = double;
  using BitPair [[gnu::vector_size(16)]] = std::uint64_t;
  std::array<std::array<double, 1 << kChunkLevel>, 3> offsets;
  for (int axis = 0; axis < 3; ++axis) {
    for (int cell = cells.min[axis] & ~3; cell <= ((cells.max[axis] - 1) | 3); ++cell) {
      offsets[axis][cell & 31] = squared_offset(axis, cell);
    }
  }
  chunk.paint(cells, material(), [&](const Cell& corner) TALUS_INLINE_LAMBDA {
    const auto [x, y, z] = per_axis(TALUS_AXIS(axis) { return &offsets[axis][corner[axis] & 31]; });
    const auto least = [](const double* four) {
      return min(min(four[0], four[1]), min(four[2], four[3]));
    };
    if (least(x) + least(z) + least(y) > squared_radius_) return std::uint64_t{0};
    const Pair lower = {y[0], y[1]};
    const Pair upper = {y[2], y[3]};
    BitPair bits = {};
#pragma GCC unroll 16
    for (int column = 15; column >= 0; --column) {
      const double across = x[column & 3] + z[column >> 2];
      bits = bits << 4 | (BitPair(across + lower <= squared_radius_) & BitPair{1, 2}) |
             (BitPair(across + upper <= squared_radius_) & BitPair{4, 8});
    }
    return bits[0] | bits[1];
  });
}

Coverage SphereBrush::coverage_within(const CellBox& cells) const {
  Point nearest;
  Point farthest;
  for (int axis = 0; axis < 3; ++axis) {
    const double first = cells.min[axis];
    const double last = cells.max[axis] - 1;
    nearest[axis] = squared_offset(axis, floor_to_int(std::clamp(centre_[axis], first, last)));
    farthest[axis] = std::max(squared_offset(axis, first), squared_offset(axis, last));
  }
  // Summed in the order of `paint`, so that the two agree on every voxel.
  if (nearest.x + nearest.z + nearest.y > squared_radius_) return Coverage::kNone;
  return farthest.x + farthest.z + farthest.y <= squared_radius_ ? Coverage::kWhole
                                                                 : Coverage::kPartial;
}

double SphereBrush::cubes_cut(const CellBox& cells, int level) const {
  // A convex surface cuts no more cubes than lie on the faces of its bounding box.
  const Point size = cubes_reached(cells, level);
  return std::min(volume(size), 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
}

HeightBrush::HeightBrush(const CellBox& world, const Cell& origin, int width,
                         std::span<const std::int32_t> heights, Material material)
    : Brush(height_map_bounds(world, origin, width, heights), material),
      origin_(origin),
      width_(width),
      heights_(heights) {}

std::int64_t HeightBrush::top(int x, int z) const {
  const std::int64_t index = (std::int64_t{x} - origin_.x) + (std::int64_t{z} - origin_.z) * width_;
  return std::int64_t{origin_.y} + heights_[static_cast<std::size_t>(index)];
}

void HeightBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  chunk.paint(cells, material(), [&](const Cell& corner) {
    CellBox columns = intersect(cube_at(corner, kBrickLevel), cells);
    columns.min.y = corner.y;
    columns.max.y = corner.y + 1;
    std::uint64_t bits = 0;
    for_each_cube(columns, 0, [&](const Cell& foot) {
      const auto height = std::clamp<std::int64_t>(top(foot.x, foot.z) - corner.y, 0, 4);
      bits |= ((std::uint64_t{1} << height) - 1) << voxel_index(foot);
      return true;
    });
    return bits;
  });
}

Coverage HeightBrush::coverage_within(const CellBox& cells) const {
  bool some = false;
  bool every = true;
  for (int z = cells.min.z; z < cells.max.z; ++z) {
    for (int x = cells.min.x; x < cells.max.x; ++x) {
      some |= top(x, z) > cells.min.y;
      every &= top(x, z) >= cells.max.y;
    }
    if (some && !every) return Coverage::kPartial;
  }
  return every ? Coverage::kWhole : Coverage::kNone;
}

}  // namespace talus::internal
