// From the points at which a shape meets each face, to its contacts.
#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/contact/manifold.h"
#include "talus/core/voxel/internal/convex/face_contacts.h"
#include "talus/core/voxel/internal/faces/faces.h"

namespace talus::internal {
namespace {

using Points = std::span<ContactPoint>;

/// Voxels: points that are nearer than this to one another, or to a line, add nothing.
constexpr double kApart = 1e-3;

/// How far along a direction the shape starts.
double lowest_along(PlacedConvex& shape, const Point& way) {
  double lowest = std::numeric_limits<double>::infinity();
  for (const Point& vertex : shape.core().vertices) lowest = min(lowest, dot(vertex, way));
  return lowest - shape.radius();
}

bool is_in_plane_of(const ContactPoint& one, const ContactPoint& other) {
  return is_within(one.normal - other.normal, 10 * kLevel) &&
         abs(dot(one.point - other.point, other.normal)) <= kApart;
}

auto rank(const ContactPoint& one) {
  return std::tuple(-one.depth, one.on_seam, one.point.y, one.point.x, one.point.z, -one.normal.y,
                    -one.normal.x, -one.normal.z, -one.cell.y, -one.cell.x, -one.cell.z);
}

/// Keeps the deepest of a plane's points, the farthest from that, the farthest from their line, and
/// the farthest outside that triangle. They are in order of depth.
void keep_four(Points plane, std::vector<ContactPoint>& kept) {
  const auto off_seam = std::ranges::find(plane, false, &ContactPoint::on_seam);
  const bool will_do = off_seam != plane.end() && off_seam->depth >= plane.front().depth - kTouch;
  const ContactPoint& first = will_do ? *off_seam : plane.front();
  kept.push_back(first);
  const auto keep_farthest = [&](const auto& distance_of) {
    const ContactPoint* best = nullptr;
    double farthest = kApart;
    for (const ContactPoint& one : plane) {
      const double distance = distance_of(one.point);
      if (one.on_seam || distance <= farthest) continue;
      best = &one;
      farthest = distance;
    }
    if (best != nullptr) kept.push_back(*best);
    return best != nullptr;
  };
  const auto left_of = [&](const Point& from, const Point& to, const Point& point) {
    return dot(cross(first.normal, to - from), point - from) / length_of(to - from);
  };
  const Point a = first.point;
  if (!keep_farthest([&](const Point& point) { return length_of(point - a); })) return;
  Point b = kept.back().point;
  if (!keep_farthest([&](const Point& point) { return abs(left_of(a, b, point)); })) return;
  Point c = kept.back().point;
  if (left_of(a, b, c) > 0) std::swap(b, c);
  keep_farthest([&](const Point& point) {
    return max(max(left_of(a, b, point), left_of(b, c, point)), left_of(c, a, point));
  });
}

/// A shape sunk a little into a ledge also cuts the ledge's side, far more deeply. This removes
/// each point that the whole shape leaves behind when a shallower plane has pushed it out. One that
/// is on that plane goes too, if its whole voxel is left behind.
void drop_hidden(PlacedConvex& shape, std::span<const ContactPoint> deepest_of_planes,
                 std::vector<ContactPoint>& points) {
  for (auto plane = deepest_of_planes.rbegin(); plane != deepest_of_planes.rend(); ++plane) {
    const auto is_still_there = [&](const ContactPoint& one) {
      return is_in_plane_of(one, *plane);
    };
    if (plane->depth <= 0 || std::ranges::none_of(points, is_still_there)) continue;
    const double clear_below = lowest_along(shape, plane->normal) + plane->depth - kApart;
    std::erase_if(points, [&](const ContactPoint& one) {
      if (one.depth <= plane->depth + kApart) return false;
      const Aabb voxel = shape.relative(cube_at(one.cell, 0));
      const Point foremost = per_axis(
          TALUS_AXIS(axis) { return plane->normal[axis] > 0 ? voxel.max[axis] : voxel.min[axis]; });
      return dot(one.point, plane->normal) < clear_below ||
             dot(foremost, plane->normal) < clear_below + 2 * kApart;
    });
  }
}

/// For a shape whose centre is in solid. Returns the cells that must be loaded first, if any.
CellBox add_way_out(const TerrainView& terrain, PlacedConvex& shape,
                    std::vector<ContactPoint>& points) {
  const Point centre = shape.position() + shape.centre();
  const Cell cell = per_axis(TALUS_AXIS(axis) { return floor_to_int(centre[axis]); });
  CellBox wanted;
  if (!terrain.voxels.is_solid(cell)) return wanted;
  const Penetration way =
      find_way_out(terrain, {cell, vector_cast<float>(centre - vector_cast<double>(cell))}, wanted);
  const Point normal = vector_cast<double>(way.normal);
  const Point point = nearest_in(shape.relative({way.face.min, way.face.max}), shape.centre());
  points.push_back(
      {point, normal, dot(point, normal) - lowest_along(shape, normal), way.face.voxels().min});
  return wanted;
}

}  // namespace

ListStatus add_contacts(const TerrainView& terrain, PlacedConvex& shape, double margin,
                        std::vector<Contact>& contacts) {
  const Occupancy& voxels = terrain.voxels;
  const double gap = margin > 0 ? margin + kTouch : -kTouch;
  const CellBox cells = Reach(shape, {}, {}, gap).cells();
  CellBox wanted = voxels.is_loaded(grow(cells, 1)) ? CellBox{} : grow(cells, 1);
  thread_local std::vector<ContactPoint> points;
  thread_local std::vector<ContactPoint> kept;
  thread_local std::vector<ContactPoint> deepest_of_planes;
  points.clear();
  if (wanted.empty()) {
    if (find_target(terrain, Targets(voxels), shape, gap) == OverlapStatus::kClear) {
      return ListStatus::kComplete;
    }
    wanted = add_way_out(terrain, shape, points);
  }
  if (!wanted.empty()) {
    terrain.want(wanted);
    return ListStatus::kNotLoaded;
  }
  extract_faces(voxels, intersect(cells, voxels.bounds), [&](const Face& face) {
    add_face_contacts(voxels, shape, face, gap, points);
    return true;
  });

  std::ranges::sort(points, {}, rank);
  kept.clear();
  deepest_of_planes.clear();
  for (Points left = points; !left.empty();) {
    const ContactPoint deepest = left.front();
    std::size_t count = 0;
    // Neither part loses its order, and there is nothing to allocate.
    for (auto one = left.begin(); one != left.end(); ++one) {
      if (!is_in_plane_of(*one, deepest)) continue;
      std::rotate(left.begin() + static_cast<std::ptrdiff_t>(count++), one, one + 1);
    }
    keep_four(left.first(count), kept);
    deepest_of_planes.push_back(deepest);
    left = left.subspan(count);
  }
  drop_hidden(shape, deepest_of_planes, kept);
  std::ranges::sort(kept, {}, rank);
  for (const ContactPoint& one : kept) {
    contacts.push_back({.point = terrain.scale.position_in_world(shape.position() + one.point),
                        .normal = vector_cast<float>(one.normal + Point{}),
                        .depth = to_float(one.depth * terrain.scale.size),
                        .cell = one.cell,
                        .material = static_cast<Material>(voxels.solid_material(one.cell))});
  }
  return ListStatus::kComplete;
}

}  // namespace talus::internal
