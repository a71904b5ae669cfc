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

constexpr double kFarOutside = 1 << 28;

int pixel_of(double coordinate) {
  return static_cast<int>(std::clamp(std::floor(coordinate), -kFarOutside, kFarOutside));
}

/// Each row shares a column with the next. Through an exact corner, the line takes the lower pixel,
/// so the top of a slope is the same as that of a polygon under it.
void draw_segment(Vertex top, Vertex bottom, const CellBox2& box, Bitmap& bitmap,
                  const Cell2& corner) {
  if (bottom.y < top.y) std::swap(top, bottom);
  const int first = pixel_of(top.y);
  const int last = pixel_of(bottom.y);
  const auto column_above = [&](int row) {
    if (row == first || row > last) return pixel_of(row == first ? top.x : bottom.x);
    const double x = Edge{top, bottom}.x_at(row);
    return bottom.x > top.x ? std::max(-pixel_of(-x) - 1, pixel_of(top.x)) : pixel_of(x);
  };
  for (int row = std::max(first, box.min.y); row <= last && row < box.max.y; ++row) {
    const auto [left, right] = std::minmax({column_above(row), column_above(row + 1)});
    bitmap.set_run(row - corner.y, std::max(left, box.min.x) - corner.x,
                   std::min(right + 1, box.max.x) - corner.x);
  }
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
  return static_cast<int>(std::clamp(std::ceil(coordinate - 0.5), -kFarOutside, kFarOutside));
}

CellBox2 Outline::pixels() const {
  if (corners.empty()) return {};
  const auto [left, right] = std::ranges::minmax(corners, {}, &Vertex::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Vertex::y);
  if (kind == Kind::kLine) {
    return {{pixel_of(left.x), pixel_of(top.y)}, {pixel_of(right.x) + 1, pixel_of(bottom.y) + 1}};
  }
  return {{first_pixel_from(left.x), first_pixel_from(top.y)},
          {first_pixel_from(right.x), first_pixel_from(bottom.y)}};
}

std::uint64_t Outline::crossings(const CellBox2& box) const {
  std::uint64_t count = 0;
  if (kind == Kind::kLine) {
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const CellBox2 part = intersect(Outline{{corners[i - 1], corners[i]}, kind}.pixels(), box);
      if (!part.empty()) count += part.height() + part.width() / kTileSize;
    }
    return count;
  }
  for (const Edge& edge : edges_across(corners, box)) count += edge.bottom - edge.top;
  return count;
}

void Outline::draw(Bitmap& bitmap, const Cell2& corner) const {
  const CellBox2 box =
      intersect(pixels(), {corner, {corner.x + bitmap.width(), corner.y + bitmap.height()}});
  if (box.empty()) return;
  if (kind == Kind::kLine) {
    for (std::size_t i = 1; i < corners.size(); ++i) {
      draw_segment(corners[i - 1], corners[i], box, bitmap, corner);
    }
    return;
  }
  const auto column = [&](double x) {
    return std::clamp(first_pixel_from(x), box.min.x, box.max.x) - corner.x;
  };
  PolygonScan polygon(edges_across(corners, box));
  std::vector<double> crossings;
  for (int y = box.min.y; y < box.max.y; ++y) {
    crossings.clear();
    kind == Kind::kEllipse ? add_ellipse_crossings(corners, y + 0.5, crossings)
                           : polygon.add_crossings(y, crossings);
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      bitmap.set_run(y - corner.y, column(crossings[i]), column(crossings[i + 1]));
    }
  }
}

}  // namespace talus::internal
