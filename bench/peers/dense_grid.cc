#include "talus/bench/peers/dense_grid.h"

#include <cmath>

#include "talus/core/error.h"

namespace talus::bench {
namespace {

/// Baseline x86-64 has no instruction for `std::floor`.
int floor_of(double value) {
  const int whole = static_cast<int>(value);
  return whole - (value < whole ? 1 : 0);
}

/// A ray's progress along one axis of a grid, whose cells are `stride` apart on it.
struct AxisWalk {
  AxisWalk(float from, float motion, int low, int high, std::ptrdiff_t stride) {
    const int cell = floor_of(from);
    const bool back = motion < 0;
    offset = cell - low;
    size = static_cast<unsigned>(high - low);
    step = back ? -1 : 1;
    index_step = step * stride;
    t_across = 1 / std::abs(motion);
    t_next = std::abs(static_cast<float>(cell + (back ? 0 : 1)) - from) * t_across;
  }

  bool inside() const { return static_cast<unsigned>(offset) < size; }

  /// Moves into the next cell, and returns when that happens.
  float advance(std::ptrdiff_t& index) {
    const float t = t_next;
    offset += step;
    index += index_step;
    t_next += t_across;
    return t;
  }

  int offset;
  unsigned size;
  int step;
  std::ptrdiff_t index_step;
  float t_next;
  float t_across;
};

}  // namespace

CellBox cells_under(const Point& min, const Point& max) {
  return {{floor_of(min.x), floor_of(min.y), floor_of(min.z)},
          {floor_of(max.x) + 1, floor_of(max.y) + 1, floor_of(max.z) + 1}};
}

CellBox whole_chunks(const CellBox& cells) {
  CellBox chunks;
  for (int axis = 0; axis < 3; ++axis) {
    chunks.min[axis] = cells.min[axis] & -kChunkEdge;
    chunks.max[axis] = (cells.max[axis] + kChunkEdge - 1) & -kChunkEdge;
  }
  return chunks;
}

DenseGrid::DenseGrid(const VoxelOctree& octree) : box(whole_chunks(octree.solid_bounds())) {
  const Point size = vector_cast<double>(box.max - box.min);
  const double cells = size.x * size.y * size.z;
  if (box.empty()) throw Error("the world has no solid voxel");
  if (cells > 0x1p30) throw Error("the world's bounds hold more than 2^30 cells");
  materials.reserve(static_cast<std::size_t>(cells));
  for_each_cell(box, 1, [&](const Cell& cell) { materials.push_back(octree.material_at(cell)); });
}

PeerHit DenseGrid::cast_ray(const PeerPath& ray) const {
  const std::ptrdiff_t row = box.max.x - box.min.x;
  const std::ptrdiff_t slice = row * (box.max.y - box.min.y);
  AxisWalk x(ray.from.x, ray.motion.x, box.min.x, box.max.x, 1);
  AxisWalk y(ray.from.y, ray.motion.y, box.min.y, box.max.y, row);
  AxisWalk z(ray.from.z, ray.motion.z, box.min.z, box.max.z, slice);
  std::ptrdiff_t at = x.offset + y.offset * row + z.offset * slice;
  while (true) {
    float t = 0;
    Cell normal;
    if (x.t_next <= y.t_next && x.t_next <= z.t_next) {
      t = x.advance(at);
      normal.x = -x.step;
    } else if (z.t_next <= y.t_next) {
      t = z.advance(at);
      normal.z = -z.step;
    } else {
      t = y.advance(at);
      normal.y = -y.step;
    }
    if (t > 1) return {};
    if (x.inside() && y.inside() && z.inside() && materials[at] != kAir) {
      return {true, t, ray.from + ray.motion * t, vector_cast<float>(normal)};
    }
  }
}

CellBox DenseGrid::carve(const Point& centre, double radius) {
  const Point reach = {radius - 0.5, radius - 0.5, radius - 0.5};
  const CellBox cells = intersect(cells_under(centre - reach, centre + reach), box);
  for_each_cell(cells, 1, [&](const Cell& cell) {
    const Point to = vector_cast<double>(cell) + Point{0.5, 0.5, 0.5} - centre;
    if (to.x * to.x + to.y * to.y + to.z * to.z <= radius * radius) materials[index(cell)] = kAir;
  });
  return cells;
}

}  // namespace talus::bench
