// Bodies, sorted by where they are.
//
// Each class of size has a grid of its own, whose cells are twice as wide and as tall as its
// largest body. The level coordinates of a cell wrap around a table of buckets, so a crowd of any
// extent takes memory by its number alone. Everything here is in upright axes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/crowd/neighbours.h"
#include "talus/core/geometry/bounds.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {

inline constexpr double kFarthestBody = 1e12;

struct GridBody {
  Point at;
  float radius;
  float half_height;
  std::uint32_t index;
  BodyId id;
};

class BodyGrid {
 public:
  /// Of a cell that has more, a bounded search visits those with the lowest ids.
  static constexpr std::size_t kMostOfACell = 32;

  struct Level {
    /// The most of any of its bodies.
    float radius = 0;
    float half_height = 0;
    /// Around their centres.
    Aabb bounds;
    std::size_t count = 0;

    /// Cells a world unit: level, and up.
    double across = 1;
    double upward = 1;
    /// Powers of two.
    std::int64_t size_x = 1;
    std::int64_t size_z = 1;
    std::size_t first_bucket = 0;

    static std::int64_t cell_of(double cells) {
      const auto whole = static_cast<std::int64_t>(cells);
      return whole - (cells < static_cast<double>(whole) ? 1 : 0);
    }
    Vector3<std::int64_t> cell_at(const Point& at) const {
      return {cell_of(at.x * across), cell_of(at.y * upward), cell_of(at.z * across)};
    }
    std::size_t bucket_of(std::int64_t x, std::int64_t z) const {
      return first_bucket +
             static_cast<std::size_t>((x & (size_x - 1)) * size_z + (z & (size_z - 1)));
    }
  };

  void assign(const CrowdBatch& crowd, RunRanges run);

  UpAxis up() const { return up_; }
  /// With those that were left out.
  std::size_t count() const { return buckets_.size(); }
  std::span<const GridBody> bodies() const { return bodies_; }
  std::span<const Level> levels() const { return levels_; }
  const Shape& shape_of(const GridBody& body) const {
    return shapes_[shapes_.size() == 1 ? 0 : body.index];
  }

  /// Calls `visit(body)` once for each body of a level whose centre is in `box`, and for some
  /// others.
  template <class Visit>
  void for_each_in(const Level& level, const Aabb& box, const Visit& visit) const {
    const Aabb clipped = clip(box, level.bounds);
    if (!is_ordered(clipped)) return;
    const auto low = level.cell_at(clipped.min);
    const auto high = level.cell_at(clipped.max);
    for (std::int64_t x = low.x; x <= std::min(high.x, low.x + level.size_x - 1); ++x) {
      for (std::int64_t z = low.z; z <= std::min(high.z, low.z + level.size_z - 1); ++z) {
        for (const GridBody& body : in_buckets(level.bucket_of(x, z), 1)) visit(body);
      }
    }
  }

  /// The same, with `kMostOfACell`. Which it leaves out depends only on the bodies in each cell.
  template <class Visit>
  TALUS_INLINE void for_some_in(const Level& level, const Aabb& box, const Visit& visit) const {
    const auto low = level.cell_at(box.min);
    const auto high = level.cell_at(box.max);
    const std::int64_t length = high.z - low.z + 1;
    const bool in_rows =
        (low.z & (level.size_z - 1)) + length <= level.size_z && high.x - low.x < level.size_x;
    for (std::int64_t x = low.x; x <= high.x; ++x) {
      const std::span<const GridBody> row =
          in_buckets(level.bucket_of(x, low.z), in_rows ? static_cast<std::size_t>(length) : 0);
      if (in_rows && row.size() <= kMostOfACell) [[likely]] {
        for (const GridBody& body : row) visit(body);
        continue;
      }
      for (std::int64_t z = low.z; z <= high.z; ++z)
        for_some_of_column(level, {x, low.y, z}, high.y, visit);
    }
  }

 private:
  static Aabb clip(const Aabb& box, const Aabb& to);

  std::span<const GridBody> in_buckets(std::size_t first, std::size_t count) const {
    return {bodies_.data() + starts_[first], bodies_.data() + starts_[first + count]};
  }

  /// The cells from `cell` up to the one at `top`.
  void for_some_of_column(const Level& level, Vector3<std::int64_t> cell, std::int64_t top,
                          FunctionRef<void(const GridBody&)> visit) const;

  void make_levels(const CrowdBatch& crowd);
  void sort_crowded_buckets(RunRanges run);

  UpAxis up_ = UpAxis::kY;
  /// One for all, or one for each.
  std::vector<Shape> shapes_;
  std::vector<Level> levels_;
  /// By index: the level of each body, and then its bucket.
  std::vector<std::uint32_t> buckets_;
  /// Where each bucket starts in `bodies_`, and the last one ends.
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
  /// A bucket with more than `kMostOfACell` is in order of cell, and then of id.
  std::vector<GridBody> bodies_;
};

/// The batches of `Neighbours`.
void find_near(RunRanges run, const BodyGrid& grid, const Columns3<const double>& at,
               float distance, const NeighbourBatch& found, std::span<const std::uint32_t> ignore);
void cast_rays(RunRanges run, const BodyGrid& grid, const PathBatch& rays, const BodyHitBatch& hits,
               std::span<const std::uint32_t> ignore);
void separate(RunRanges run, const BodyGrid& grid, const Columns3<const float>& velocity,
              const Columns3<float>& carry, const SeparationOptions& options);

}  // namespace talus::internal
