#pragma once

#include "talus/simulation/job.h"

namespace talus::cli {

/// Does what the arguments say, prints any error, and returns the exit status.
int run_command_line(int argc, char** argv, internal::Job& job);

}  // namespace talus::cli
