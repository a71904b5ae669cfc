#include "talus/core/voxel/internal/move/ground_normal.h"

#include <algorithm>

namespace talus::internal {

namespace {

/// Follows the ground into the column of `cell`, which it moves to the top. False if it ends there.
bool follow(const TreeProbe& probe, Cell& cell, int rows) {
  const auto is_solid = [&](int y) {
    const Cell at = {cell.x, y, cell.z};
    return probe.any_solid(CellRange<PlainLanes>{at, at}, true);
  };
  const int start = cell.y;
  while (cell.y <= start + rows && is_solid(cell.y + 1)) ++cell.y;
  if (cell.y > start) return cell.y <= start + rows;
  while (cell.y >= start - rows && !is_solid(cell.y)) --cell.y;
  return cell.y >= start - rows;
}

/// The least-squares slope of the columns within `reach` along an axis. Ground that is level for
/// half of that each way, which is under the body, is level whatever lies beyond.
double slope_along(const TreeProbe& probe, const Cell& middle, int axis, int reach, int rows) {
  double count = 1;
  double sum_x = 0;
  double sum_y = 0;
  double sum_xx = 0;
  double sum_xy = 0;
  bool is_level = true;
  for (const int sign : {-1, 1}) {
    Cell cell = middle;
    for (int distance = 1; distance <= reach; ++distance) {
      cell[axis] += sign;
      if (!follow(probe, cell, rows)) break;
      const double x = sign * distance;
      const double y = cell.y - middle.y;
      is_level = is_level && (y == 0 || 2 * distance > reach);
      count += 1;
      sum_x += x;
      sum_y += y;
      sum_xx += x * x;
      sum_xy += x * y;
    }
  }
  return is_level ? 0 : (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
}

}  // namespace

Vec3 ground_normal_at(const TreeProbe& probe, const Cell& cell, float width, int step_rows) {
  constexpr int kFarthest = 32;
  if (width < kNarrowestOnSlope) return {0, 1, 0};
  const int reach = std::min(to_int(width + 1e-3F), kFarthest);
  // Two rows a column is any ramp up to 63 degrees, for a body that takes no steps.
  const int rows = std::clamp(step_rows, 2, kFarthest);
  const Point up = {0 - slope_along(probe, cell, kX, reach, rows), 1,
                    0 - slope_along(probe, cell, kZ, reach, rows)};
  return vector_cast<float>(up * (1 / sqrt(dot(up, up))));
}

}  // namespace talus::internal
