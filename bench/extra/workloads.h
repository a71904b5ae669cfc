#pragma once

#include "talus/bench/comparison.h"

namespace talus::bench {

/// A function of the shared library that an environment variable names.
void* load_peer(const char* variable, const char* function);

void compare_voxelizing(Comparison& comparison);
void compare_crowd_steps(Comparison& comparison);
void compare_route_repairs(Comparison& comparison);

}  // namespace talus::bench
