// A shape hits the box that it would first be more than a touch into, and stops where it touches.
#include <cmath>
#include <limits>
#include <tuple>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/convex/convex_rules.h"
#include "talus/core/voxel/internal/probe/box_search.h"

namespace talus::internal {
namespace {

/// Voxels. A long path is searched in strides of this, or of the shape's size.
constexpr double kStride = 16;

/// Voxels. What is this near to the shape when it stops is touching it.
constexpr double kNear = 3 * kTouch;

struct Impact {
  /// When the shape touches the box, and when it would overlap it.
  double touches = 0;
  double overlaps = 0;
  Point normal;
  /// Known only for a round shape.
  Point point;
  CellBox box;
};

class Cast {
 public:
  Cast(const Targets& targets, PlacedConvex& shape, const Point& motion)
      : targets_(targets), shape_(shape), motion_(motion) {}

  /// Returns the cells that must be loaded first, if any.
  CellBox run() {
    const auto [start, end] = within_bounds();
    const double length = length_of(motion_);
    const double stride = max(kStride, largest(shape_.extent()) + shape_.radius()) / length;
    for (double from = start; from <= min(end, latest()); from += stride) {
      const double to = min(from + stride, end);
      const auto reach_so_far = [&] {
        return Reach(shape_, motion_ * from, motion_ * min(to, latest()), 0);
      };
      Reach reach = reach_so_far();
      if (!targets_.voxels().is_loaded(grow(reach.cells(), 1))) return grow(reach.cells(), 1);
      for_each_target_box(targets_, reach.cells(), reach, [&](const CellBox& box) {
        if (offer(box) && latest() >= from) reach = reach_so_far();
        return true;
      });
    }
    return {};
  }

  std::optional<Impact> finish() {
    if (best_ && shape_.is_round()) {
      best_->normal = without_seams(best_->normal);
    } else if (best_) {
      const Aabb sides = sides_at(best_->box, best_->touches);
      const Point point = shared_point(sides);
      best_->point = point + motion_ * best_->touches;
      best_->normal = exposed_normal(sides).value_or(best_->normal);
    }
    return best_;
  }

 private:
  double latest() const { return best_ ? best_->overlaps : 1; }

  Aabb sides_at(const CellBox& box, double t) const {
    return shifted(shape_.relative(box), motion_ * -t);
  }

  /// The part of the path that is near the targets' bounds.
  Span within_bounds() const {
    const Aabb bounds = shape_.relative(targets_.bounds());
    Span span = {0, 1};
    for_each_axis(TALUS_AXIS(axis) {
      const double room = shape_.extent()[axis] + shape_.radius() + 1;
      clip(span, shape_.middle()[axis], motion_[axis], bounds.min[axis] - room,
           bounds.max[axis] + room);
    });
    return span;
  }

  /// Keeps the part of `span` in which `from + t * by` is from `low` to `high`.
  static void clip(Span& span, double from, double by, double low, double high) {
    if (by == 0) {
      if (from < low || from > high) span = {1, 0};
      return;
    }
    span = {max(span.low, ((by > 0 ? low : high) - from) / by),
            min(span.high, ((by > 0 ? high : low) - from) / by)};
  }

  /// Of boxes that are met at once, the one nearest the shape's centre wins, and then the lowest.
  bool offer(const CellBox& box) {
    std::optional<Impact> impact = shape_.is_round() ? meet_round(box) : meet_planes(box);
    if (!impact) return false;
    impact->box = box;
    const auto rank = [&](const Impact& one) {
      const Point apart =
          nearest_in(sides_at(one.box, one.touches), shape_.centre()) - shape_.centre();
      return std::tuple(one.overlaps, dot(apart, apart), one.box.min.y, one.box.min.x,
                        one.box.min.z);
    };
    if (best_ && rank(*impact) >= rank(*best_)) return false;
    best_ = impact;
    return true;
  }

  /// The box overlaps while it is behind every plane.
  std::optional<Impact> meet_planes(const CellBox& box) {
    const Aabb sides = shape_.relative(box);
    Impact impact = {.overlaps = -std::numeric_limits<double>::infinity()};
    double last = latest();
    for (const Plane& plane : shape_.planes()) {
      const double height = plane.height_of(sides) - shape_.radius();
      const double closing = dot(plane.normal, motion_);
      if (closing > 0) {
        impact.touches = max(impact.touches, height / closing);
        const double overlaps = (height + kTouch) / closing;
        if (overlaps > impact.overlaps) {
          impact.overlaps = overlaps;
          impact.normal = -plane.normal;
        }
      } else if (height + kTouch >= 0) {
        return std::nullopt;
      } else if (closing < 0) {
        last = min(last, (height + kTouch) / closing);
      }
      if (impact.overlaps > last) return std::nullopt;
    }
    impact.overlaps = max(impact.overlaps, 0.0);
    return impact;
  }

  /// Conservative advancement. Distance is convex in time, so Newton's steps never pass its root.
  std::optional<Impact> meet_round(const CellBox& box) {
    constexpr double kConverged = 1e-8;
    constexpr int kMostSteps = 64;
    Impact impact;
    double t = 0;
    for (const double depth : {0.0, kTouch}) {
      impact.touches = t;
      for (int step = 0; step < kMostSteps; ++step) {
        const ClosestPoints closest = shape_.closest(sides_at(box, t));
        const double distance = closest.distance();
        if (distance == 0) break;
        impact.normal = divided(closest.apart, distance);
        impact.point = closest.on_box + motion_ * t;
        const double left = distance - (shape_.radius() - depth);
        if (left <= kConverged) break;
        const double closing = -dot(impact.normal, motion_);
        if (closing <= 0) return std::nullopt;
        t += left / closing;
        if (t > latest()) return std::nullopt;
      }
    }
    impact.overlaps = t;
    return impact;
  }

