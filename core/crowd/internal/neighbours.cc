// The bodies near a point, and the first on a ray.
#include "talus/core/crowd/neighbours.h"

#include <limits>
#include <tuple>

#include "talus/core/crowd/internal/body_grid.h"
#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus {
namespace internal {
namespace {

constexpr std::size_t kGrain = 256;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// The squared distance, the id and the index.
using Near = std::tuple<double, BodyId, std::uint32_t>;

void require_distance(float distance) {
  if (!(distance >= 0)) throw Error("distance must not be negative or NaN");
}

/// In no order. Returns false if the point is invalid.
[[gnu::noinline]] bool list_near(const BodyGrid& grid, const Point& given, double distance,
                                 std::uint32_t ignore, std::vector<Near>& found) {
  found.clear();
  if (!is_within(given, kFarthestBody)) return false;
  const Point at = upright(grid.up(), given);
  for (const BodyGrid::Level& level : grid.levels()) {
    grid.for_each_in(level, grow(Aabb{at, at}, distance * 1.000001), [&](const GridBody& body) {
      const double squared = dot(body.at - at, body.at - at);
      if (squared <= distance * distance && body.index != ignore)
        found.emplace_back(squared, body.id, body.index);
    });
  }
  return true;
}

/// When a line is inside something.
struct Span {
  double enter = -kNever;
  double leave = kNever;

  static constexpr Span none() { return {kNever, -kNever}; }
  Span within(const Span& other) const {
    return {max(enter, other.enter), min(leave, other.leave)};
  }
  /// The first time, from 0 to 1.
  double first() const { return max(enter, 0.0) <= min(leave, 1.0) ? max(enter, 0.0) : kNever; }
};

Span in_slab(double from, double motion, double low, double high) {
  if (motion == 0) return low <= from && from <= high ? Span{} : Span::none();
  const double at_low = (low - from) / motion;
  const double at_high = (high - from) / motion;
  return {min(at_low, at_high), max(at_low, at_high)};
}

Span in_box(const Point& from, const Point& motion, const Aabb& box) {
  Span span;
  for (int axis = 0; axis < 3; ++axis)
    span = span.within(in_slab(from[axis], motion[axis], box.min[axis], box.max[axis]));
  return span;
}

Span in_ball(const Point& from, const Point& motion, double radius) {
  const double speed = dot(motion, motion);
  const double nearest = speed == 0 ? 0 : -dot(from, motion) / speed;
  const Point passes = from + motion * nearest;
  const double room = radius * radius - dot(passes, passes);
  if (room < 0) return Span::none();
  if (speed == 0) return {};
  return {nearest - sqrt(room / speed), nearest + sqrt(room / speed)};
}

/// `from` is from the shape's centre.
double time_to(const Shape& shape, const Point& from, const Point& motion) {
  const Point half = vector_cast<double>(shape.half_extents);
  const double radius = shape.radius;
  if (half.x > 0 || half.z > 0 || radius == 0)
    return in_box(from, motion, grow(Aabb{-half, half}, radius)).first();
  const Span side = in_ball({from.x, 0, from.z}, {motion.x, 0, motion.z}, radius);
  if (side.first() == kNever) return kNever;
  return std::min({side.within(in_slab(from.y, motion.y, -half.y, half.y)).first(),
                   in_ball(from - half, motion, radius).first(),
                   in_ball(from + half, motion, radius).first()});
}

bool is_valid(const Path& ray) {
  return is_within(ray.from, kFarthestBody) && is_within(ray.motion, 1e30F);
}

[[gnu::noinline]] BodyHit first_on(const BodyGrid& grid, const Path& ray, std::uint32_t ignore) {
  const Point from = upright(grid.up(), ray.from);
  const Point motion = vector_cast<double>(upright(grid.up(), ray.motion));
  Near best = {kNever, 0, kNoBody};
  const auto offer = [&](const GridBody& body) {
    const double t = time_to(grid.shape_of(body), from - body.at, motion);
    if (t != kNever && body.index != ignore) best = std::min(best, Near{t, body.id, body.index});
  };
  for (const BodyGrid::Level& level : grid.levels()) {
    const double reach = max(level.radius, level.half_height) * 1.001 + 1e-3;
    const Span span = in_box(from, motion, grow(level.bounds, reach)).within({0, 1});
    if (!(span.enter <= span.leave)) continue;
    // In pieces two cells long; or in one, if there would be more of those than bodies.
    const double cells =
        max(abs(motion.x), abs(motion.z)) * (span.leave - span.enter) * level.across;
    const int pieces = cells < to_double(level.count) ? 1 + static_cast<int>(cells / 2) : 1;
    const auto time_at = [&](int piece) {
      return span.enter + (span.leave - span.enter) * piece / pieces;
    };
    for (int piece = 0; piece < pieces && time_at(piece) <= std::get<0>(best); ++piece) {
      const Point start = from + motion * time_at(piece);
      const Point end = from + motion * time_at(piece + 1);
      const Aabb box = {per_axis(TALUS_AXIS(axis) { return min(start[axis], end[axis]); }),
                        per_axis(TALUS_AXIS(axis) { return max(start[axis], end[axis]); })};
      grid.for_each_in(level, grow(box, reach), offer);
    }
  }
  return {to_float(min(std::get<0>(best), 1.0)), std::get<2>(best)};
}

}  // namespace

void find_near(RunRanges run, const BodyGrid& grid, const Columns3<const double>& at,
               float distance, const NeighbourBatch& found, std::span<const std::uint32_t> ignore) {
  require_distance(distance);
  require_column("at", at, at.size());
  require_column("status", found.status, at.size());
  require_column("count", found.count, at.size());
  require_shares("body", found.body.size(), at.size());
  allow_column("ignore", ignore, at.size());
  run(at.size(), kGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    std::vector<Near> list;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const std::size_t capacity = found.body.size() / at.size();
      const bool valid =
          list_near(grid, at[i], distance, ignore.empty() ? kNoBody : ignore[i], list);
      const std::size_t kept = std::min(list.size(), capacity);
      std::ranges::partial_sort(list, list.begin() + static_cast<std::ptrdiff_t>(kept));
      for (std::size_t j = 0; j < kept; ++j) found.body[i * capacity + j] = std::get<2>(list[j]);
      found.count[i] = static_cast<std::uint32_t>(kept);
      found.status[i] = !valid               ? ListStatus::kInvalid
                        : kept < list.size() ? ListStatus::kFull
                                             : ListStatus::kComplete;
    }
  });
}

