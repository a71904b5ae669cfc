#include "talus/adapters/mpi/internal/partition.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace talus::internal {
namespace {

/// Each round of a search narrows it this many times.
constexpr std::size_t kBins = 32;

/// A cut changes its axis, which moves half the bodies, only for one this many times as long.
constexpr double kLongerToTurn = 1.5;

constexpr std::uint64_t kSign = std::uint64_t{1} << 63;

/// Whole numbers in the order of the coordinates, so that every rank's arithmetic is exact.
std::uint64_t key_of(double coordinate) {
  const auto bits = std::bit_cast<std::uint64_t>(coordinate == 0 ? 0.0 : coordinate);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

double coordinate_of(std::uint64_t key) {
  return std::bit_cast<double>((key & kSign) != 0 ? key ^ kSign : ~key);
}

/// A search for the key that has `wanted` keys below it, which is from `low` to `high`.
struct Search {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::uint64_t wanted = 0;
  /// The keys below `low`, and those from `low` to `high`.
  std::uint64_t below = 0;
  std::uint64_t within = 0;

  bool is_over() const { return low == high || below == wanted; }
  std::uint64_t bin_width() const { return (high - low) / kBins + 1; }

  void narrow(std::span<const std::uint64_t> counts) {
    std::size_t bin = 0;
    while (below + counts[bin] <= wanted) below += counts[bin++];
    const std::uint64_t width = bin_width();
    low += bin * width;
    high = low + std::min(high - low, width - 1);
    within = counts[bin];
  }

  /// Equal keys cannot be parted, so they go to the side that leaves the better balance.
  std::uint64_t result() const { return 2 * (wanted - below) <= within ? low : high + 1; }
};

}  // namespace

bool Partition::balance(Messenger& messenger, std::span<const PlanePoint> points) {
  const std::vector<Cut> before = cuts_;
  std::vector<RankRange> ranges;
  std::vector<std::vector<PlanePoint>> groups;
  const auto add = [&](const RankRange& range, std::vector<PlanePoint> group) {
    if (range.is_single()) return;
    ranges.push_back(range);
    groups.push_back(std::move(group));
  };
  add({0, static_cast<int>(cuts_.size())}, {points.begin(), points.end()});
  // All the ranges of one depth are cut at once, in the same reductions.
  while (!ranges.empty()) {
    cut(messenger, ranges, groups);
    const std::vector<RankRange> parents = std::exchange(ranges, {});
    const std::vector<std::vector<PlanePoint>> parents_groups = std::exchange(groups, {});
    for (std::size_t i = 0; i < parents.size(); ++i) {
      const RankRange& range = parents[i];
      std::array<std::vector<PlanePoint>, 2> halves;
      for (const PlanePoint& point : parents_groups[i]) {
        halves[half_with(range, point).first != range.first].push_back(point);
      }
      add({range.first, range.middle()}, std::move(halves[0]));
      add({range.middle(), range.end}, std::move(halves[1]));
    }
  }
  return cuts_ != before;
}

void Partition::cut(Messenger& messenger, std::span<const RankRange> ranges,
                    std::span<const std::vector<PlanePoint>> points) {
  // For each range and axis: the highest key, and the complement of the lowest.
  std::vector<std::uint64_t> limits(ranges.size() * 4);
  std::vector<std::uint64_t> totals(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    totals[i] = points[i].size();
    for (const PlanePoint& point : points[i]) {
      for (std::size_t axis = 0; axis < 2; ++axis) {
        std::uint64_t* limit = &limits[i * 4 + axis * 2];
        limit[0] = std::max(limit[0], key_of(point[axis]));
        limit[1] = std::max(limit[1], ~key_of(point[axis]));
      }
    }
  }
  messenger.largest(limits);
  messenger.sum(totals);

  std::vector<Search> searches(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (totals[i] == 0) continue;
    const auto high = [&](std::size_t axis) { return limits[i * 4 + axis * 2]; };
    const auto low = [&](std::size_t axis) { return ~limits[i * 4 + axis * 2 + 1]; };
    const auto length = [&](int axis) {
      return coordinate_of(high(axis)) - coordinate_of(low(axis));
    };
    const RankRange& range = ranges[i];
    int& axis = cuts_[range.middle()].axis;
    if (length(1 - axis) > kLongerToTurn * length(axis)) axis = 1 - axis;
    searches[i] = {.low = low(axis),
                   .high = high(axis),
                   .wanted = totals[i] * (range.middle() - range.first) / (range.end - range.first),
                   .within = totals[i]};
  }

  while (!std::ranges::all_of(searches, &Search::is_over)) {
    std::vector<std::uint64_t> counts(ranges.size() * kBins);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const Search& search = searches[i];
      if (search.is_over()) continue;
      for (const PlanePoint& point : points[i]) {
        const std::uint64_t key = key_of(point[cuts_[ranges[i].middle()].axis]);
        if (key < search.low || key > search.high) continue;
        ++counts[i * kBins + (key - search.low) / search.bin_width()];
      }
    }
    messenger.sum(counts);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      if (!searches[i].is_over()) searches[i].narrow(std::span(counts).subspan(i * kBins, kBins));
    }
  }
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (totals[i] != 0) cuts_[ranges[i].middle()].at = coordinate_of(searches[i].result());
  }
}

}  // namespace talus::internal
