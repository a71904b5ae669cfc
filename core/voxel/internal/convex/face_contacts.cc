#include "talus/core/voxel/internal/convex/face_contacts.h"

#include <algorithm>
#include <limits>

namespace talus::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Voxels: lengths that differ by less are equal but for rounding.
constexpr double kSame = 1e-6;

class FaceContacts {
 public:
  FaceContacts(const Occupancy& voxels, PlacedConvex& shape, const Face& face, double gap,
               std::vector<ContactPoint>& points)
      : voxels_(voxels),
        shape_(shape),
        face_(face),
        rectangle_(shape.relative({face.min, face.max})),
        outward_(outward_of(face.direction())),
        axis_(axis_of(face.direction())),
        reach_(shape.radius() + gap),
        points_(points) {}

  void add() {
    const double separation = shape_.separation(rectangle_, reach_);
    if (separation >= reach_) return;
    std::optional<ClosestPoints> closest;
    if (separation > kSame) {
      closest = shape_.closest(rectangle_);
      if (closest->distance() >= reach_) return;
    }
    const std::size_t first = points_.size();
    add_shadow_on_face();
    // A shape that is mostly behind a face has come through from the other side.
    const bool is_in_front = dot(shape_.centre() - rectangle_.min, normal()) >= 0 ||
                             (heights_.low <= heights_.high && heights_.low + heights_.high > 0);
    if (!is_in_front) points_.resize(first);
    const std::size_t on_face = points_.size();

    if (closest) {
      const Point way = divided(closest->apart, closest->distance());
      if (!can_push(way)) return;
      add_point(closest->on_box, way, closest->distance());
      add_shadow_on_edge(way);
    } else if (const auto way =
                   shortest_way(on_face > first ? heights_.low : separation - 2 * kSame)) {
      add_shadow_on_edge(*way);
    }
    if (points_.size() > on_face) keep_shallower(first, on_face);
  }

 private:
  Point normal() const { return vector_cast<double>(outward_); }

  /// Whether a direction is out of a convex edge or corner.
  bool can_push(const Point& way) const {
    const Cell out = feature_of(way);
    if (out == outward_ || dot(out, outward_) < 0) return false;
    for (const int axis : {(axis_ + 1) % 3, (axis_ + 2) % 3}) {
      if (out[axis] != 0 && !face_.is_convex(direction_of(axis, out[axis] > 0))) return false;
    }
    return true;
  }

  /// Of the directions that can push, the one of least penetration, if that beats `height`.
  std::optional<Point> shortest_way(double height) {
    std::optional<Point> best;
    for (const Plane& plane : shape_.planes()) {
      if (plane.height_of(rectangle_) <= height + kSame || !can_push(-plane.normal)) continue;
      height = plane.height_of(rectangle_);
      best = -plane.normal;
    }
    return best;
  }

  /// Where an edge pushes, the face keeps only the shape's own corners that are no deeper.
  void keep_shallower(std::size_t first, std::size_t on_edge) {
    double deepest = -kInfinity;
    for (std::size_t i = on_edge; i < points_.size(); ++i) deepest = max(deepest, points_[i].depth);
    const auto begin = points_.begin() + static_cast<std::ptrdiff_t>(first);
    const auto corners_end = begin + static_cast<std::ptrdiff_t>(min(corners_, on_edge - first));
    const auto kept = std::remove_if(
        begin, corners_end, [&](const ContactPoint& one) { return one.depth > deepest + kSame; });
    points_.erase(kept, points_.begin() + static_cast<std::ptrdiff_t>(on_edge));
  }

  void add_shadow_on_face() {
    const std::size_t first = points_.size();
    for (const Point& vertex : shape_.core().vertices) {
      Point below = vertex;
      below[axis_] = rectangle_.min[axis_];
      if (nearest_in(rectangle_, below) == below) add_if_lowest(vertex, below, normal());
    }
    corners_ = points_.size() - first;
    for (std::size_t i = first; i < points_.size(); ++i) points_[i].on_seam = false;
    for (const int turn : {1, 2}) {
      const int across = (axis_ + turn) % 3;
      for (const double side : {rectangle_.min[across], rectangle_.max[across]}) {
        Aabb edge = rectangle_;
        edge.min[across] = edge.max[across] = side;
        add_crossings(edge, 3 - axis_ - across, normal());
        if (turn == 1) add_ends(edge, normal());
      }
    }
  }

