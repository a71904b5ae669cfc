#include "talus/core/voxel/internal/convex/placed_convex.h"

#include <array>
#include <limits>

#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/move/shape_input.h"

namespace talus::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TALUS_INLINE Point magnitudes(const Point& v) { return {abs(v.x), abs(v.y), abs(v.z)}; }

/// Bit `axis` of a vertex's index is set at the top of that axis. Face `2 * axis + 1` is there too.
constexpr auto kBoxEdges = [] {
  std::array<Polytope::Edge, 12> edges{};
  for (int index = 0; index < 12; ++index) {
    const int along = index / 4;
    const int first = (along + 1) % 3;
    const int second = (along + 2) % 3;
    const int start = (index & 1) << first | (index >> 1 & 1) << second;
    const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
    edges[index] = {{narrow(start), narrow(start | 1 << along)},
                    {narrow(2 * first + (index & 1)), narrow(2 * second + (index >> 1 & 1))}};
  }
  return edges;
}();

/// The squared distance along a segment is convex, and quadratic between the planes of the box's
/// sides. So the root of its slope is bracketed by those, then found by one interpolation.
TALUS_INLINE ClosestPoints closest_to_segment(const Aabb& box, const Point& from, const Point& to) {
  const Point along = to - from;
  const auto at = [&](double share) TALUS_INLINE_LAMBDA {
    const Point point = from + along * share;
    const Point on_box = nearest_in(box, point);
    return ClosestPoints{on_box, point - on_box};
  };
  Span shares = {0, 1};
  Span slopes = {dot(at(0).apart, along), dot(at(1).apart, along)};
  if (slopes.low >= 0) return at(0);
  if (slopes.high <= 0) return at(1);
  for_each_axis(TALUS_AXIS(axis) {
    for (const double side : {box.min[axis], box.max[axis]}) {
      const double share = (side - from[axis]) / along[axis];
      if (!(share > shares.low && share < shares.high)) continue;
      const double slope = dot(at(share).apart, along);
      (slope < 0 ? shares.low : shares.high) = share;
      (slope < 0 ? slopes.low : slopes.high) = slope;
    }
  });
  return at(shares.low + (shares.high - shares.low) * (slopes.low / (slopes.low - slopes.high)));
}

}  // namespace

PlacedConvex& PlacedConvex::scratch() {
  thread_local PlacedConvex shape;
  return shape;
}

bool PlacedConvex::place_box(const VoxelScale& scale, const Vec3& half_extents, float radius,
                             const Pose& pose) {
  const std::optional<Rotation> rotation = Rotation::of(pose.rotation);
  if (!rotation) return false;
  rotation_ = *rotation;
  hull_ = nullptr;
  half_ = vector_cast<double>(standing(scale.up, half_extents, radius)) * scale.inverse;
  middle_ = centre_ = {};
  is_segment_ = int{half_.x > 0} + int{half_.y > 0} + int{half_.z > 0} <= 1;
  segment_ = rotation_(half_);
  return finish(scale.position_in_voxels(pose.position), radius * scale.inverse,
                2 * smallest(half_));
}

bool PlacedConvex::place_hull(const VoxelScale& scale, const HullShape& hull, const Pose& pose) {
  const std::optional<Rotation> rotation = Rotation::of(pose.rotation);
  if (!rotation) return false;
  rotation_ = *rotation;
  hull_ = &hull;
  hull_scale_ = scale.inverse;
  half_ = (hull.bounds.max - hull.bounds.min) * (scale.inverse / 2);
  middle_ = rotation_((hull.bounds.max + hull.bounds.min) * (scale.inverse / 2));
  centre_ = rotation_(hull.centre * scale.inverse);
  is_segment_ = false;
  return internal::is_within(middle_, kMaxShapeSize) &&
         finish(scale.position_in_voxels(pose.position), 0, hull.width * scale.inverse);
}

