// Each cell that the shape overlaps is convex, so beyond a tangent plane the shape is free of it.
// This finds the point nearest to the start that is beyond all such planes, takes the tangents
// again there, and adds the next cell that is in the way: the convex-concave procedure, with
// cutting planes.
#include "talus/core/voxel/internal/move/round_escape.h"

#include <array>
#include <span>

namespace talus::internal {

namespace {

constexpr std::size_t kMostCells = 24;
constexpr double kSlack = kTouch / 100;

/// The points `p` with `dot(normal, p) >= height`.
struct HalfSpace {
  Point normal;
  double height = 0;
};

/// The point nearest to the origin that is in all of `spaces`. The search keeps to the flat through
/// `point`, which is that flat's nearest, and to which the unit vectors of `fixed` are normal.
/// It is Seidel's incremental algorithm.
std::optional<Point> nearest_in(std::span<const HalfSpace> spaces, const Point& point,
                                std::array<Point, 3> fixed, std::size_t count) {
  std::optional<Point> best = point;
  for (std::size_t i = 0; i < spaces.size() && best; ++i) {
    const auto& [normal, height] = spaces[i];
    if (dot(normal, *best) >= height - kSlack) continue;
    Point along = normal;
    for (const Point& across : std::span(fixed).first(count))
      along = along - across * dot(along, across);
    const double sine = sqrt(dot(along, along));
    if (count == fixed.size() || sine < 1e-6) return std::nullopt;
    fixed[count] = along * (1 / sine);
    best =
        nearest_in(spaces.first(i), point + fixed[count] * ((height - dot(normal, point)) / sine),
                   fixed, count + 1);
  }
  return best;
}

/// The same for being free of `cells`, starting with their tangents at `way`.
std::optional<Point> nearest_free_of(const PreciseShape& shape, std::span<const Cell> cells,
                                     Point way) {
  constexpr int kMostRounds = 12;
  std::array<HalfSpace, kMostCells> spaces;
  for (int round = 0; round < kMostRounds; ++round) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Point offset = shape.offset_from(cells[i], way);
      const double distance = sqrt(dot(offset, offset));
      if (distance == 0) return std::nullopt;
      const Point normal = offset * (1 / distance);
      spaces[i] = {normal, dot(normal, way) + shape.radius() - distance};
    }
    const std::optional<Point> next = nearest_in(std::span(spaces).first(cells.size()), {}, {}, 0);
    if (!next) return round == 0 ? next : way;
    const Point change = *next - way;
    way = *next;
    if (dot(change, change) < kTouch * kTouch) break;
  }
  return way;
}

}  // namespace

std::optional<Point> escape_near(const PreciseShape& shape, const std::optional<Point>& guess,
                                 double limit) {
  std::array<Cell, kMostCells> cells;
  Point way;
  for (std::size_t count = 0; dot(way, way) <= limit * limit;) {
    const BestSolid<PreciseLanes> overlap = shape.overlap(way, true);
    if (!overlap.found) break;
    if (count == kMostCells) return guess;
    cells[count++] = shape.cell_of(overlap, way);
    const std::optional<Point> next =
        nearest_free_of(shape, std::span(cells).first(count), guess.value_or(way));
    if (!next) return guess;
    way = *next;
  }
  return way;
}

}  // namespace talus::internal
