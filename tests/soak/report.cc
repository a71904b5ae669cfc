#include "talus/tests/soak/report.h"

#include <iomanip>
#include <sstream>

namespace talus::test {
namespace {

std::ostream& operator<<(std::ostream& out, const MemoryPeaks& peaks) {
  return out << peaks.first_half << " in the first half, " << peaks.second_half << " in the second"
             << (peaks.is_flat() ? "" : ": NOT FLAT");
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const SoakReport& report) {
  const Faults& faults = report.faults;
  std::ostringstream text;
  text << "body-steps: " << report.body_steps << " (" << report.grounded_steps << " grounded, "
       << report.stuck_steps << " stuck)\n";
  text << "edits: " << report.edits << "\n";
  text << "buried: " << report.buried << " (" << report.moved_out << " moved out, "
       << report.dug_out << " dug out)\n";
  if (report.chunks_evicted > 0) text << "chunks evicted: " << report.chunks_evicted << "\n";
  text << report.details;
  text << "lost: " << faults.lost << "\n";
  text << "in solid unreported: " << faults.in_solid_unreported << "\n";
  text << "reported stuck in air: " << faults.stuck_in_air << "\n";
  text << "refused: " << faults.refused << "\n";
  text << "cells unlike the mirror: " << faults.wrong_cells << "\n";
  for (const std::string& note : report.fault_notes) text << "  " << note << "\n";
  text << "peak memory_bytes(): " << report.held << "\n";
  text << "peak resident bytes: " << report.resident << "\n";
  text << "checksum: " << std::hex << std::setfill('0') << std::setw(16) << report.checksum << "\n";
  text << "CPU seconds: " << std::fixed << std::setprecision(1) << report.cpu_seconds << " ("
       << report.step_seconds << " in step)\n";
  return out << text.str() << (report.passed() ? "PASSED" : "FAILED") << "\n";
}

}  // namespace talus::test
