// The subcommands. Each prints its result, and throws `Error` if it fails as a whole.
#pragma once

#include <string>

#include "talus/cli/options.h"

namespace talus::cli {

void run_simulate(const WorldOptions& world, const SimulateOptions& options, Job& job);

/// Answers the lines of `file`, or of standard input if that is "-", and then throws if any was
/// bad.
void run_query(const WorldOptions& world, const std::string& file);

void run_info(const WorldOptions& world, bool json);

void run_render(const WorldOptions& world, const PictureOptions& picture);

void run_convert(const WorldOptions& world, const std::string& file);

}  // namespace talus::cli