bool PlacedConvex::place_capsule(const VoxelScale& scale, const Point& centre, const Point& axis,
                                 float radius) {
  // Only `closest` is asked of it, so a box along the world's axes will do around it.
  rotation_ = {};
  hull_ = nullptr;
  segment_ = axis * scale.inverse;
  half_ = magnitudes(segment_);
  middle_ = centre_ = {};
  is_segment_ = true;
  return radius >= 0 && finish(scale.position_in_voxels(centre),
                               max<double>(radius * scale.inverse, kMinShapeSize), 0);
}

bool PlacedConvex::finish(const Point& position, double radius, double width) {
  position_ = position;
  is_round_ = radius >= kMinShapeSize;
  radius_ = !is_round_ && width < 2 * kMinShapeSize ? kMinShapeSize : radius;
  extent_ = magnitudes(rotation_.axes.x) * half_.x + magnitudes(rotation_.axes.y) * half_.y +
            magnitudes(rotation_.axes.z) * half_.z;
  core_.vertices.clear();
  planes_.clear();
  return is_valid_shape(position, half_, radius);
}

const Polytope& PlacedConvex::core() {
  if (!core_.vertices.empty()) return core_;
  core_.faces.clear();
  if (hull_ != nullptr) {
    for (const Point& vertex : hull_->vertices) {
      core_.vertices.push_back(rotation_(vertex * hull_scale_));
    }
    for (const Plane& face : hull_->faces) {
      core_.faces.push_back({rotation_(face.normal), face.offset * hull_scale_});
    }
    core_.edges = hull_->edges;
    return core_;
  }
  for (int vertex = 0; vertex < 8; ++vertex) {
    core_.vertices.push_back(rotation_(per_axis(
        TALUS_AXIS(axis) { return (vertex >> axis & 1) != 0 ? half_[axis] : -half_[axis]; })));
  }
  for_each_axis(TALUS_AXIS(axis) {
    core_.faces.push_back({-rotation_.axes[axis], half_[axis]});
    core_.faces.push_back({rotation_.axes[axis], half_[axis]});
  });
  core_.edges.assign(kBoxEdges.begin(), kBoxEdges.end());
  return core_;
}

std::span<const Plane> PlacedConvex::planes() {
  if (!planes_.empty()) return planes_;
  const Polytope& shape = core();
  for_each_axis(TALUS_AXIS(axis) {
    Plane down = {{}, -kInfinity};
    Plane up = down;
    down.normal[axis] = -1;
    up.normal[axis] = 1;
    for (const Point& vertex : shape.vertices) {
      down.offset = max(down.offset, -vertex[axis]);
      up.offset = max(up.offset, vertex[axis]);
    }
    planes_.push_back(down);
    planes_.push_back(up);
  });
  planes_.insert(planes_.end(), shape.faces.begin(), shape.faces.end());
  for (const Polytope::Edge& edge : shape.edges) {
    const Point& first = shape.faces[edge.faces[0]].normal;
    const Point& second = shape.faces[edge.faces[1]].normal;
    for_each_axis(TALUS_AXIS(axis) {
      if (first[axis] * second[axis] >= 0) return;
      const Point between = first * abs(second[axis]) + second * abs(first[axis]);
      const double length = length_of(between);
      if (length == 0) return;
      const Point normal = between * (1 / length);
      planes_.push_back({normal, max(dot(normal, shape.vertices[edge.ends[0]]),
                                     dot(normal, shape.vertices[edge.ends[1]]))});
    });
  }
  return planes_;
}

bool PlacedConvex::is_within(const Aabb& box, double gap) {
  const double reach = radius_ + gap;
  if (is_round_) {
    const Point apart = closest(box).apart;
    return dot(apart, apart) < reach * reach;
  }
  if (hull_ == nullptr) {
    // Most boxes that overlap have their point nearest the centre within the shape.
    const Point point = nearest_in(box, {});
    const Point depths =
        per_axis(TALUS_AXIS(axis) { return half_[axis] - abs(dot(rotation_.axes[axis], point)); });
    if (smallest(depths) > max(-gap, 0.0)) return true;
  }
  return separation(box, reach) < reach;
}

