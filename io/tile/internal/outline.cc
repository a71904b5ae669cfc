#include "talus/io/tile/internal/outline.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace talus::internal {
namespace {

/// An edge of a polygon, and the rows whose centres it crosses: from `top` up to `bottom`.
struct Edge {
  Vertex from;
  Vertex to;
  int top = 0;
  int bottom = 0;

  double x_at(double y) const { return from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y); }
};

/// Those that cross a row of `box`.
std::vector<Edge> edges_across(const std::vector<Vertex>& corners, const CellBox2& box) {
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vertex& from = i == 0 ? corners.back() : corners[i - 1];
    const Vertex& to = corners[i];
    const int top = std::max(first_pixel_from(std::min(from.y, to.y)), box.min.y);
    const int bottom = std::min(first_pixel_from(std::max(from.y, to.y)), box.max.y);
    if (top < bottom) edges.push_back({from, to, top, bottom});
  }
  return edges;
}

/// Goes down a polygon row by row, and looks only at the edges that cross each.
class PolygonScan {
 public:
  explicit PolygonScan(std::vector<Edge> edges) : waiting_(std::move(edges)) {
    std::ranges::sort(waiting_, std::greater(), &Edge::top);
  }

  void add_crossings(int row, std::vector<double>& crossings) {
    for (; !waiting_.empty() && waiting_.back().top <= row; waiting_.pop_back()) {
      crossing_.push_back(waiting_.back());
    }
    std::erase_if(crossing_, [&](const Edge& edge) { return edge.bottom <= row; });
    for (const Edge& edge : crossing_) crossings.push_back(edge.x_at(row + 0.5));
  }

 private:
  std::vector<Edge> waiting_;
  std::vector<Edge> crossing_;
};

// The ellipse is `centre + u cos t + v sin t`. Its chords' midpoints lie on a line through the
// centre, and their lengths shrink with height as a circle's do.
void add_ellipse_crossings(const std::vector<Vertex>& corners, double y,
                           std::vector<double>& crossings) {
  const Vertex u = {(corners[1].x - corners[0].x) / 2, (corners[1].y - corners[0].y) / 2};
  const Vertex v = {(corners[3].x - corners[0].x) / 2, (corners[3].y - corners[0].y) / 2};
  const double down = y - (corners[0].y + u.y + v.y);
  const double reach_squared = u.y * u.y + v.y * v.y;
  if (down * down >= reach_squared) return;
  const double middle = corners[0].x + u.x + v.x + down * (u.x * u.y + v.x * v.y) / reach_squared;
  const double half =
      std::abs(u.x * v.y - u.y * v.x) * std::sqrt(reach_squared - down * down) / reach_squared;
  crossings.insert(crossings.end(), {middle - half, middle + half});
}

}  // namespace

// Rounding makes quarter turns exact, and hides the last bits, in which math libraries differ.
Placement::Placement(const Vertex& origin, double degrees)
    : origin_(origin),
      cosine_(std::round(std::cos(degrees * std::numbers::pi / 180) * 0x1p30) * 0x1p-30),
      sine_(std::round(std::sin(degrees * std::numbers::pi / 180) * 0x1p30) * 0x1p-30) {}

Vertex Placement::to_world(const Vertex& local) const {
  return {origin_.x + local.x * cosine_ - local.y * sine_,
          origin_.y + local.x * sine_ + local.y * cosine_};
}

Vertex Placement::to_local(const Vertex& world) const {
  const Vertex offset = {world.x - origin_.x, world.y - origin_.y};
  return {offset.x * cosine_ + offset.y * sine_, offset.y * cosine_ - offset.x * sine_};
}

int first_pixel_from(double coordinate) {
  constexpr double kFarOutside = 1 << 28;
  return static_cast<int>(std::clamp(std::ceil(coordinate - 0.5), -kFarOutside, kFarOutside));
}

CellBox2 Outline::pixels() const {
  if (corners.empty()) return {};
  const auto [left, right] = std::ranges::minmax(corners, {}, &Vertex::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Vertex::y);
  return {{first_pixel_from(left.x), first_pixel_from(top.y)},
          {first_pixel_from(right.x), first_pixel_from(bottom.y)}};
}

std::uint64_t Outline::crossings(const CellBox2& box) const {
  std::uint64_t count = 0;
  for (const Edge& edge : edges_across(corners, box)) count += edge.bottom - edge.top;
  return count;
}

void Outline::draw(Bitmap& bitmap, const Cell2& corner) const {
  const CellBox2 box =
      intersect(pixels(), {corner, {corner.x + bitmap.width(), corner.y + bitmap.height()}});
  if (box.empty()) return;
  const auto column = [&](double x) {
    return std::clamp(first_pixel_from(x), box.min.x, box.max.x) - corner.x;
  };
  PolygonScan polygon(edges_across(corners, box));
  std::vector<double> crossings;
  for (int y = box.min.y; y < box.max.y; ++y) {
    crossings.clear();
    ellipse ? add_ellipse_crossings(corners, y + 0.5, crossings)
            : polygon.add_crossings(y, crossings);
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      bitmap.set_run(y - corner.y, column(crossings[i]), column(crossings[i + 1]));
    }
  }
}

}  // namespace talus::internal
