#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "talus/adapters/mpi/internal/messenger.h"

namespace talus::internal {

using PlanePoint = std::array<double, 2>;

/// A plane in rectangles, one for each rank. A run of ranks is halved, with a line between the two
/// halves' parts, and so on down to single ranks. Every rank has the same copy.
class Partition {
 public:
  /// Rank 0 owns everything.
  explicit Partition(int ranks) : cuts_(ranks) {}

  int owner(const PlanePoint& point) const {
    Run run = {0, static_cast<int>(cuts_.size())};
    while (!run.is_single()) run = half_with(run, point);
    return run.first;
  }

  /// Collective. Moves the lines so that each rank owns as many as it can of an equal share of all
  /// the ranks' points, which are finite. Returns whether any line moved.
  bool balance(Messenger& messenger, std::span<const PlanePoint> points);

 private:
  /// The ranks from `first` up to `end`.
  struct Run {
    int first;
    int end;

    bool is_single() const { return end - first == 1; }
    int middle() const { return first + (end - first) / 2; }
  };

  /// What is at or past the line belongs to the second half.
  struct Cut {
    int axis = 0;
    double at = std::numeric_limits<double>::infinity();

    friend bool operator==(const Cut&, const Cut&) = default;
  };

  Run half_with(const Run& run, const PlanePoint& point) const {
    const Cut& cut = cuts_[run.middle()];
    return point[cut.axis] >= cut.at ? Run{run.middle(), run.end} : Run{run.first, run.middle()};
  }

  /// Places the cuts of `runs`, each of which comes with the points of this rank that are in it.
  void cut(Messenger& messenger, std::span<const Run> runs,
           std::span<const std::vector<PlanePoint>> points);

  /// Each run's cut is at the index of its middle rank.
  std::vector<Cut> cuts_;
};

}  // namespace talus::internal
