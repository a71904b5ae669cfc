// Meshes, points and elevation, given straight to the command.
#include <format>

#include "talus/tests/cli/run_talus.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/io/voxel/vox_bytes.h"

namespace talus::test {
namespace {

using ::testing::HasSubstr;

/// A floor of 40 m by 40 m at a survey's coordinates, at height 0, and a roof over it at 3. Z is
/// up.
void make_hall() {
  std::string text;
  for (const int height : {0, 3}) {
    text += std::format(
        "usemtl level{0}\nv 476800 4206250 {0}\nv 476840 4206250 {0}\nv 476840 4206290 {0}\nv "
        "476800 4206290 {0}\nf -4 -3 -2 -1\n",
        height);
  }
  make_file("hall.obj", "mtllib absent.mtl\n" + text);
}

TEST(Import, AMeshIsQueriedInItsOwnFrameAndTheChosenSizeIsSaid) {
  make_hall();
  const Outcome info = run_talus("info hall.obj --json");
  EXPECT_THAT(info.errors, HasSubstr("voxel size is 0.078125"));
  EXPECT_EQ(info.answers().at(0)["up"], "y");
  EXPECT_EQ(info.answers().at(0)["materials"], Json::parse(R"({"1": "level0", "2": "level3"})"));

  const Outcome moved = run_talus(
      "query hall.obj --up z --voxel-size 0.1",
      R"({"op": "move", "shape": {"capsule": [0.25, 0.5]}, "from": [476810, 4206260, 1.5], "motion": [1, 0, -5]})");
  EXPECT_EQ(moved.errors, "");
  const Json answer = moved.answers().at(0);
  EXPECT_EQ(answer["grounded"], true);
  EXPECT_NEAR(answer["position"][0], 476811, 1e-4);
  EXPECT_NEAR(answer["position"][2], 0.75, 1e-4);
}

TEST(Import, ACrowdStartsInsideAndOnTheRoofEvenAfterConvertingOrResuming) {
  make_hall();
  const std::string hall = " hall.obj --up z --voxel-size 0.2 ";
  const Json whole = report("simulate" + hall + "--steps 60 --out centres.csv");
  EXPECT_EQ(whole["bodies"], 160);
  EXPECT_EQ(whole["inside_solid"], 0);
  const std::string centres = contents_of(temporary_path("centres.csv"));
  EXPECT_THAT(centres, ::testing::AllOf(::testing::ContainsRegex(",0\\.(9|89999)"),
                                        ::testing::ContainsRegex(",3\\.(9|89999)")));

  ASSERT_EQ(run_talus("convert" + hall + "hall.talus").status, 0);
  EXPECT_EQ(report("simulate hall.talus --steps 60")["checksum"], whole["checksum"]);
  report("simulate" + hall + "--steps 20 --save run.talus");
  EXPECT_EQ(report("simulate --resume run.talus --steps 40")["checksum"], whole["checksum"]);
  expect_error("info hall.talus --up y", 1, "saved with --up z");
}

TEST(Import, APngIsElevationOnlyWithAHeightScale) {
  make_file("map.png", png::file(png::chunk(png::header(1, 1, 16, 0)) +
                                 png::chunk("IDAT" + png::deflated(std::string("\0\1\0", 3)))));
  EXPECT_EQ(report("info map.png")["kind"], "tiles");
  EXPECT_EQ(report("info map.png --height-scale 0.5 --pixel-size 2")["max"],
            Json::parse("[1, 1, 64]"));
}

TEST(Import, AVoxFileKeepsItsOwnAxesWithZUp) {
  make_file("dot.vox", vox::file(vox::model({4, 4, 4}, {{1, 2, 3, 1}})));
  const Json info = report("info dot.vox --up z --shown-indices");
  EXPECT_EQ(info["min"], Json::parse("[1, 2, 3]"));
  EXPECT_EQ(info["up"], "z");
}

TEST(Import, BadInputAndFlagsForOtherWorldsGetOneLine) {
  make_hall();
  expect_error("info hall.obj --solid", 1, "hall.obj: the mesh is not closed");
  expect_error("info hall.obj --voxel-size 0.0001", 1, "would fit");
  expect_error("info hall.obj --keep-unknown", 1, "only an OctoMap");
  expect_error("info absent.bt", 1, "absent.bt: No such file");
  expect_error("info hills --solid", 1, "--solid is for meshes");
  expect_error("info hills --up z", 1, "cannot have Z up");
  expect_error("info hall.obj --up x", 2, "--up");
}

}  // namespace
}  // namespace talus::test
