#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "talus/adapters/mpi/internal/messenger.h"

namespace talus::internal {

using PlanePoint = std::array<double, 2>;

/// Recursive coordinate bisection of a plane into a rectangular subdomain for each rank: a range of
/// ranks is halved, with a cut between the halves, and so on down to single ranks. Every rank has
/// the same copy.
class Partition {
 public:
  /// Rank 0 owns everything.
  explicit Partition(int ranks) : cuts_(ranks) {}

  int owner(const PlanePoint& point) const {
    RankRange range = {0, static_cast<int>(cuts_.size())};
    while (!range.is_single()) range = half_with(range, point);
    return range.first;
  }

  /// Collective. Moves the cuts so that the ranks own as nearly equal numbers of all their points
  /// as can be. The points are finite. Returns whether any cut moved.
  bool balance(Messenger& messenger, std::span<const PlanePoint> points);

 private:
  /// The ranks from `first` up to `end`.
  struct RankRange {
    int first;
    int end;

    bool is_single() const { return end - first == 1; }
    int middle() const { return first + (end - first) / 2; }
  };

  /// A point at or past the cut belongs to the second half.
  struct Cut {
    int axis = 0;
    double at = std::numeric_limits<double>::infinity();

    friend bool operator==(const Cut&, const Cut&) = default;
  };

  RankRange half_with(const RankRange& range, const PlanePoint& point) const {
    const Cut& cut = cuts_[range.middle()];
    return point[cut.axis] >= cut.at ? RankRange{range.middle(), range.end}
                                     : RankRange{range.first, range.middle()};
  }

  /// Places the cut of each of `ranges`, given the points of this rank that lie in each.
  void cut(Messenger& messenger, std::span<const RankRange> ranges,
           std::span<const std::vector<PlanePoint>> points);

  /// Each range's cut is at the index of its middle rank.
  std::vector<Cut> cuts_;
};

}  // namespace talus::internal
