// One terrain for each process, since memory that one run has freed could hide a leak in the next.
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include "talus/tests/soak/crowd_soak.h"
#include "talus/tests/soak/tile_soak.h"
#include "talus/tests/soak/voxel_soak.h"

int main(int argc, char** argv) {
  namespace test = talus::test;
  std::string terrain;
  test::SoakOptions options;
  test::VoxelSetting voxels;
  CLI::App app("Steps bodies under constant edits, and checks each of them after every step.");
  app.option_defaults()->always_capture_default();
  app.add_option("terrain", terrain)
      ->required()
      ->check(CLI::IsMember({"voxels", "streamed", "tiles", "crowd"}));
  // The rooms for more bodies would not fit in a tile map.
  app.add_option("--bodies", options.bodies)->check(CLI::Range(1, 250'000));
  app.add_option("--steps", options.steps)->check(CLI::Range(2, 100'000'000));
  app.add_option("--seed", options.seed);
  app.add_option("--voxel-size", voxels.voxel_size, "In metres")->check(CLI::Range(0.05, 1.0));
  app.add_option("--budget-share", voxels.budget_share,
                 "The streamed budget, over what the rooms take")
      ->check(CLI::Range(0.0, 100.0));
  CLI11_PARSE(app, argc, argv);

  if (terrain == "crowd") {
    if (app.count("--bodies") == 0) options.bodies = 1000;
    const test::CrowdReport report =
        test::soak_crowd(options, app.count("--voxel-size") > 0 ? voxels.voxel_size : 0.1);
    std::cout << report;
    return report.passed() ? 0 : 1;
  }
  voxels.streamed = terrain == "streamed";
  if (!voxels.streamed) voxels.origin = test::kFarCorner;
  const test::SoakReport report =
      terrain == "tiles" ? test::TileSoak(options).run() : test::VoxelSoak(options, voxels).run();
  std::cout << report;
  return report.passed() ? 0 : 1;
}
