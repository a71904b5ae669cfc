#include "talus/readers/internal/mesh_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "talus/core/error.h"
#include "talus/core/geometry/bounds.h"
#include "talus/readers/internal/lines.h"

namespace talus::internal {
namespace {

/// Calls `visit(vertex, rest)` for each line. It has a vertex, and what follows; or all its text.
template <class Visit>
void for_each_line(std::string_view text, std::string_view keyword, const Visit& visit) {
  for (Lines lines(text); lines.next();) {
    std::string_view rest = lines.line();
    if (take_word(rest) != keyword) {
      visit(std::nullopt, lines.line());
      continue;
    }
    Point vertex;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = parse_number(take_word(rest));
      if (!number) lines.reject("does not have the numbers x, y and z");
      if (!std::isfinite(*number)) lines.reject("has a vertex that is NaN or infinite");
      vertex[axis] = *number;
    }
    visit(vertex, rest);
  }
}

}  // namespace

Point centre_vertices(std::string& text, std::string_view keyword) {
  std::optional<Aabb> bounds;
  for_each_line(text, keyword, [&](const std::optional<Point>& vertex, std::string_view /*rest*/) {
    if (!vertex) return;
    if (!bounds) bounds = {*vertex, *vertex};
    for (int axis = 0; axis < 3; ++axis) {
      bounds->min[axis] = std::min(bounds->min[axis], (*vertex)[axis]);
      bounds->max[axis] = std::max(bounds->max[axis], (*vertex)[axis]);
    }
  });
  if (!bounds) throw Error("the file holds no vertex");
  Point centre;
  for (int axis = 0; axis < 3; ++axis) {
    // Nearer than this, floats are finer than a hundredth of a millimetre.
    constexpr double kNear = 128;
    const double middle = std::round(bounds->min[axis] / 2 + bounds->max[axis] / 2);
    if (std::abs(middle) > std::max(bounds->max[axis] - bounds->min[axis], kNear))
      centre[axis] = middle;
  }
  if (centre == Point{}) return centre;

  std::string moved;
  for_each_line(text, keyword, [&](const std::optional<Point>& vertex, std::string_view rest) {
    if (vertex) moved += keyword;
    for (int axis = 0; vertex && axis < 3; ++axis) {
      std::array<char, 32> digits = {' '};
      const auto offset = static_cast<float>((*vertex)[axis] - centre[axis]);
      moved.append(digits.data(), std::to_chars(&digits[1], digits.end(), offset).ptr);
    }
    moved.append(rest) += '\n';
  });
  text = std::move(moved);
  return centre;
}

}  // namespace talus::internal
