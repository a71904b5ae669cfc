// What the command needs of its process that differs between POSIX and Windows.
#pragma once

#include <cstdint>

namespace talus::cli {

/// Makes standard input and output carry bytes as they are, and a write that is too long an error.
void prepare_process();

bool errors_go_to_a_terminal();

/// The most memory that the process has had resident.
std::uint64_t peak_memory_bytes();

}  // namespace talus::cli