void cast_rays(RunRanges run, const BodyGrid& grid, const PathBatch& rays, const BodyHitBatch& hits,
               std::span<const std::uint32_t> ignore) {
  check_columns(rays);
  require_column("status", hits.status, rays.size());
  require_column("t", hits.t, rays.size());
  require_column("body", hits.body, rays.size());
  allow_column("ignore", ignore, rays.size());
  run(rays.size(), kGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Path ray = {rays.from[i], rays.motion[i]};
      const bool valid = is_valid(ray);
      const BodyHit hit =
          valid ? first_on(grid, ray, ignore.empty() ? kNoBody : ignore[i]) : BodyHit{1};
      hits.t[i] = hit.t;
      hits.body[i] = hit.body;
      hits.status[i] = !valid                ? HitStatus::kInvalid
                       : hit.body == kNoBody ? HitStatus::kMiss
                       : hit.t == 0          ? HitStatus::kInside
                                             : HitStatus::kHit;
    }
  });
}

}  // namespace internal

Neighbours::Neighbours(const CrowdBatch& crowd) : state_(std::make_unique<internal::BodyGrid>()) {
  assign(crowd);
}

Neighbours::Neighbours(Neighbours&& other) noexcept = default;
Neighbours& Neighbours::operator=(Neighbours&& other) noexcept = default;
Neighbours::~Neighbours() = default;

void Neighbours::assign(const CrowdBatch& crowd) { state_->assign(crowd, internal::in_one_range); }

std::vector<std::uint32_t> Neighbours::find_near(const Point& at, float distance,
                                                 std::uint32_t ignore) const {
  const internal::DefaultFloatMode float_mode;
  internal::require_distance(distance);
  std::vector<internal::Near> list;
  if (!internal::list_near(*state_, at, distance, ignore, list))
    throw Error("a point must be within 1e12 of zero");
  std::ranges::sort(list);
  std::vector<std::uint32_t> bodies;
  for (const internal::Near& one : list) bodies.push_back(std::get<2>(one));
  return bodies;
}

void Neighbours::find_near(const Columns3<const double>& at, float distance,
                           const NeighbourBatch& found,
                           std::span<const std::uint32_t> ignore) const {
  internal::find_near(internal::in_one_range, *state_, at, distance, found, ignore);
}

std::optional<BodyHit> Neighbours::cast_ray(const Path& ray, std::uint32_t ignore) const {
  const internal::DefaultFloatMode float_mode;
  if (!internal::is_valid(ray)) throw Error("a ray must start within 1e12, and move at most 1e30");
  const BodyHit hit = internal::first_on(*state_, ray, ignore);
  return hit.body == kNoBody ? std::nullopt : std::optional(hit);
}

void Neighbours::cast_rays(const PathBatch& rays, const BodyHitBatch& hits,
                           std::span<const std::uint32_t> ignore) const {
  internal::cast_rays(internal::in_one_range, *state_, rays, hits, ignore);
}

void Neighbours::separate(const Columns3<const float>& velocity, const Columns3<float>& carry,
                          const SeparationOptions& options) const {
  internal::separate(internal::in_one_range, *state_, velocity, carry, options);
}

}  // namespace talus
