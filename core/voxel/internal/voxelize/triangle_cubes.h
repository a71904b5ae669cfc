// Which cubes of cells a triangle passes through.
//
// It is the separating-axis test of Akenine-Moller (2001), taken column by column as in Schwarz and
// Seidel (2010). Vertices are fixed-point and the tests exact, so neighbours leave no crack.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/cubes.h"

namespace talus::internal {

/// A vertex is rounded to 1/1024 voxel. That also puts a `float` that was meant for a boundary
/// between voxels on it. Across the largest world, a normal then fits 58 bits.
constexpr int kFractionBits = 10;
constexpr int kFixedVoxel = 1 << kFractionBits;

using FixedPoint = Vector3<std::int32_t>;
using FixedTriangle = std::array<FixedPoint, 3>;
using WidePoint = Vector3<std::int64_t>;

TALUS_INLINE WidePoint normal_of(const FixedTriangle& triangle) {
  const WidePoint a = vector_cast<std::int64_t>(triangle[1] - triangle[0]);
  const WidePoint b = vector_cast<std::int64_t>(triangle[2] - triangle[0]);
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The cells whose insides, grown by `padding`, meet a triangle's bounds.
TALUS_INLINE CellBox cells_under(const FixedTriangle& triangle, int padding) {
  const auto& [a, b, c] = triangle;
  CellBox cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells.min[axis] = (min(min(a[axis], b[axis]), c[axis]) - padding) >> kFractionBits;
    cells.max[axis] = ((max(max(a[axis], b[axis]), c[axis]) + padding - 1) >> kFractionBits) + 1;
  }
  return cells;
}

/// The tests of one triangle against the cubes of one level. They count cubes from `first`, on the
/// axes u, v and w, of which the triangle faces most along w.
class TriangleTests {
 public:
  /// Each cube is grown by `padding`, in fixed point.
  TriangleTests(const FixedTriangle& triangle, const Cell& first, int level, int padding);

  /// Calls `visit(cube)` for those that the triangle passes through, among `counts` on each axis.
  /// They must all meet its bounds.
  template <class Visit>
  TALUS_INLINE void for_each(const Cell& counts, const Visit& visit) const {
    const int count_u = counts[u_axis_];
    const int count_v = counts[v_axis_];
    const double count_w = counts[w_axis_];
    for (int u = 0; u < count_u; ++u) {
      bool entered = false;
      for (int v = 0; v < count_v; ++v) {
        if (!passes(uv_, u, v)) {
          if (entered) break;
          continue;
        }
        entered = true;
        const double middle = middle_ + slope_u_ * u + slope_v_ * v;
        const int end = to_int(min(middle + reach_ + (1 + kDoubt), count_w));
        for (int w = to_int(max(middle - reach_ + (1 - kDoubt), 0.0)); w < end; ++w) {
          if (!passes(vw_, v, w) || !passes(wu_, w, u)) continue;
          if (abs(w - middle) > reach_ - kDoubt && !meets_plane({u, v, w})) continue;
          visit(w_axis_ == kX ? Cell{w, u, v} : w_axis_ == kY ? Cell{v, w, u} : Cell{u, v, w});
        }
      }
    }
  }

 private:
  /// In cubes: far more than the rounding of `middle_` and its slopes.
  static constexpr double kDoubt = 1e-6;

  /// An edge's normal, in the plane of two axes, does not part the triangle from the cube at
  /// (a, b) if `a * along_a + b * along_b + offset` is from 0 up to `width`.
  struct Slab {
    std::int64_t along_a = 0;
    std::int64_t along_b = 0;
    std::int64_t offset = 0;
    std::uint64_t width = 1;
  };
  using Slabs = std::array<Slab, 3>;

  TALUS_INLINE static bool passes(const Slabs& slabs, int a, int b) {
    const auto within = [&](const Slab& slab) {
      return int{static_cast<std::uint64_t>(a * slab.along_a + b * slab.along_b + slab.offset) <
                 slab.width};
    };
    return (within(slabs[0]) & within(slabs[1]) & within(slabs[2])) != 0;
  }

  Slabs slabs_of(const std::array<WidePoint, 3>& corners, int a, int b) const;
  bool meets_plane(const WidePoint& cube) const;

  int u_axis_;
  int v_axis_;
  int w_axis_;
  /// A cube's edge, and half that of a grown one.
  std::int64_t edge_;
  std::int64_t half_;
  Slabs uv_;
  Slabs vw_;
  Slabs wu_;
  /// The plane, with its vertex counted from the centre of the first cube.
  WidePoint normal_;
  WidePoint vertex_;
  /// The same roughly: over column (0, 0), it meets the cubes within `reach_` of `middle_`.
  double middle_ = 0;
  double slope_u_ = 0;
  double slope_v_ = 0;
  double reach_ = 1e9;
};

/// Calls `visit(corner)` for each cube of `level` that reaches `within` and whose inside, grown by
/// `padding`, the triangle passes through.
template <class Visit>
TALUS_INLINE void for_each_cube_on(const FixedTriangle& triangle, const CellBox& within, int level,
                                   int padding, const Visit& visit) {
  const auto count = [&](const CellBox& cells) {
    return per_axis(TALUS_AXIS(axis) {
      return ((cells.max[axis] - 1) >> level) - (cells.min[axis] >> level) + 1;
    });
  };
  const CellBox bounds = cells_under(triangle, padding);
  const CellBox cells = intersect(bounds, within);
  if (cells.empty()) return;
  // A triangle that keeps to one row of cubes passes through all that its bounds reach.
  if (const Cell all = count(bounds); all.x + all.y + all.z == largest(all) + 2) {
    for_each_cube(cells, level, [&](const Cell& corner) {
      visit(corner);
      return true;
    });
    return;
  }
  const Cell first = corner_of(cells.min, level);
  TriangleTests(triangle, first, level, padding).for_each(count(cells), [&](const Cell& cube) {
    visit(first + cube * (1 << level));
  });
}

}  // namespace talus::internal
