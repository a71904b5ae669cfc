// Following a field of distances: a body's heading, and its whole route.
#include "talus/core/crowd/routes.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "talus/core/crowd/internal/distance_field.h"
#include "talus/core/internal/float_mode.h"

namespace talus {
namespace internal {
namespace {

constexpr std::size_t kGrain = 1024;
constexpr std::size_t kBodiesAhead = 64;

/// A route is straightened over at most this many stands at a time.
constexpr std::size_t kLongestShortcut = 128;

class Guide {
 public:
  explicit Guide(const DistanceField& field)
      : field_(field), map_(field.map()), walker_(map_.walker()), scale_(map_.scale()) {}

  [[gnu::noinline]] Heading heading(const Point& given) const {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    if (!is_within(given, std::numeric_limits<double>::max()))
      return {RouteStatus::kInvalid, {}, kInfinity};
    const Point at = in_voxels(given);
    const Place place = locate(at);
    if (place.stand == nullptr) return {RouteStatus::kNoRoute, {}, kInfinity};
    if (place.stand->distance == 0) return {RouteStatus::kArrived};
    const unsigned ways = place.stand->shortest;
    const int way = std::countr_zero(ways);
    // Near anything, a body keeps to the middles of the stands, which are sure to have room.
    Point toward =
        field_.centre_of({place.x + kWays[way].x, place.z + kWays[way].y, place.stand}) - at;
    toward.y = 0;
    if ((place.stand->ways == 0xFF && !place.stand->is_perched && is_over(place, at)) ||
        toward == Point{}) {
      toward = unit_of(way);
      // Any mixture of two such ways is as short, and the middle one strays least from a line.
      for (const int beside : {(way + 1) % 8, (way + 7) % 8}) {
        if ((ways >> beside & 1) != 0) toward = toward + unit_of(beside);
      }
    }
    return {RouteStatus::kOnTheWay,
            upright(scale_.up, vector_cast<float>(toward * (1 / sqrt(dot(toward, toward))))),
            to_float(place.stand->distance * scale_.size / kCostOfAVoxel)};
  }

  /// The bodies of a batch are in any order, so each would otherwise wait for memory three times.
  [[gnu::noinline]] void prefetch(const Columns3<const double>& at, Range range) const {
    std::array<Vector2<int>, kBodiesAhead> columns = {};
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Point place = in_voxels(at[i]);
      if (is_within(place, 1e9)) columns[i - range.begin] = column_under(place);
    }
    for (const int depth : {0, 1, 2}) {
      for (const auto& [x, z] : columns) map_.prefetch(x, z, depth);
    }
  }

  [[gnu::noinline]] std::optional<Route> route_from(const Point& from) const {
    std::vector<Place> places = {locate(in_voxels(from))};
    if (places.back().stand == nullptr) return std::nullopt;
    while (places.back().stand->distance != 0)
      places.push_back(map_.next(places.back(), std::countr_zero(places.back().stand->shortest)));

    Route route = {{from}};
    for (std::size_t here = 0;;) {
      const Point point =
          scale_.position_in_world(upright(scale_.up, field_.centre_of(places[here])));
      Point leg = upright(scale_.up, point - route.path.back());
      leg.y = 0;
      if (leg != Point{}) route.path.push_back(point);
      route.length += sqrt(dot(leg, leg));
      if (here + 1 == places.size()) return route;
      const std::size_t start = here;
      here = min(start + kLongestShortcut, places.size() - 1);
      while (here > start + 1 && !is_straight(places[start], places[here])) --here;
    }
  }

 private:
  Point in_voxels(const Point& given) const {
    return upright(scale_.up, scale_.position_in_voxels(given));
  }

  Vector2<int> column_under(const Point& at) const {
    const double offset = 0.5 - walker_.width / 2.0;
    return {floor_to_int(at.x + offset), floor_to_int(at.z + offset)};
  }

  static Point unit_of(int way) {
    return Point{to_double(kWays[way].x), 0, to_double(kWays[way].y)} *
           (way % 2 == 0 ? 1 : 0.70710678);
  }

  bool is_over(const Place& place, const Point& at) const {
    const Point apart = field_.centre_of(place) - at;
    return max(abs(apart.x), abs(apart.z)) <= 0.5;
  }

