// `--separate`, `--goal`, what records a run, the camera, and `route`.
#include <cmath>
#include <sstream>

#include <gif_lib.h>
#include <gmock/gmock.h>

#include "talus/core/crowd/neighbours.h"
#include "talus/tests/cli/run_talus.h"

namespace talus::test {
namespace {

using ::testing::StartsWith;

double share_that_overlaps(const std::string& flags) {
  report("simulate hills --bodies 60000 --shape capsule --steps 240 --out centres.csv" + flags);
  std::istringstream rows(contents_of(temporary_path("centres.csv")).substr(6));
  Array3<double> centres;
  char comma = 0;
  for (Point at; rows >> at.x >> comma >> at.y >> comma >> at.z;) centres.push_back(at);
  const Neighbours neighbours({{Capsule{0.3F, 0.6F}}, centres});
  double overlapping = 0;
  for (std::uint32_t i = 0; i < centres.size(); ++i) {
    overlapping +=
        std::ranges::any_of(neighbours.find_near(centres[i], 1.8F, i), [&](std::uint32_t j) {
          const Point apart = centres[j] - centres[i];
          return std::hypot(apart.x, std::max(std::abs(apart.y) - 1.2, 0.0), apart.z) < 0.5;
        });
  }
  std::printf("With '%s', %.2f%% overlap.\n", flags.c_str(), overlapping / 600);
  return overlapping / 60'000;
}

TEST(Crowds, KeepApartOnTheHills) {
  EXPECT_GT(share_that_overlaps(""), 0.1);
  EXPECT_LT(share_that_overlaps(" --separate"), 0.01);
}

TEST(Crowds, LeaveAtTheirGoalsOrAreReportedToHaveNoRoute) {
  const Json end = report(
      "simulate building --bodies 400 --separate --goal -28,2,28 --goal=28,2,-28 --steps 4000");
  EXPECT_GT(end["arrived"], 250);
  EXPECT_EQ(end["arrived"].get<int>() + end["no_route"].get<int>(), 400);
  EXPECT_EQ(end["inside_solid"], 0);
  EXPECT_GT(report("simulate endless --bodies 4000 --goal 3000,60,0 --steps 0")["no_route"], 0);
}

TEST(Crowds, GoTheSameWayOnAnyCpuAndAfterResuming) {
  const std::string run = "simulate building --bodies 900 --separate --goal -28,2,28 --craters 1 ";
  const Json whole = report(run + "--steps 90");
  EXPECT_EQ(report(run + "--steps 90 --isa scalar --threads 1")["checksum"], whole["checksum"]);
  report(run + "--steps 50 --save run.talus");
  const Json resumed = report("simulate --resume run.talus --steps 40");
  EXPECT_GT(whole["arrived"], 0);
  for (const char* key : {"checksum", "arrived", "no_route"}) EXPECT_EQ(resumed[key], whole[key]);
  expect_error("simulate --resume run.talus --goal 1,2,3", 1, "other --separate or --goal");
}

TEST(Crowds, AreRecordedEverySoManySteps) {
  report(
      "simulate building --bodies 2 --steps 25 --every 10 --trajectory t.csv --animation a.gif "
      "--width 64 --height 48 --samples 1");
  EXPECT_THAT(contents_of(temporary_path("t.csv")),
              ::testing::MatchesRegex("step,id,x,y,z\n0,0,.*\n0,1,.*\n10,0,.*\n20,1,[^\n]*\n"));
  GifFileType* const gif = DGifOpenFileName(temporary_path("a.gif").c_str(), nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  EXPECT_EQ(std::tuple(gif->ImageCount, gif->SWidth, gif->SHeight), std::tuple(3, 64, 48));
  DGifCloseFile(gif, nullptr);
  report("simulate loops --bodies 1 --steps 1 --trajectory t.csv");
  EXPECT_THAT(contents_of(temporary_path("t.csv")), StartsWith("step,id,x,y\n0,0,"));
}

TEST(Crowds, TheCameraIsPlacedAndCutsTheTerrain) {
  const auto picture = [](const std::string& flags) {
    EXPECT_EQ(run_talus("render building p.png --width 40 --height 30 --samples 1 " + flags).status,
              0);
    return contents_of(temporary_path("p.png"));
  };
  EXPECT_EQ(picture("--cut 100"), picture(""));
  EXPECT_NE(picture("--cut 5"), picture(""));
  EXPECT_GT(picture("--eye 0,900,0 --target 0,0,0 --zoom 9").size(),
            3 * picture("--eye 0,90,0 --target 0,99,0").size());
}

TEST(Crowds, BadFlagsGetOneLine) {
  expect_error("simulate building --goal 0,500,0", 1, "no standing room");
  expect_error("simulate building --goal 1,2", 2, "is not X,Y,Z");
  expect_error("simulate building --goal 1,nan,2", 2, "is not a number");
  expect_error("simulate loops --separate", 1, "--separate is for voxel worlds");
  expect_error("simulate building --trajectory a.csv --out a.csv", 1, "a file each");
  expect_error("render building p.png --eye 1,2,3 --target 1,2,3", 1, "its target");
}

TEST(Route, GoesThroughADoorUntilItIsClosed) {
  const std::string route =
      R"({"op":"route","shape":{"box":[0.3,0.9,0.3]},"from":[-3.5,0.9,0.5],"goal":[4.5,0,0.5]})";
  const auto answers =
      run_talus("query empty-voxels", R"({"op":"fill","min":[-9,-1,-9],"max":[9,0,9]}
{"op":"fill","min":[0,0,-9],"max":[1,3,8]}
)" + route + R"(
{"op":"fill","min":[0,1,8],"max":[1,2,9]}
)" + route)
          .answers();
  EXPECT_NEAR(answers.at(2)["length"], 2 + 2 * std::hypot(3, 8), 0.6);
  EXPECT_EQ(answers.at(2)["path"].back()[0], 4.5);
  EXPECT_EQ(answers.at(4)["found"], false);
}

}  // namespace
}  // namespace talus::test
