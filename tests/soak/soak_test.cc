// Small soaks, and faults planted to show that each check can fail.
#include <algorithm>
#include <vector>

#include <gtest/gtest.h>

#include "talus/tests/soak/crowd_soak.h"
#include "talus/tests/soak/tile_soak.h"
#include "talus/tests/soak/voxel_soak.h"

namespace talus::test {
namespace {

constexpr SoakOptions kSmall = {.bodies = 4096, .steps = 600};
constexpr SoakOptions kTiny = {.bodies = 1024, .steps = 400};

// The resident size is left to full runs: a sanitizer's own memory grows.
void expect_a_clean_and_eventful_run(const SoakReport& report) {
  SCOPED_TRACE(report);
  EXPECT_TRUE(report.faults == Faults{});
  EXPECT_TRUE(report.held.is_flat());
  EXPECT_GT(report.grounded_steps, report.body_steps / 4);
  EXPECT_GT(report.stuck_steps, 0);
  EXPECT_LT(report.stuck_steps, report.body_steps / 20);
  EXPECT_GT(report.moved_out, 20);
  EXPECT_GT(report.dug_out, 5);
}

TEST(Soak, NoBodyIsLostInQuarterMetreVoxels) {
  expect_a_clean_and_eventful_run(
      VoxelSoak({.bodies = 512, .steps = 400}, {.voxel_size = 0.25}).run());
}

TEST(Soak, NoBodyIsLostInTenCentimetreVoxelsFarFromTheOrigin) {
  expect_a_clean_and_eventful_run(
      VoxelSoak({.bodies = 256, .steps = 400}, {.voxel_size = 0.1, .origin = kFarCorner}).run());
}

TEST(Soak, NoBodyIsLostInAStreamedWorldWhichEndsAsAWholeOneDoes) {
  const SoakReport streamed = VoxelSoak(kSmall, {.streamed = true}).run();
  expect_a_clean_and_eventful_run(streamed);
  EXPECT_GT(streamed.chunks_evicted, 100);
  EXPECT_EQ(streamed.checksum, VoxelSoak(kSmall, {}).run().checksum);
}

TEST(Soak, ABudgetTooSmallForOneStepChangesNothing) {
  const SoakOptions options = {.bodies = 2048, .steps = 50};
  const SoakReport streamed = VoxelSoak(options, {.streamed = true, .budget_share = 0.5}).run();
  EXPECT_GT(streamed.chunks_evicted, 2 * options.steps);
  EXPECT_TRUE(streamed.faults == Faults{}) << streamed;
  EXPECT_EQ(streamed.checksum, VoxelSoak(options, {}).run().checksum);
}

TEST(Soak, ACrowdKeepsItsFeetAndItsPaceUnderEditsAndForks) {
  const CrowdReport report = soak_crowd({.bodies = 30, .steps = 3000}, 0.1);
  EXPECT_TRUE(report.passed()) << report;
}

TEST(Soak, NoBodyIsLostOnTiles) { expect_a_clean_and_eventful_run(TileSoak(kSmall).run()); }

enum class Fault { kOpenFloor, kDroppedFlags, kFalseStuck, kRefusal, kSunkenBodies, kLeak };

/// Spoils the terrain or the answers after each step, behind the mirror's back.
class FaultyVoxels : public VoxelSoak {
 public:
  explicit FaultyVoxels(Fault fault) : VoxelSoak(kTiny, {.origin = kFarCorner}), fault_(fault) {}

 private:
  void step() override {
    VoxelSoak::step();
    const auto [low, high] = cells_of(0);
    if (fault_ == Fault::kOpenFloor) terrain().fill_box({low, {high.x, low.y + 1, high.z}}, kAir);
    if (fault_ == Fault::kDroppedFlags) std::ranges::fill(flags(), MoveFlags::kNone);
    if (fault_ == Fault::kFalseStuck) std::ranges::fill(flags(), MoveFlags::kStuck);
    if (fault_ == Fault::kRefusal) flags()[7] = flags()[7] | MoveFlags::kNotLoaded;
    if (fault_ == Fault::kSunkenBodies) {
      for (double& y : position().y) y -= 1e-4;
    }
    if (fault_ == Fault::kLeak) terrain().fill_sphere({steps_done() * 50.0, 0, 0}, 20, 1);
  }

  Fault fault_;
};

class FaultyTiles : public TileSoak {
 public:
  explicit FaultyTiles(Fault fault) : TileSoak(kTiny), fault_(fault) {}

 private:
  void step() override {
    TileSoak::step();
    const auto [low, high] = cells_of(0);
    if (fault_ == Fault::kOpenFloor) map().clear_box({{low.x, high.y - 4}, {high.x, high.y + 1}});
    if (fault_ == Fault::kDroppedFlags) std::ranges::fill(bodies().events, TileEvents::kNone);
    // Outside the map, so that only the resident size shows it.
    if (fault_ == Fault::kLeak) leaked_.emplace_back(400'000, 1);
  }

  Fault fault_;
  std::vector<std::vector<char>> leaked_;
};

TEST(PlantedFault, AnOpenFloorLosesBodiesAndDiffersFromTheMirror) {
  for (const SoakReport& report :
       {FaultyVoxels(Fault::kOpenFloor).run(), FaultyTiles(Fault::kOpenFloor).run()}) {
    EXPECT_GT(report.faults.lost, 0);
    EXPECT_GT(report.faults.wrong_cells, 0);
    EXPECT_FALSE(report.passed());
  }
}

TEST(PlantedFault, ABuriedBodyWithoutItsFlagIsFound) {
  EXPECT_GT(FaultyVoxels(Fault::kDroppedFlags).run().faults.in_solid_unreported, 0);
  EXPECT_GT(FaultyTiles(Fault::kDroppedFlags).run().faults.in_solid_unreported, 0);
}

TEST(PlantedFault, ATenThousandthOfAVoxelInTheFloorIsFound) {
  const SoakReport report = FaultyVoxels(Fault::kSunkenBodies).run();
  EXPECT_GT(report.faults.in_solid_unreported, report.grounded_steps * 9 / 10);
}

TEST(PlantedFault, FlagsThatExcuseAFreeBodyAreFound) {
  EXPECT_GT(FaultyVoxels(Fault::kFalseStuck).run().faults.stuck_in_air, 0);
  EXPECT_EQ(FaultyVoxels(Fault::kRefusal).run().faults.refused, kTiny.steps);
}

TEST(PlantedFault, GrowingMemoryIsFound) {
  EXPECT_FALSE(FaultyVoxels(Fault::kLeak).run().held.is_flat());
  const SoakReport report = FaultyTiles(Fault::kLeak).run();
  EXPECT_FALSE(report.resident.is_flat());
  EXPECT_FALSE(report.passed());
}

}  // namespace
}  // namespace talus::test
