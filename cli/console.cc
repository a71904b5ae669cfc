#include "talus/cli/console.h"

#include <csignal>
#include <cstdio>
#include <fstream>
#include <initializer_list>
#include <string>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <psapi.h>
#else
#include <unistd.h>
#endif

namespace talus::cli {

#ifdef _WIN32

void prepare_process() {
  for (std::FILE* const stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
}

bool errors_go_to_a_terminal() { return _isatty(_fileno(stderr)) != 0; }

std::uint64_t peak_memory_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
}

#else

// A write past `ulimit -f` then fails like any other, rather than ending the process.
void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

bool errors_go_to_a_terminal() { return isatty(STDERR_FILENO) != 0; }

// `getrusage` would count the parent's too.
std::uint64_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

#endif

}  // namespace talus::cli
