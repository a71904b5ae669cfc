#include "talus/core/voxel/internal/edit/brushes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {
namespace {

/// Columns of chunks in about 50 microseconds.
constexpr std::size_t kColumnGrain = 64;

CellBox sphere_bounds(const CellBox& world, const Point& centre, double radius) {
  if (const char* const fault = sphere_fault(centre, radius)) throw Error(fault);
  Point min;
  Point max;
  for (int axis = 0; axis < 3; ++axis) {
    min[axis] = std::floor(centre[axis] - radius);
    max[axis] = std::ceil(centre[axis] + radius);
  }
  return clip(world, min, max);
}

}  // namespace

const char* sphere_fault(const Point& centre, double radius) {
  // The limit keeps squared distances finite, and exact to well within a voxel.
  constexpr double kLimit = 1e12;
  if (!(abs(centre.x) <= kLimit && abs(centre.y) <= kLimit && abs(centre.z) <= kLimit)) {
    return "a sphere's centre must be finite, and within 1e12 voxels of the origin";
  }
  return radius >= 0 && radius <= kLimit ? nullptr
                                         : "a sphere's radius must be from 0 to 1e12 voxels";
}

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

BoxBrush::BoxBrush(const CellBox& world, const CellBox& box, Material material)
    : Brush(intersect(world, box), material) {}

void BoxBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  chunk.paint(cells, material(), [](const Cell& /*corner*/) { return ~std::uint64_t{0}; });
}

Cover BoxBrush::cover_within(const CellBox& /*cells*/) const {
  return {Coverage::kWhole, material()};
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

Cover SphereBrush::cover_within(const CellBox& cells) const {
  Point nearest;
  Point farthest;
  for (int axis = 0; axis < 3; ++axis) {
    const double first = cells.min[axis];
    const double last = cells.max[axis] - 1;
    nearest[axis] = squared_offset(axis, floor_to_int(std::clamp(centre_[axis], first, last)));
    farthest[axis] = std::max(squared_offset(axis, first), squared_offset(axis, last));
  }
  // Summed in the order of `paint`, so that the two agree on every voxel.
  if (nearest.x + nearest.z + nearest.y > squared_radius_) return {Coverage::kNone};
  const bool whole = farthest.x + farthest.z + farthest.y <= squared_radius_;
  return {whole ? Coverage::kWhole : Coverage::kPartial, material()};
}

HeightBrush::HeightBrush(const CellBox& world, const Cell& origin, int width,
                         std::span<const std::int32_t> heights, Material material, RunRanges run)
    : Brush({}, material), origin_(origin), width_(width), heights_(heights) {
  if (heights.empty()) return;
  if (width <= 0 || heights.size() % static_cast<std::size_t>(width) != 0) {
    throw Error("a height map of " + std::to_string(heights.size()) +
                " values is not whole rows of width " + std::to_string(width));
  }
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  for (const std::int32_t height : heights) {
    lowest = min(lowest, height);
    highest = max(highest, height);
  }
  if (lowest < 0) throw Error("a height map has the negative height " + std::to_string(lowest));
  const Point corner = vector_cast<double>(origin);
  const Point size = {static_cast<double>(width), static_cast<double>(highest),
                      static_cast<double>(heights.size()) / width};
  const CellBox cells = clip(world, corner, corner + size);
  if (cells.empty()) return;
  set_cells(cells, material == kAir ? CellBox{} : cells);

  tops_.resize(chunk_index(cells.max - Cell{1, 1, 1}) + 1);
  const auto across = static_cast<std::size_t>(cubes_reached(cells, kChunkLevel).x);
  run(tops_.size(), kColumnGrain, [&](Range range) {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const Cell steps = {static_cast<int>(index % across), 0, static_cast<int>(index / across)};
      const Cell chunk = corner_of(cells.min, kChunkLevel) + steps * (1 << kChunkLevel);
      tops_[index] = scan_tops(intersect(cube_at(chunk, kChunkLevel), cells));
    }
  });
}

std::size_t HeightBrush::chunk_index(const Cell& cell) const {
  const Cell first = corner_of(bounds().min, kChunkLevel);
  const auto steps = [&](const Cell& to, int axis) {
    return static_cast<std::size_t>((to[axis] - first[axis]) >> kChunkLevel);
  };
  return steps(cell, kX) + (steps(bounds().max - Cell{1, 1, 1}, kX) + 1) * steps(cell, kZ);
}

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

HeightBrush::Tops HeightBrush::scan_tops(const CellBox& cells) const {
  Tops tops = {top(cells.min.x, cells.min.z), top(cells.min.x, cells.min.z)};
  for (int z = cells.min.z; z < cells.max.z; ++z) {
    for (int x = cells.min.x; x < cells.max.x; ++x) {
      tops = {std::min(tops.first, top(x, z)), std::max(tops.second, top(x, z))};
    }
  }
  return tops;
}

Cover HeightBrush::cover_within(const CellBox& cells) const {
  Tops tops = tops_[chunk_index(cells.min)];
  if (const Cell size = cells.max - cells.min; max(size.x, size.z) < 1 << kChunkLevel) {
    tops = scan_tops(cells);
  } else {
    const CellBox foot = {cells.min, {cells.max.x, cells.min.y + 1, cells.max.z}};
    for_each_cube(foot, kChunkLevel, [&](const Cell& chunk) {
      const auto [lowest, highest] = tops_[chunk_index(chunk)];
      tops = {std::min(tops.first, lowest), std::max(tops.second, highest)};
      return true;
    });
  }
  if (tops.second <= cells.min.y) return {Coverage::kNone};
  return {tops.first >= cells.max.y ? Coverage::kWhole : Coverage::kPartial, material()};
}

}  // namespace talus::internal
