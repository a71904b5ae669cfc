#include "talus/tests/support/convex_oracle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"

namespace talus::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Point cross_of(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ColliderOptions frame_of(int seed) {
  return {.voxel_size = std::array{1.0, 0.1, 0.25}[seed % 3],
          .up = seed % 2 == 0 ? UpAxis::kY : UpAxis::kZ,
          .origin = seed % 4 < 2 ? Point{} : Point{1000.5, -20, 3}};
}

VoxelOctree octree_of(Random& random, int seed, int edits, const Cell& centre) {
  VoxelOctree octree = rough_octree(random, kMaxOctreeDepth, 11, edits, centre);
  if (seed % 5 == 4) octree.set({-120'000, 90'000, 120'000}, 1);
  return octree;
}

CellBox cells_around(const Cell& centre) {
  const Cell reach = Cell{1, 1, 1} * ListedWorld::kReach;
  return {centre - reach, centre + reach};
}

Point clamped(const Aabb& box, const Point& point) {
  return {std::clamp(point.x, box.min.x, box.max.x), std::clamp(point.y, box.min.y, box.max.y),
          std::clamp(point.z, box.min.z, box.max.z)};
}

/// The widest gap between the points and the box, along any axis that could separate them.
double widest_gap(const std::vector<Point>& points, const Aabb& box) {
  double widest = -kInfinity;
  const auto along = [&](const Point& axis) {
    const double length = norm_of(axis);
    if (length < 1e-9) return;
    const Point half = (box.max - box.min) * 0.5;
    const double room = dot_of({std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)}, half);
    double low = kInfinity;
    double high = -kInfinity;
    for (const Point& point : points) {
      low = std::min(low, dot_of(axis, point - box.min - half));
      high = std::max(high, dot_of(axis, point - box.min - half));
    }
    widest = std::max(widest, (std::max(low, -high) - room) / length);
  };
  const std::array<Point, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (const Point& axis : axes) along(axis);
  for (std::size_t a = 0; a < points.size() && widest < 1; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (const Point& axis : axes) along(cross_of(points[a] - points[b], axis));
      for (std::size_t c = 0; c < b; ++c)
        along(cross_of(points[a] - points[b], points[a] - points[c]));
    }
  }
  return widest;
}

/// By golden-section search, since the distance along a segment is convex.
double distance_to_segment(const Aabb& box, const Point& from, const Point& to) {
  const auto at = [&](double share) {
    const Point point = from + (to - from) * share;
    return norm_of(point - clamped(box, point));
  };
  double low = 0;
  double high = 1;
  for (int step = 0; step < 36; ++step) {
    const double third = (high - low) * 0.382;
    at(low + third) < at(high - third) ? high -= third : low += third;
  }
  return at(low);
}

}  // namespace

