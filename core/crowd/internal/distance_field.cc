#include "talus/core/crowd/internal/distance_field.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

std::uint32_t sum_of(std::uint32_t distance, std::uint32_t cost) {
  return distance > kUnreached - cost ? kUnreached : distance + cost;
}

/// A radix heap: it gives out the nearest first, and takes nothing nearer than it last gave.
class Frontier {
 public:
  struct Item {
    Place place;
    std::uint32_t distance;
  };

  bool empty() const { return count_ == 0; }

  void push(const Place& place) {
    file({place, place.stand->distance});
    ++count_;
  }

  Item pop() {
    if (buckets_[0].empty()) {
      std::vector<Item>& nearest = *std::ranges::find(buckets_, false, &std::vector<Item>::empty);
      last_ = std::ranges::min(nearest, {}, &Item::distance).distance;
      for (const Item& item : nearest) file(item);
      nearest.clear();
    }
    const Item item = buckets_[0].back();
    buckets_[0].pop_back();
    --count_;
    return item;
  }

 private:
  void file(const Item& item) { buckets_[std::bit_width(item.distance ^ last_)].push_back(item); }

  std::array<std::vector<Item>, 33> buckets_;
  std::uint32_t last_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

DistanceField::DistanceField(VoxelTerrainRef terrain, const RouteOptions& options,
                             std::span<const Point> goals, RunRanges run)
    : map_(terrain, options, run) {
  set_goals(goals);
}

[[gnu::noinline]] Place DistanceField::stand_near(const Point& goal) const {
  const Point at = upright(map_.scale().up, map_.scale().position_in_voxels(goal));
  if (!is_within(at, 1e9)) return {};
  const Walker& walker = map_.walker();
  const int reach = 2 * walker.height + 2;
  const Cell home =
      per_axis(TALUS_AXIS(axis) { return floor_to_int(at[axis] - walker.width / 2.0 + 0.5); });
  Place best;
  double least = reach * reach;
  // In ever larger squares. One that is twice as wide costs little more than its rim would.
  for (int ring = 1;; ring = min(2 * ring, reach)) {
    map_.for_each_in({home - Cell{ring, 0, ring}, home + Cell{ring + 1, 0, ring + 1}},
                     [&](const Place& place) {
                       Point apart = centre_of(place) - at;
                       apart.y = max(abs(apart.y) - walker.half_height, 0.0);
                       if (place.stand->is_perched || dot(apart, apart) >= least) return;
                       best = place;
                       least = dot(apart, apart);
                     });
    if (ring == reach || least <= ring * ring) return best;
  }
}

void DistanceField::set_goals(std::span<const Point> goals) {
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (stand_near(goals[i]).stand != nullptr) continue;
    throw Error((goals.size() == 1 ? "the goal" : "goal " + std::to_string(i)) +
                " has no standing room within twice the body's height: it is in solid, in mid-air "
                "or out of bounds");
  }
  take_goals(goals);
}

void DistanceField::take_goals(std::span<const Point> goals) {
  goals_.assign(goals.begin(), goals.end());
  map_.for_each_in(map_.places(), [](const Place& place) { place.stand->distance = kUnreached; });
  std::vector<Place> ends;
  place_goals(ends);
  spread(ends);
}

void DistanceField::place_goals(std::vector<Place>& places) {
  ends_.clear();
  for (const Point& goal : goals_) {
    const Place end = stand_near(goal);
    if (end.stand == nullptr) continue;
    end.stand->distance = 0;
    ends_.push_back({end.x, end.stand->y, end.z});
    places.push_back(end);
  }
}

void DistanceField::update(VoxelTerrainRef terrain, std::span<const CellBox> changed,
                           RunRanges run) {
  std::vector<Place> doubted;
  for (const CellBox& columns : map_.update(terrain, changed, run))
    map_.for_each_in(columns, [&](const Place& place) { doubted.push_back(place); });

  // No way bears out a distance of 1, so a stand that is a goal no longer will lose it.
  for (const Cell& end : ends_) {
    Stand* const stand = map_.highest(end.x, end.z, end.y);
    if (stand == nullptr || stand->distance != 0) continue;
    stand->distance = 1;
    doubted.push_back({end.x, end.z, stand});
  }
  place_goals(doubted);

  withdraw(doubted);
  for (const Place& place : doubted)
    place.stand->distance = min(place.stand->distance, take_offers(place));
  spread(doubted);
}

std::uint32_t DistanceField::take_offers(const Place& place) const {
  std::uint32_t best = kUnreached;
  for (unsigned ways = place.stand->ways; ways != 0; ways &= ways - 1) {
    const int way = std::countr_zero(ways);
    const std::uint32_t offer =
        sum_of(map_.next(place, way).stand->distance, place.stand->cost_of(way));
    if (offer < best) place.stand->shortest = 0;
    if (offer <= best) place.stand->shortest |= static_cast<std::uint8_t>(1 << way);
    best = min(best, offer);
  }
  return best;
}

void DistanceField::withdraw(std::vector<Place>& doubted) const {
  for (std::vector<Place> left = doubted; !left.empty();) {
    const Place place = left.back();
    left.pop_back();
    const std::uint32_t distance = place.stand->distance;
    if (distance == 0 || distance == kUnreached || take_offers(place) <= distance) continue;
    place.stand->distance = kUnreached;
    doubted.push_back(place);
    map_.for_each_before(place, [&](const Place& before, int /*way*/) {
      if (before.stand->distance > distance && before.stand->distance != kUnreached)
        left.push_back(before);
    });
  }
}

void DistanceField::spread(std::span<const Place> sources) const {
  Frontier frontier;
  for (const Place& place : sources) {
    if (place.stand->distance != kUnreached) frontier.push(place);
  }
  while (!frontier.empty()) {
    const Frontier::Item item = frontier.pop();
    if (item.distance != item.place.stand->distance) continue;
    map_.for_each_before(item.place, [&](const Place& before, int way) TALUS_INLINE_LAMBDA {
      const std::uint32_t distance = sum_of(item.distance, before.stand->cost_of(way));
      const auto bit = static_cast<std::uint8_t>(1 << way);
      if (distance == before.stand->distance) before.stand->shortest |= bit;
      if (distance >= before.stand->distance) return;
      before.stand->shortest = bit;
      before.stand->distance = distance;
      frontier.push(before);
    });
  }
}

}  // namespace talus::internal
