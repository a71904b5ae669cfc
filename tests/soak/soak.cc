#include "talus/tests/soak/soak.h"

#include <ctime>
#include <fstream>
#include <set>
#include <stdexcept>

#include <unistd.h>

namespace talus::test {
namespace {

constexpr int kRoomsPerEdit = 4;
/// A stuck body waits this many steps, on average, for an edit that is meant to free it.
constexpr int kStepsUntilRescue = 32;
/// A room's cells are compared with its mirror this often, and at the end.
constexpr int kStepsPerComparison = 1000;
constexpr std::size_t kMostFaultNotes = 5;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> mapped >> resident)) {
    throw std::runtime_error("cannot read /proc/self/statm");
  }
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Soak::Soak(const SoakOptions& options)
    : random_(options.seed), options_(options), buried_(options.bodies) {}

SoakReport Soak::run() {
  const double start = cpu_seconds();
  for (; steps_done_ < options_.steps; ++steps_done_) {
    edit();
    steer();
    const double before = cpu_seconds();
    step();
    report_.step_seconds += cpu_seconds() - before;
    report_.body_steps += body_count();

    stuck_.clear();
    const int steps_left = options_.steps - 1 - steps_done_;
    for (int room = 0; room < room_count(); ++room) {
      check_room(room);
      if (steps_left % kStepsPerComparison == 0) {
        report_.faults.wrong_cells += count_wrong_cells(room);
      }
    }
    measure_memory();
  }
  finish();
  report_.cpu_seconds = cpu_seconds() - start;
  return report_;
}

void Soak::edit() {
  std::set<int> edited;
  for (const int body : stuck_) {
    if (!random_.chance(1.0 / kStepsUntilRescue)) continue;
    dig_out(body);
    edited.insert(room_of(body));
    ++report_.edits;
  }
  for (int count = 0; count <= room_count() / kRoomsPerEdit; ++count) {
    const int room = random_.integer(0, room_count() - 1);
    edit_room(room);
    edited.insert(room);
    ++report_.edits;
  }
  for (const int room : edited) {
    for (const int body : bodies_in(room)) {
      const std::uint8_t buried = is_in_solid(body) ? 1 : 0;
      if (buried != buried_[body]) ++(buried != 0 ? report_.buried : report_.dug_out);
      buried_[body] = buried;
    }
  }
}

void Soak::judge_unusual(int body, const Sighting& seen) {
  const auto fault = [&](std::uint64_t& count, const std::string& what) {
    ++count;
    if (report_.fault_notes.size() == kMostFaultNotes) return;
    report_.fault_notes.push_back("step " + std::to_string(steps_done_) + ", body " +
                                  std::to_string(body) + (buried_[body] != 0 ? ", buried" : "") +
                                  ": " + what + "; " + describe(body));
  };
  Faults& faults = report_.faults;
  if (seen.outside) {
    fault(faults.lost, "lost");
    place(body);  // So that it counts once.
    buried_[body] = 0;
    return;
  }
  if (seen.refused) fault(faults.refused, "refused");
  if (seen.in_solid && !seen.stuck) fault(faults.in_solid_unreported, "in solid unreported");
  if (seen.stuck && !seen.in_solid) fault(faults.stuck_in_air, "reported stuck in air");
  if (seen.stuck) {
    ++report_.stuck_steps;
    stuck_.push_back(body);
  }
  if (buried_[body] != 0 && !seen.in_solid) {
    ++report_.moved_out;
    buried_[body] = 0;
  }
}

void Soak::measure_memory() {
  const auto note = [&](MemoryPeaks& peaks, std::size_t bytes) {
    std::size_t& peak = steps_done_ * 2 < options_.steps ? peaks.first_half : peaks.second_half;
    peak = std::max(peak, bytes);
  };
  note(report_.held, memory_bytes());
  note(report_.resident, resident_bytes());
}

}  // namespace talus::test