  /// The middle of the patch that the shape shares with a box: of the ends of each one's edges, cut
  /// down to what is in the other.
  Point shared_point(const Aabb& box) {
    const double padding = shape_.radius() + kNear;
    const Polytope& core = shape_.core();
    Point sum;
    double count = 0;
    const auto add = [&](const Point& from, const Point& along, const Span& span) {
      if (span.low > span.high) return;
      sum = sum + from + along * ((span.low + span.high) / 2);
      ++count;
    };
    for (const Polytope::Edge& edge : core.edges) {
      const Point& from = core.vertices[edge.ends[0]];
      const Point along = core.vertices[edge.ends[1]] - from;
      Span span = {0, 1};
      for_each_axis(TALUS_AXIS(axis) {
        clip(span, from[axis], along[axis], box.min[axis] - padding, box.max[axis] + padding);
      });
      add(from, along, span);
    }
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      Point from = box.min;
      Point along;
      along[axis] = 1;
      if ((edge & 1) != 0) from[(axis + 1) % 3] = box.max[(axis + 1) % 3];
      if ((edge & 2) != 0) from[(axis + 2) % 3] = box.max[(axis + 2) % 3];
      if (const std::optional<Span> span = shape_.span_of(from, along, padding)) {
        add(from, along, {max(span->low, 0.0), min(span->high, box.max[axis] - box.min[axis])});
      }
    }
    return nearest_in(box, count == 0 ? shape_.centre() : divided(sum, count));
  }

  /// A round shape that lands by a seam may meet the box across it as soon, but for rounding.
  Point without_seams(const Point& normal) const {
    const Cell cell = cell_under(best_->box, shape_.position() + best_->point);
    const Point kept = per_axis(TALUS_AXIS(axis) {
      Cell beside = cell;
      beside[axis] += normal[axis] > 0 ? 1 : -1;
      return targets_.has(beside) ? 0 : normal[axis];
    });
    return kept == Point{} ? normal : divided(kept, length_of(kept));
  }

  /// Where a box has a neighbour, planes that lean toward it touch too. This finds the first plane
  /// that touches a part of the box which juts out of the terrain.
  std::optional<Point> exposed_normal(const Aabb& box) {
    const Cell cell = cell_under(best_->box, shape_.position() + best_->point);
    for (const Plane& plane : shape_.planes()) {
      if (dot(plane.normal, motion_) <= 0 || plane.height_of(box) - shape_.radius() < -kNear)
        continue;
      const Cell out = feature_of(-plane.normal);
      const CellBox around = join(cube_at(cell, 0), cube_at(cell + out, 0));
      const auto is_clear = [&](const Cell& other) {
        return other == cell || !targets_.has(other);
      };
      if (for_each_cube(around, 0, is_clear)) return -plane.normal;
    }
    return std::nullopt;
  }

  const Targets& targets_;
  PlacedConvex& shape_;
  Point motion_;
  std::optional<Impact> best_;
};

/// So that a shape that is put there is not in the terrain.
float rounded_down(double t) {
  const float nearest = to_float(t);
  return nearest > t ? std::nextafter(nearest, 0.0F) : nearest;
}

}  // namespace

PlainHit cast_placed(const TerrainView& terrain, const Targets& targets, PlacedConvex& shape,
                     const Vec3& motion) {
  const Point travel = vector_cast<double>(motion) * terrain.scale.inverse;
  if (!is_within(travel, kMaxShapeMotion)) return {.status = static_cast<int>(HitStatus::kInvalid)};
  PlainHit hit;
  CellBox box;
  const OverlapStatus at_start = find_target(terrain, targets, shape, -kTouch, &box);
  if (at_start == OverlapStatus::kNotLoaded) {
    return {.status = static_cast<int>(HitStatus::kNotLoaded)};
  }
  if (at_start == OverlapStatus::kOverlapping) {
    hit = {.status = static_cast<int>(HitStatus::kInside), .t = 0, .cell = cell_met(shape, box)};
    hit.point = nearest_in(to_aabb(cube_at(hit.cell, 0)), shape.position() + shape.centre());
  } else {
    if (travel == Point{}) return hit;
    Cast cast(targets, shape, travel);
    if (const CellBox wanted = cast.run(); !wanted.empty()) return stopped_by_gap(terrain, wanted);
    const std::optional<Impact> impact = cast.finish();
    if (!impact) return hit;
    hit = {.status = static_cast<int>(HitStatus::kHit),
           .t = rounded_down(impact->touches),
           .point = nearest_in(to_aabb(impact->box), shape.position() + impact->point),
           .normal = vector_cast<float>(impact->normal + Point{})};
    hit.cell = cell_under(impact->box, hit.point);
  }
  hit.point = terrain.scale.position_in_world(hit.point);
  hit.material = terrain.voxels.solid_material(hit.cell);
  return hit;
}

}  // namespace talus::internal
