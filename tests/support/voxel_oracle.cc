#include "talus/tests/support/voxel_oracle.h"

#include <algorithm>
#include <cmath>

namespace talus::test {
namespace {

constexpr Material kWater = 9;

VoxelTerrainCollider empty_terrain(int seed) {
  VoxelOctree octree({.non_solid_materials = {kWater}});
  if (seed % 4 == 3) octree.set({-131'000, 131'000, 131'000}, 1);
  return VoxelTerrainCollider(std::move(octree), {.voxel_size = seed % 3 == 2 ? 0.1 : 1});
}

Cell cell_of(const std::tuple<int, int, int>& key) { return std::make_from_tuple<Cell>(key); }

/// Whether a cell is clear of the bounds of a shape's whole path.
bool out_of_reach(const Query& query, const Cell& cell, double size) {
  for (int axis = 0; axis < 3; ++axis) {
    const double from = query.path.from[axis];
    const double to = from + query.path.motion[axis];
    const double reach = query.shape.half_extents[axis] + query.shape.radius + 0.1 * size;
    if (std::max(from, to) + reach < cell[axis] * size) return true;
    if (std::min(from, to) - reach > (cell[axis] + 1) * size) return true;
  }
  return false;
}

}  // namespace

OracleWorld::OracleWorld(int seed)
    : random_(seed),
      origin_(seed % 2 == 0 ? Cell{} : Cell{100'001, -30'002, -100'003}),
      terrain_(empty_terrain(seed)) {
  fill({{-kReach, -7, -kReach}, {kReach, -6, kReach}}, 1);
  for (int box = 0; box < 40; ++box) edit();
}

void OracleWorld::edit() {
  CellBox box;
  const int longest = random_.chance(0.25) ? 7 : 2;
  for (int axis = 0; axis < 3; ++axis) {
    const int size = random_.integer(1, longest);
    box.min[axis] = random_.integer(-kReach + 1, kReach - 1 - size);
    box.max[axis] = box.min[axis] + size;
  }
  const int kind = random_.integer(0, 5);
  fill(box, kind == 5 ? kWater : static_cast<Material>(kind));
}

void OracleWorld::fill(const CellBox& box, Material material) {
  const CellBox cells = {box.min + origin_, box.max + origin_};
  terrain_.fill_box(cells, material);
  for (int x = cells.min.x; x < cells.max.x; ++x) {
    for (int y = cells.min.y; y < cells.max.y; ++y) {
      for (int z = cells.min.z; z < cells.max.z; ++z) {
        solids_.erase({x, y, z});
        if (material != kAir && material != kWater) solids_[{x, y, z}] = material;
      }
    }
  }
}

Point OracleWorld::to_world(const Point& local) const {
  return (local + vector_cast<double>(origin_)) * voxel_size();
}

Point OracleWorld::to_local(const Point& world) const {
  return world * (1 / voxel_size()) - vector_cast<double>(origin_);
}

Shape OracleWorld::random_shape() {
  const double largest = random_.chance(0.1) ? 3 : 0.9;
  const auto size = [&] {
    const double voxels =
        random_.chance(0.3) ? 0.25 * random_.integer(1, 3) : random_.real(0.01, largest);
    return static_cast<float>(voxels * voxel_size());
  };
  switch (random_.integer(0, 2)) {
    case 0:
      return Box{{size(), size(), size()}};
    case 1:
      return Sphere{size()};
    default:
      return Capsule{size(), size()};
  }
}

Point OracleWorld::random_point(double reach) {
  const auto coordinate = [&] {
    const double value = random_.real(-reach, reach);
    return random_.chance(0.3) ? std::trunc(value * 4) / 4 : value;
  };
  return to_world({coordinate(), coordinate(), coordinate()});
}

Vec3 OracleWorld::random_motion(double longest) {
  const auto component = [&] {
    const double value = random_.chance(0.15) ? 0 : random_.real(-longest, longest);
    return static_cast<float>((longest > 2 && random_.chance(0.3) ? std::round(value) : value) *
                              voxel_size());
  };
  return {component(), component(), component()};
}

Material OracleWorld::material_at(const Cell& cell) const {
  const auto found = solids_.find({cell.x, cell.y, cell.z});
  return found == solids_.end() ? kAir : found->second;
}

double OracleWorld::clearance(const Shape& shape, const Point& centre, const Cell& cell) const {
  const double size = voxel_size();
  double squared = 0;
  double widest = -HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap =
        std::abs(centre[axis] - (cell[axis] + 0.5) * size) - 0.5 * size - shape.half_extents[axis];
    squared += gap > 0 ? gap * gap : 0;
    widest = std::max(widest, gap);
  }
  return ((widest > 0 ? std::sqrt(squared) : widest) - shape.radius) / size;
}

double OracleWorld::clearance(const Shape& shape, const Point& centre) const {
  double least = HUGE_VAL;
  for (const auto& [key, material] : solids_)
    least = std::min(least, clearance(shape, centre, cell_of(key)));
  return least;
}

std::optional<double> OracleWorld::time_to_depth(const Query& query, double depth) const {
  std::optional<double> first;
  const Point motion = vector_cast<double>(query.path.motion);
  const double length = std::hypot(motion.x, motion.y, motion.z) / voxel_size();
  for (const auto& [key, material] : solids_) {
    const Cell cell = cell_of(key);
    if (out_of_reach(query, cell, voxel_size())) continue;
    const auto at = [&](double t) {
      return clearance(query.shape, query.path.from + motion * t, cell) + depth;
    };
    // Clearance is convex in time. Narrow in on its lowest point, until it is below zero or cannot
    // be.
    double low = 0;
    double high = first.value_or(1);
    double least = at(high);
    double deepest = high;
    while (least > 0 && least < (high - low) * length && (high - low) * length > 1e-9) {
      const double early = low + (high - low) / 3;
      const double late = high - (high - low) / 3;
      const bool keep_early = at(early) <= at(late);
      deepest = keep_early ? early : late;
      least = at(deepest);
      (keep_early ? high : low) = keep_early ? late : early;
    }
    if (at(0) <= 0) return 0;
    if (least > 0) continue;
    double clear = 0;
    for (int halving = 0; halving < 45; ++halving) {
      const double middle = (clear + deepest) / 2;
      (at(middle) > 0 ? clear : deepest) = middle;
    }
    first = deepest;
  }
  return first;
}

}  // namespace talus::test
