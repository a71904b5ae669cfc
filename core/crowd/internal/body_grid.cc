#include "talus/core/crowd/internal/body_grid.h"

#include <array>
#include <bit>
#include <numeric>
#include <tuple>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {
namespace {

constexpr std::size_t kGrain = 4096;

/// Each class of size has half the radius of the one before, and the last has all the rest.
constexpr int kClasses = 6;

/// So that the cell of any position fits 64 bits.
constexpr double kFinestCell = 1e-6;

float radius_of(const Shape& shape) {
  return max(shape.half_extents.x, shape.half_extents.z) + shape.radius;
}

float half_height_of(const Shape& shape) { return shape.half_extents.y + shape.radius; }

bool is_valid(const Shape& shape) {
  const Vec3 half = shape.half_extents;
  return is_within(half, static_cast<float>(kFarthestBody)) && smallest(half) >= 0 &&
         shape.radius >= 0 && shape.radius <= kFarthestBody;
}

int exponent_of(float value) {
  return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23 & 255);
}

auto rank(const Vector3<std::int64_t>& cell) { return std::tuple(cell.x, cell.z, cell.y); }

}  // namespace

Aabb BodyGrid::clip(const Aabb& box, const Aabb& to) {
  return {per_axis(TALUS_AXIS(axis) { return max(box.min[axis], to.min[axis]); }),
          per_axis(TALUS_AXIS(axis) { return min(box.max[axis], to.max[axis]); })};
}

[[gnu::noinline]] void BodyGrid::make_levels(const CrowdBatch& crowd) {
  const ShapeBatch& given = crowd.shapes;
  shapes_.assign(given.half_extents.empty() && given.radius.empty() ? 1 : count(), given.all);
  float widest = 0;
  float tallest = 0;
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    Shape& shape = shapes_[i];
    if (!given.half_extents.empty()) shape.half_extents = given.half_extents[i];
    if (!given.radius.empty()) shape.radius = given.radius[i];
    shape.half_extents = upright(up_, standing(up_, shape.half_extents, shape.radius));
    if (!is_valid(shape)) shape.radius = -1;
    if (shape.radius < 0) continue;
    widest = max(widest, radius_of(shape));
    tallest = max(tallest, half_height_of(shape));
  }

  levels_.assign(kClasses, {});
  for (std::size_t i = 0; i < count(); ++i) {
    const Shape& shape = shapes_[shapes_.size() == 1 ? 0 : i];
    const Point at = upright(up_, crowd.position[i]);
    buckets_[i] = kNoBody;
    if (shape.radius < 0 || !is_within(at, kFarthestBody)) continue;
    buckets_[i] = min(exponent_of(widest) - exponent_of(radius_of(shape)), kClasses - 1);
    Level& level = levels_[buckets_[i]];
    if (level.count++ == 0) level.bounds = {at, at};
    for_each_axis(TALUS_AXIS(axis) {
      level.bounds.min[axis] = min(level.bounds.min[axis], at[axis]);
      level.bounds.max[axis] = max(level.bounds.max[axis], at[axis]);
    });
    level.radius = max(level.radius, radius_of(shape));
    level.half_height = max(level.half_height, half_height_of(shape));
  }

  std::size_t buckets = 0;
  for (Level& level : levels_) {
    const auto edge_for = [](double own, double largest) {
      return largest == 0 ? 1 : std::max({4 * own, largest / 8, kFinestCell});
    };
    level.across = 1 / edge_for(level.radius, widest);
    level.upward = 1 / edge_for(level.half_height, tallest);
    const auto cells = level.cell_at(level.bounds.max) - level.cell_at(level.bounds.min);
    const auto most = static_cast<std::int64_t>(std::bit_ceil(4 * level.count + 64));
    const auto size_for = [&](std::int64_t last) {
      // With room for a search that reaches past both ends.
      return static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(std::min(last + 4, most)));
    };
    level.size_x = size_for(cells.x);
    level.size_z = size_for(cells.z);
    while (level.size_x > most / level.size_z)
      (level.size_x >= level.size_z ? level.size_x : level.size_z) /= 2;
    level.first_bucket = buckets;
    buckets += static_cast<std::size_t>(level.size_x * level.size_z);
  }
  starts_.assign(buckets + 2, 0);
}

