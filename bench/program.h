// The flags and the report that the programs which compare Talus with its peers share.
#pragma once

#include <string>
#include <vector>

#include "talus/bench/comparison.h"

namespace talus::bench {

/// Runs the workloads of a world. Returns false if it knows no such world.
using CompareWorld = bool (*)(Comparison& comparison, const std::string& world);

/// `worlds` run unless the command line names others. Returns the exit status.
int run_comparison(int argc, char** argv, std::vector<std::string> worlds,
                   CompareWorld compare_world);

}  // namespace talus::bench
