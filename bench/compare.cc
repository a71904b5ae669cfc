// Runs Talus and its peers side by side. docs/performance.md describes the workloads.

#include "talus/bench/program.h"
#include "talus/bench/tile/workloads.h"
#include "talus/bench/voxel/workloads.h"

int main(int argc, char** argv) {
  return talus::bench::run_comparison(
      argc, argv, {"hills", "building", "scanned", "chapel", "loops"},
      [](talus::bench::Comparison& comparison, const std::string& world) {
        return compare_tiles(comparison, world) || compare_voxels(comparison, world);
      });
}