void BodyGrid::assign(const CrowdBatch& crowd, RunRanges run) {
  const DefaultFloatMode float_mode;
  const std::size_t total = crowd.position.size();
  require_column("position", crowd.position, total);
  allow_column("ids", crowd.ids, total);
  check_columns(crowd.shapes, total);
  if (total > std::size_t{1} << 28) throw Error("a crowd has at most 268435456 bodies");
  up_ = crowd.up;
  buckets_.resize(total);
  make_levels(crowd);

  run(total, kGrain, [&](Range range) {
    const DefaultFloatMode worker_float_mode;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (buckets_[i] == kNoBody) continue;
      const Level& level = levels_[buckets_[i]];
      const auto cell = level.cell_at(upright(up_, crowd.position[i]));
      buckets_[i] = static_cast<std::uint32_t>(level.bucket_of(cell.x, cell.z));
    }
  });

  // A counting sort. Each count is two places on, and filling moves it to where it belongs.
  for (const std::uint32_t bucket : buckets_) {
    if (bucket != kNoBody) ++starts_[bucket + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  order_.resize(starts_.back());
  for (std::uint32_t i = 0; i < total; ++i) {
    if (buckets_[i] != kNoBody) order_[starts_[buckets_[i] + 1]++] = i;
  }

  bodies_.resize(order_.size());
  run(order_.size(), kGrain, [&](Range range) {
    const DefaultFloatMode worker_float_mode;
    for (std::size_t place = range.begin; place < range.end; ++place) {
      const std::uint32_t i = order_[place];
      const Shape& shape = shapes_[shapes_.size() == 1 ? 0 : i];
      bodies_[place] = {upright(up_, crowd.position[i]), radius_of(shape), half_height_of(shape), i,
                        crowd.ids.empty() ? i : crowd.ids[i]};
    }
  });
  std::erase_if(levels_, [](const Level& level) { return level.count == 0; });
  sort_crowded_buckets(run);
}

void BodyGrid::sort_crowded_buckets(RunRanges run) {
  for (const Level& level : levels_) {
    run(static_cast<std::size_t>(level.size_x * level.size_z), 8 * kGrain, [&](Range range) {
      const DefaultFloatMode float_mode;
      const std::uint32_t* const starts = starts_.data() + level.first_bucket;
      for (std::size_t bucket = range.begin; bucket < range.end; ++bucket) {
        if (starts[bucket + 1] - starts[bucket] <= kMostOfACell) continue;
        std::ranges::sort(
            bodies_.begin() + starts[bucket], bodies_.begin() + starts[bucket + 1], {},
            [&](const GridBody& body) { return std::pair(rank(level.cell_at(body.at)), body.id); });
      }
    });
  }
}

void BodyGrid::for_some_of_column(const Level& level, Vector3<std::int64_t> cell, std::int64_t top,
                                  FunctionRef<void(const GridBody&)> visit) const {
  const std::span<const GridBody> bucket = in_buckets(level.bucket_of(cell.x, cell.z), 1);
  const auto rank_of = [&](const GridBody& body) { return rank(level.cell_at(body.at)); };
  if (bucket.size() <= kMostOfACell) {
    for (const GridBody& body : bucket) {
      const auto own = level.cell_at(body.at);
      if (own.x == cell.x && own.z == cell.z) visit(body);
    }
    return;
  }
  for (; cell.y <= top; ++cell.y) {
    const std::span<const GridBody> all(std::ranges::equal_range(bucket, rank(cell), {}, rank_of));
    for (const GridBody& body : all.first(std::min(all.size(), kMostOfACell))) visit(body);
  }
}

}  // namespace talus::internal