double dot_of(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
double norm_of(const Point& v) { return std::sqrt(dot_of(v, v)); }

Point rotated(const Quaternion& rotation, const Point& v) {
  const Point axis = {rotation.x, rotation.y, rotation.z};
  const double w = rotation.w;
  return v + cross_of(axis, cross_of(axis, v) + v * w) * (2 / (dot_of(axis, axis) + w * w));
}

ListedWorld::ListedWorld(int seed, int edits)
    : random(seed),
      centre(seed % 5 == 3 ? Cell{100'000, -70'016, 48} : Cell{16, 0, -32} * (seed % 2)),
      terrain(octree_of(random, seed, edits, centre), frame_of(seed)) {
  for_each_cell(cells_around(centre), [&](const Cell& cell) {
    if (terrain.octree().material_at(cell) != kAir) cells.push_back(cell);
  });
}

VoxelTerrainCollider ListedWorld::streamed() const {
  StreamOptions stream = stream_of(terrain.octree(), cells_around(centre), 1);
  stream.bounds = cells_around(centre);
  return VoxelTerrainCollider(
      stream, {.non_solid_materials = {kRoughWater}},
      {.voxel_size = terrain.voxel_size(), .up = terrain.up(), .origin = terrain.origin()});
}

Point ListedWorld::to_world(const Point& voxels) const {
  return voxels * terrain.voxel_size() + terrain.origin();
}

Point ListedWorld::to_voxels(const Point& world) const {
  return (world - terrain.origin()) * (1 / terrain.voxel_size());
}

Point ListedWorld::random_point(double reach) {
  Point point = test::random_point(random, reach);
  const double share = random.chance(0.5) ? 0 : 0.8;
  for (int axis = 0; axis < 3; ++axis) {
    if (random.chance(share)) point[axis] = std::round(2 * point[axis]) / 2;
  }
  return to_world(vector_cast<double>(centre) + point);
}

Quaternion ListedWorld::random_rotation() {
  const int kind = random.integer(0, 3);
  while (true) {
    std::array<double, 4> parts = {};
    for (double& part : parts) part = kind == 0 ? random.integer(-1, 1) : random.real(-1, 1);
    if (kind == 1) parts[0] = parts[random.integer(1, 2)] = 0;
    const double length = std::hypot(norm_of({parts[0], parts[1], parts[2]}), parts[3]);
    const auto unit = [&](int index) { return static_cast<float>(parts[index] / length); };
    if (length > 0.1) return {unit(0), unit(1), unit(2), unit(3)};
  }
}

Cloud::Cloud(ListedWorld& world, const Pose& pose) {
  Random& random = world.random;
  const double voxel = world.terrain.voxel_size();
  const auto size = [&] {
    return static_cast<float>(
        voxel * (random.chance(0.3) ? random.integer(1, 4) / 2.0 : random.real(0.05, 2.5)));
  };
  std::vector<Vec3> local;
  const int kind = random.integer(0, 9);
  if (kind < 3) {
    const bool flat = kind == 0 && random.chance(0.5);
    local.resize(random.integer(1, 8));
    const auto offset = [&] {
      const float plus = size();
      return plus - size();
    };
    for (Vec3& point : local) point = {offset(), flat ? 0 : offset(), offset()};
    shape = Hull(local);
  } else if (kind < 6) {
    const float half_height = kind == 3 ? 0 : size();
    shape = Capsule{size(), half_height};
    const Vec3 end =
        world.terrain.up() == UpAxis::kY ? Vec3{0, half_height, 0} : Vec3{0, 0, half_height};
    local = {end, -end};
  } else {
    shape = Box{{size(), size(), size()}};
    if (kind == 6) shape.shape.radius = size() / 2;
    const Vec3 half = shape.shape.half_extents;
    for_each_cell({{0, 0, 0}, {2, 2, 2}}, [&](const Cell& corner) {
      const Vec3 sign = vector_cast<float>(corner * 2 - Cell{1, 1, 1});
      local.push_back({half.x * sign.x, half.y * sign.y, half.z * sign.z});
    });
  }
  radius = shape.shape.radius / voxel;
  for (const Vec3& point : local) {
    points.push_back(world.to_voxels(pose.position) +
                     rotated(pose.rotation, vector_cast<double>(point)) * (1 / voxel));
  }
}

double Cloud::clearance(const Aabb& box, const Point& by) const {
  const Aabb moved = {box.min - by, box.max - by};
  const double gap = widest_gap(points, moved);
  if (radius == 0 || gap <= 0 || gap > radius + 1) return gap - radius;
  double distance = kInfinity;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t bit = 1; bit <= a; bit *= 2) {
      if ((a & bit) != 0)
        distance = std::min(distance, distance_to_segment(moved, points[a], points[a ^ bit]));
    }
  }
  // A rounded box may also be nearest to a corner of the other.
  if (points.size() < 8) return distance - radius;
  for_each_cell({{0, 0, 0}, {2, 2, 2}}, [&](const Cell& side) {
    const Point corner = {(side.x == 0 ? moved.min : moved.max).x,
                          (side.y == 0 ? moved.min : moved.max).y,
                          (side.z == 0 ? moved.min : moved.max).z};
    Point nearest = points[0];
    for (const int other : {1, 2, 4}) {
      const Point edge = points[other] - points[0];
      nearest = nearest +
                edge * std::clamp(dot_of(corner - points[0], edge) / dot_of(edge, edge), 0.0, 1.0);
    }
    distance = std::min(distance, norm_of(corner - nearest));
  });
  return distance - radius;
}

double Cloud::clearance(const ListedWorld& world, const Point& by, double most) const {
  CellBox near;
  for (const Point& point : points) {
    for (const double reach : {-radius - most, radius + most}) {
      const Point at = point + by + Point{reach, reach, reach};
      const Cell cell =
          vector_cast<int>(Point{std::floor(at.x), std::floor(at.y), std::floor(at.z)});
      near = join(near, {cell, cell + Cell{1, 1, 1}});
    }
  }
  for_each_cell(near, [&](const Cell& cell) {
    if (most < -0.01 || !world.terrain.octree().is_solid_at(cell)) return;
    most = std::min(
        most,
        clearance({vector_cast<double>(cell), vector_cast<double>(cell + Cell{1, 1, 1})}, by));
  });
  return most;
}

}  // namespace talus::test