  void add_shadow_on_edge(const Point& way) {
    const Cell out = feature_of(way);
    Aabb edge = rectangle_;
    for_each_axis(TALUS_AXIS(axis) {
      if (out[axis] > 0) edge.min[axis] = edge.max[axis];
      if (out[axis] < 0) edge.max[axis] = edge.min[axis];
    });
    add_ends(edge, way);
    for (int axis = 0; axis < 3; ++axis) {
      if (edge.min[axis] < edge.max[axis]) add_crossings(edge, axis, way);
    }
  }

  void add_ends(const Aabb& edge, const Point& way) {
    for (const Point& end : {edge.min, edge.max}) {
      const std::optional<Span> span = shape_.span_of(end, way, 0);
      if (!span) continue;
      note_height(span->high);
      add_point(end, way, span->low);
    }
  }

  /// Where the shape's edges cross the plane that an edge of the face sweeps along `way`.
  void add_crossings(const Aabb& edge, int axis, const Point& way) {
    Point along;
    along[axis] = 1;
    const Point sideways = cross(along, way);
    const auto add_over_edge = [&](const Point& point) {
      Point below = edge.min;
      below[axis] = point[axis];
      if (nearest_in(edge, below) == below) add_if_lowest(point, below, way);
    };
    const Polytope& core = shape_.core();
    for (const Polytope::Edge& side : core.edges) {
      const Point& from = core.vertices[side.ends[0]];
      const Point& to = core.vertices[side.ends[1]];
      const double start = dot(from - edge.min, sideways);
      const double end = dot(to - edge.min, sideways);
      if (abs(start) <= kSame) add_over_edge(from);
      if (abs(end) <= kSame) add_over_edge(to);
      if (min(start, end) < -kSame && max(start, end) > kSame) {
        add_over_edge(from + (to - from) * (start / (start - end)));
      }
    }
  }

  /// `point` is on the core, over a point of the face.
  void add_if_lowest(const Point& point, const Point& below, const Point& way) {
    const double height = dot(point - below, way);
    note_height(height);
    if (height >= reach_) return;
    const std::optional<Span> span = shape_.span_of(point, way, 0);
    if (!span || span->low >= -kSame) add_point(below, way, height);
  }

  void note_height(double height) {
    heights_ = {min(heights_.low, height), max(heights_.high, height)};
  }

  void add_point(const Point& point, const Point& way, double height) {
    note_height(height);
    if (height >= reach_) return;
    const Cell cell = cell_under(face_.voxels(), shape_.position() + point);
    bool on_seam = false;
    for (const int axis : {(axis_ + 1) % 3, (axis_ + 2) % 3}) {
      Cell beside = cell;
      beside[axis] +=
          int{point[axis] == rectangle_.max[axis]} - int{point[axis] == rectangle_.min[axis]};
      on_seam |= beside != cell && voxels_.is_solid(beside) && !voxels_.is_solid(beside + outward_);
    }
    points_.push_back({point, way, shape_.radius() - height, cell, on_seam});
  }

  const Occupancy& voxels_;
  PlacedConvex& shape_;
  const Face& face_;
  Aabb rectangle_;
  Cell outward_;
  int axis_;
  /// The core is in contact below this height.
  double reach_;
  std::vector<ContactPoint>& points_;
  /// Of the part of the core that is over the face.
  Span heights_ = {kInfinity, -kInfinity};
  /// How many of the face's points are under the core's vertices. They come first.
  std::size_t corners_ = 0;
};

}  // namespace

void add_face_contacts(const Occupancy& voxels, PlacedConvex& shape, const Face& face, double gap,
                       std::vector<ContactPoint>& points) {
  FaceContacts(voxels, shape, face, gap, points).add();
}

}  // namespace talus::internal
