#include "talus/core/voxel/internal/move/recovery.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "talus/core/voxel/internal/move/round_escape.h"

namespace talus::internal {
namespace {

double length(const Point& v) { return sqrt(dot(v, v)); }

/// The shortest displacement offered so far.
class Shortest {
 public:
  explicit Shortest(double reach) : length_(reach + kTouch) {}

  double length_to_beat() const { return length_ + kTie; }
  const std::optional<Point>& best() const { return best_; }

  bool is_beaten_by(const Point& way) const {
    const double candidate = length(way);
    if (!best_) return candidate <= length_;
    return candidate < length_ - kTie || (candidate <= length_ + kTie && way.y > best_->y + kTie);
  }

  void offer(const Point& way) {
    if (!is_beaten_by(way)) return;
    best_ = way;
    length_ = length(way);
  }

 private:
  /// Sizes are floats, so ways that the host meant to be equal differ by this much.
  static constexpr double kTie = 1e-6;

  double length_;
  std::optional<Point> best_;
};

/// The shifts along one axis that end with a face of a box flush with the cells, and no shift at
/// all, shortest first. A box's shortest way out is made of these.
class FlushShifts {
 public:
  FlushShifts(double centre, double half, double reach) {
    double up = std::ceil(centre - half) - (centre - half);
    double down = (centre + half) - std::floor(centre + half);
    shifts_[count_++] = 0;
    while (min(up, down) <= reach && count_ < shifts_.size()) {
      shifts_[count_++] = up <= down ? up : -down;
      (up <= down ? up : down) += 1;
    }
  }

  std::span<const double> all() const { return std::span(shifts_).first(count_); }

 private:
  std::array<double, 72> shifts_{};  // Both ways, for the longest reach and a radius.
  std::size_t count_ = 0;
};

/// Calls `visit` with each flush displacement of a box that is within `limit()`, which may shrink.
template <class Limit, class Visit>
void for_each_flush_way(const Point& centre, const Point& half, const Limit& limit,
                        const Visit& visit) {
  const FlushShifts xs(centre.x, half.x, limit());
  const FlushShifts ys(centre.y, half.y, limit());
  const FlushShifts zs(centre.z, half.z, limit());
  for (const double z : zs.all()) {
    for (const double x : xs.all()) {
      for (const double y : ys.all()) {
        if (length({x, y, z}) > limit()) break;
        visit(Point{x, y, z});
      }
    }
  }
}

std::optional<Point> recover_box(const TreeProbe& probe, const ShapeInput<PlainLanes>& box,
                                 double reach) {
  Shortest shortest(reach);
  const auto limit = [&] { return shortest.length_to_beat(); };
  for_each_flush_way(box.centre, box.half, limit, [&](const Point& way) {
    if (!shortest.is_beaten_by(way)) return;
    if (!probe.any_solid(CellRange<PlainLanes>::under(box.centre + way, box.half), true))
      shortest.offer(way);
  });
  return shortest.best();
}

std::optional<Point> recover_round(const TreeProbe& probe, const ShapeInput<PlainLanes>& input,
                                   double reach) {
  const PreciseShape shape(probe, input.centre, input.half, input.radius);
  // No way is shorter than the overlap is deep.
  const double depth = shape.radius() - sqrt(shape.overlap({}, true).score);
  if (depth > reach + kTouch) return std::nullopt;
  Shortest shortest(reach);
  if (const std::optional<Point> way =
          escape_near(shape, std::nullopt, shortest.length_to_beat())) {
    shortest.offer(*way);
    // A shape that is blunter than its reach sees one smooth surface, with one way out.
    if (length(*way) <= depth + kTouch || shape.radius() > reach) return shortest.best();
  }
  // Its corners are rounded, so it may end this much nearer than a place where its bounds fit.
  const double slack = min(shape.radius(), 2.0);
  const auto limit = [&] { return shortest.length_to_beat() + slack; };
  const Point bounds = input.half + Point{1, 1, 1} * shape.radius();
  // The box in the middle of its rounded part is a quick test of most places.
  const double inner = shape.radius() * 0.57 - kTouch;
  for_each_flush_way(input.centre, bounds, limit, [&](const Point& way) {
    if (probe.any_solid(shape.cells(way, way, inner - shape.radius()), true) ||
        shape.overlap(way, true).found)
      return;
    if (const auto nearer = escape_near(shape, way, shortest.length_to_beat()))
      shortest.offer(*nearer);
  });
  return shortest.best();
}

}  // namespace

std::optional<Point> recover(const TreeProbe& probe, const ShapeInput<PlainLanes>& shape,
                             double reach) {
  return shape.round ? recover_round(probe, shape, reach) : recover_box(probe, shape, reach);
}

}  // namespace talus::internal
