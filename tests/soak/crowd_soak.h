// A long run of people who follow routes and keep apart on fine voxels, under edits and forks.
#pragma once

#include <cstdint>
#include <ostream>

#include "talus/tests/soak/soak.h"

namespace talus::test {

/// Counts are of body-steps, unless they say otherwise.
struct CrowdReport {
  std::uint64_t body_steps = 0;
  /// Outside the hall, or under its floor.
  std::uint64_t lost = 0;
  /// Marked as on the ground with nothing under it, or moving upward.
  std::uint64_t off_its_feet = 0;
  /// It went farther than its velocity and its carry allow.
  std::uint64_t too_fast = 0;
  /// Rollbacks whose replay ended elsewhere.
  std::uint64_t bad_replays = 0;

  std::uint64_t grounded = 0;
  std::uint64_t edits = 0;
  std::uint64_t forks = 0;
  std::uint64_t replays = 0;
  /// Walks from one end of the hall to the other: in all, and of the body with the fewest.
  std::uint64_t crossings = 0;
  std::uint64_t fewest_crossings = 0;
  /// The speed along the hall, over the one that the bodies want.
  double pace = 0;
  MemoryPeaks held;

  bool passed() const;
};

std::ostream& operator<<(std::ostream& out, const CrowdReport& report);

/// The hall is 20 m long, and as wide as gives each body 8 square metres.
CrowdReport soak_crowd(const SoakOptions& options, double voxel_size);

}  // namespace talus::test
