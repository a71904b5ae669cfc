#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace talus::test {

/// The most bytes in use during each half of a run.
struct MemoryPeaks {
  std::size_t first_half = 0;
  std::size_t second_half = 0;

  /// The terrain changes all the time, so the second peak may be a twentieth higher.
  bool is_flat() const { return second_half <= first_half + first_half / 20; }
};

/// What must never happen, counted in body-steps.
struct Faults {
  /// The body is outside its room.
  std::uint64_t lost = 0;
  std::uint64_t in_solid_unreported = 0;
  std::uint64_t stuck_in_air = 0;
  /// It was marked invalid or not loaded.
  std::uint64_t refused = 0;
  /// In cells: the terrain differs from its mirror.
  std::uint64_t wrong_cells = 0;

  friend bool operator==(const Faults&, const Faults&) = default;
};

struct SoakReport {
  std::uint64_t body_steps = 0;
  std::uint64_t grounded_steps = 0;
  std::uint64_t stuck_steps = 0;
  std::uint64_t edits = 0;
  /// How often an edit buried a body; and how often one then moved out, or an edit freed it.
  std::uint64_t buried = 0;
  std::uint64_t moved_out = 0;
  std::uint64_t dug_out = 0;
  std::uint64_t chunks_evicted = 0;

  Faults faults;
  /// The first few, each with the step and the body.
  std::vector<std::string> fault_notes;

  /// The terrain's `memory_bytes()`, and the resident size of the process.
  MemoryPeaks held;
  MemoryPeaks resident;

  /// Figures that only this kind of terrain has, as lines of text.
  std::string details;
  /// Of the bodies at the end.
  std::uint64_t checksum = 0;
  double cpu_seconds = 0;
  /// The part of that in the library's `step`.
  double step_seconds = 0;

  bool passed() const { return faults == Faults{} && held.is_flat() && resident.is_flat(); }
};

std::ostream& operator<<(std::ostream& out, const SoakReport& report);

}  // namespace talus::test