  /// The stand that a body goes on from. There is none if that has no route.
  Place locate(const Point& at) const {
    if (!is_within(at, 1e9)) return {};
    const auto [x, z] = column_under(at);
    const int feet = floor_to_int(at.y - walker_.half_height + 0.01);
    // On stairs, or over an edge, a round body is lower than its box would be.
    const int sag = min(walker_.perch, walker_.height - 1);
    const auto stand_under = [&](int column_x, int column_z) {
      Stand* const stand = map_.highest(column_x, column_z, feet + sag);
      return Place{column_x, column_z, stand != nullptr && feet < stand->top ? stand : nullptr};
    };
    const auto has_route = [](const Place& place) {
      return place.stand != nullptr && place.stand->distance != kUnreached;
    };
    const auto is_underfoot = [&](const Place& place) {
      return place.stand != nullptr && feet - place.stand->y <= walker_.step;
    };
    const Place own = stand_under(x, z);
    if (is_underfoot(own) && has_route(own)) return own;

    // It is in the air, or on a ledge by its edge, or nearer a wall than its box could be. No wall
    // is thin enough for a stand this near to be beyond it.
    const int ring = is_underfoot(own) ? (own.stand->y < feet ? 1 : 0) : walker_.width / 2 + 1;
    Place best;
    double least = std::numeric_limits<double>::infinity();
    for (int column_x = x - ring; column_x <= x + ring; ++column_x) {
      for (int column_z = z - ring; column_z <= z + ring; ++column_z) {
        const Place place = stand_under(column_x, column_z);
        if (!is_underfoot(place) || !has_route(place)) continue;
        const Point apart = field_.centre_of(place) - at;
        if (dot(apart, apart) >= least ||
            max(abs(apart.x), abs(apart.z)) > (walker_.width + 1) / 2.0)
          continue;
        best = place;
        least = dot(apart, apart);
      }
    }
    return has_route(own) && (best.stand == nullptr || own.stand->distance < best.stand->distance)
               ? own
               : best;
  }

  /// Whether all the stands on both sides of a line are level and alike.
  bool is_straight(const Place& from, const Place& to) const {
    const Stand& first = *from.stand;
    const auto is_alike = [&](int x, int z) {
      const Stand* const stand = map_.highest(x, z, first.y);
      return stand != nullptr && stand->y == first.y && stand->cost == first.cost;
    };
    if (to.stand->y != first.y) return false;
    const int steps = max(abs(to.x - from.x), abs(to.z - from.z));
    const auto between = [&](int start, int end, int step) {
      const double before = start + to_double((end - start) * (step - 1)) / steps;
      const double after = start + to_double((end - start) * step) / steps;
      return std::pair(floor_to_int(min(before, after)), -floor_to_int(-max(before, after)));
    };
    for (int step = 1; step <= steps; ++step) {
      const auto [low_x, high_x] = between(from.x, to.x, step);
      const auto [low_z, high_z] = between(from.z, to.z, step);
      for (int x = low_x; x <= high_x; ++x) {
        for (int z = low_z; z <= high_z; ++z) {
          if (!is_alike(x, z)) return false;
        }
      }
    }
    return true;
  }

  const DistanceField& field_;
  const StandMap& map_;
  const Walker& walker_;
  const VoxelScale& scale_;
};

}  // namespace

void find_headings(RunRanges run, const DistanceField& field, const Columns3<const double>& at,
                   const HeadingBatch& headings) {
  require_column("at", at, at.size());
  require_column("status", headings.status, at.size());
  allow_column("direction", headings.direction, at.size());
  allow_column("distance", headings.distance, at.size());
  run(at.size(), kGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    const Guide guide(field);
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if ((i - range.begin) % kBodiesAhead == 0)
        guide.prefetch(at, {i, min(i + kBodiesAhead, range.end)});
      const Heading heading = guide.heading(at[i]);
      headings.status[i] = heading.status;
      if (!headings.distance.empty()) headings.distance[i] = heading.distance;
      if (headings.direction.empty()) continue;
      headings.direction.x[i] = heading.direction.x;
      headings.direction.y[i] = heading.direction.y;
      headings.direction.z[i] = heading.direction.z;
    }
  });
}

}  // namespace internal

RouteField::RouteField(std::unique_ptr<internal::DistanceField> state) : state_(std::move(state)) {}

RouteField::RouteField(VoxelTerrainRef terrain, const RouteOptions& options,
                       std::span<const Point> goals) {
  const internal::DefaultFloatMode float_mode;
  state_ =
      std::make_unique<internal::DistanceField>(terrain, options, goals, internal::in_one_range);
}

RouteField::RouteField(RouteField&& other) noexcept = default;
RouteField& RouteField::operator=(RouteField&& other) noexcept = default;
RouteField::~RouteField() = default;

void RouteField::set_goals(std::span<const Point> goals) {
  const internal::DefaultFloatMode float_mode;
  state_->set_goals(goals);
}

void RouteField::update(VoxelTerrainRef terrain, std::span<const CellBox> changed) {
  const internal::DefaultFloatMode float_mode;
  state_->update(terrain, changed, internal::in_one_range);
}

Heading RouteField::heading(const Point& at) const {
  const internal::DefaultFloatMode float_mode;
  return internal::Guide(*state_).heading(at);
}

void RouteField::headings(const Columns3<const double>& at, const HeadingBatch& headings) const {
  internal::find_headings(internal::in_one_range, *state_, at, headings);
}

std::optional<Route> RouteField::route_from(const Point& at) const {
  const internal::DefaultFloatMode float_mode;
  return internal::Guide(*state_).route_from(at);
}

std::size_t RouteField::memory_bytes() const { return state_->map().memory_bytes(); }

std::optional<Route> find_route(VoxelTerrainRef terrain, const RouteOptions& options,
                                const Point& from, const Point& goal) {
  return RouteField(terrain, options, {&goal, 1}).route_from(from);
}

}  // namespace talus
