// Talus against peers that its users need not install. docs/performance.md describes the workloads.

#include <cstdlib>

#include <dlfcn.h>

#include "talus/bench/extra/workloads.h"
#include "talus/bench/program.h"
#include "talus/core/error.h"

namespace talus::bench {
namespace {

bool compare_world(Comparison& comparison, const std::string& world) {
  if (world == "boulder") compare_voxelizing(comparison);
  if (world == "plaza") compare_crowd_steps(comparison);
  if (world == "hills") compare_route_repairs(comparison);
  return world == "boulder" || world == "plaza" || world == "hills";
}

}  // namespace

void* load_peer(const char* variable, const char* function) {
  const char* const path = std::getenv(variable);
  if (path == nullptr) throw Error("run this through tools/compare_extra");
  void* const library = dlopen(path, RTLD_NOW);
  void* const found = library != nullptr ? dlsym(library, function) : nullptr;
  if (found == nullptr) throw Error(dlerror());
  return found;
}

}  // namespace talus::bench

int main(int argc, char** argv) {
  return talus::bench::run_comparison(argc, argv, {"boulder", "plaza", "hills"},
                                      &talus::bench::compare_world);
}