double PlacedConvex::separation(const Aabb& box, double enough) {
  double most = -kInfinity;
  for (const Plane& plane : planes()) {
    most = max(most, plane.height_of(box));
    if (most >= enough) break;
  }
  return most;
}

ClosestPoints PlacedConvex::closest(const Aabb& box) {
  if (is_segment_) return closest_to_segment(box, -segment_, segment_);
  if (separation(box, 0) < 0) return {nearest_in(box, centre_), {}};
  ClosestPoints best = {{}, {kInfinity, 0, 0}};
  const auto offer = [&](const ClosestPoints& points) {
    if (dot(points.apart, points.apart) < dot(best.apart, best.apart)) best = points;
  };
  for (const Polytope::Edge& edge : core_.edges) {
    offer(closest_to_segment(box, core_.vertices[edge.ends[0]], core_.vertices[edge.ends[1]]));
  }
  // That leaves a corner of the box over a face: the face that the box is farthest outside.
  const Plane* facing = &core_.faces.front();
  for (const Plane& face : core_.faces) {
    if (face.height_of(box) > facing->height_of(box)) facing = &face;
  }
  const Point apart = facing->normal * -max(facing->height_of(box), 0.0);
  const Point corner = per_axis(
      TALUS_AXIS(axis) { return facing->normal[axis] > 0 ? box.min[axis] : box.max[axis]; });
  constexpr double kRounding = 1e-9;
  bool is_over_face = true;
  for (const Plane& face : core_.faces) is_over_face &= face.height_of(corner + apart) <= kRounding;
  if (is_over_face) offer({corner, apart});
  return best;
}

std::optional<Span> PlacedConvex::span_of(const Point& from, const Point& direction,
                                          double padding) {
  // A face that a line all but runs along would say where it ends by rounding alone.
  constexpr double kAlong = 1e-6;
  Span span = {-kInfinity, kInfinity};
  for (const Plane& face : core().faces) {
    const double height = face.height_of(from) - padding;
    const double rise = dot(face.normal, direction);
    if (abs(rise) < kAlong) {
      if (height > kAlong) return std::nullopt;
    } else if (rise > 0) {
      span.high = min(span.high, -height / rise);
    } else {
      span.low = max(span.low, -height / rise);
    }
  }
  if (span.low > span.high + kAlong) return std::nullopt;
  return span;
}

Reach::Reach(const PlacedConvex& shape, const Point& first, const Point& last, double gap) {
  const Point middle = shape.position() + shape.middle() + (first + last) * 0.5;
  const Point sweep = (last - first) * 0.5;
  const Point extent = shape.extent() + magnitudes(sweep);
  // Far more than the rounding of the floats, whose numbers are no larger than this shape's or a
  // chunk's.
  const double room = shape.radius() + gap + 1e-3 + 1e-5 * largest(extent);
  const Cell anchor = per_axis(TALUS_AXIS(axis) { return floor_to_int(middle[axis]); });
  const Vector3<Point>& axes = shape.rotation().axes;
  anchor_ = side_by_side(anchor);
  middle_ = side_by_side(vector_cast<float>(middle - vector_cast<double>(anchor)));
  extent_ = side_by_side(vector_cast<float>(extent + Point{room, room, room}));
  half_ = side_by_side(per_axis(TALUS_AXIS(axis) {
    return to_float(shape.half()[axis] + abs(dot(axes[axis], sweep)) + room);
  }));
  for_each_axis(TALUS_AXIS(axis) {
    rows_[axis] = side_by_side(vector_cast<float>(Point{axes.x[axis], axes.y[axis], axes.z[axis]}));
    cells_.min[axis] = floor_to_int(middle[axis] - extent[axis] - room);
    cells_.max[axis] = floor_to_int(middle[axis] + extent[axis] + room) + 1;
  });
}

}  // namespace talus::internal
