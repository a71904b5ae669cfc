// `convert`, `--save` and `--resume`.
#include <filesystem>

#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"
#include "talus/tests/io/voxel/vox_bytes.h"

namespace talus::test {
namespace {

std::string contents(const std::string& name) { return contents_of(temporary_path(name)); }

TEST(Convert, AConvertedWorldIsTheSameWorld) {
  make_file("model.vox", vox::file(vox::model({4, 4, 4}, {{0, 0, 0, 1}, {3, 3, 3, 80}})));
  for (const std::string world : {"building", "model.vox", "loops"}) {
    ASSERT_EQ(run_talus("convert " + world + " a.TALUS").status, 0);
    const auto observe = [](const std::string& name) {
      const Json run = report("simulate " + name +
                              " --bodies 200 --steps 50 --craters 1 --png a.png --width 64 "
                              "--height 48 --samples 1");
      return std::tuple(run_talus("query " + name, R"({"op":"info"})").output, run["checksum"],
                        contents("a.png"));
    };
    EXPECT_TRUE(observe(world) == observe("a.TALUS")) << world;
    ASSERT_EQ(run_talus("convert a.TALUS b.talus").status, 0);
    EXPECT_TRUE(contents("a.TALUS") == contents("b.talus")) << world;
  }
}

TEST(Convert, RefusesToWriteWhereItWouldLoseSomething) {
  ASSERT_EQ(run_talus("simulate loops --bodies 5 --steps 1 --save kept.talus").status, 0);
  const std::string before = contents("kept.talus");
  expect_error("convert loops model.vox", 2, ".talus");
  expect_error("simulate loops --save model.vox", 2, ".talus");
  expect_error("simulate --resume ''", 2, "empty");
  expect_error("convert kept.talus ./kept.talus", 1, "own file");
  expect_error("simulate kept.talus --save kept.talus", 1, "own file");
  expect_error("simulate --resume kept.talus --out kept.talus", 1, "own file");
  expect_error("simulate loops --save new.talus --out ./new.talus", 1, "a file each");
  expect_error("convert absent.vox kept.talus", 1, "absent.vox: No such file");
  expect_error("simulate --steps 1000000000 --save absent/a.talus", 1, "absent/a.talus: No such");
  const Outcome full =
      run_shell("ulimit -f 1; cli/talus convert building '" + temporary_path("kept.talus") + "'");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, ::testing::HasSubstr("kept.talus: File too large"));
  EXPECT_TRUE(contents("kept.talus") == before);
}

class Resume : public ::testing::TestWithParam<const char*> {};

TEST_P(Resume, EndsAsAnUninterruptedRunDoes) {
  const std::string run = std::string("simulate --bodies 300 --seed 7 ") + GetParam();
  const Json whole = report(run + " --steps 300 --save whole.talus --out whole.csv");
  report(run + " --steps 0 --save parts.talus");
  report(run + " --steps 140 --resume parts.talus --save parts.talus --threads 1");
  const Json last =
      report("simulate --resume parts.talus --steps 160 --save parts.talus --out parts.csv");
  EXPECT_EQ(last["checksum"], whole["checksum"]);
  EXPECT_EQ(last["bodies"], 300);
  EXPECT_EQ(last["steps"], 160);
  EXPECT_EQ(last["total_steps"], 300);
  EXPECT_GT(last["peak_memory_bytes"], 1 << 20);
  EXPECT_TRUE(contents("parts.csv") == contents("whole.csv"));
  EXPECT_TRUE(contents("parts.talus") == contents("whole.talus"));
}

INSTANTIATE_TEST_SUITE_P(
    , Resume,
    ::testing::Values("building", "building --shape capsule --craters 3",
                      "endless --craters 2 --memory-budget 4", "loops", "loops --craters 2",
                      "building --voxel-size 0.1 --craters 3",
                      "endless --voxel-size 0.05 --craters 2 --memory-budget 16"));

TEST(Checkpoints, WhatContradictsTheFileIsAnError) {
  report("simulate building --bodies 5 --steps 1 --shape sphere --save v.talus");
  report("simulate loops --bodies 5 --steps 1 --craters 1 --save t.talus");
  report("simulate ./v.talus --resume v.talus --steps 1");
  expect_error("simulate --resume v.talus --bodies 100000", 1,
               "v.talus: it was saved with --bodies 5");
  expect_error("simulate --resume v.talus --seed 2", 1, "--seed 1, not 2");
  expect_error("simulate --resume v.talus --shape box", 1, "--shape sphere, not box");
  expect_error("simulate hills --resume v.talus", 1, "'building', not 'hills'");
  expect_error("simulate --resume t.talus --craters 0", 1, "--craters 1, not 0");
  expect_error("simulate --resume t.talus --shape box", 1, "--shape is for voxel worlds");
  expect_error("simulate --resume t.talus --layer walls", 1, "--layer walls");

  ASSERT_EQ(run_talus("convert v.talus bare.talus").status, 0);
  expect_error("simulate --resume bare.talus", 1, "bare.talus: the file has a world, but no crowd");
  make_file("cut.talus", contents("v.talus").substr(0, 100));
  expect_error("simulate --resume cut.talus", 1, "cut.talus: the file is cut short");
  expect_error("info cut.talus", 1, "cut.talus: the file is cut short");
}

// Each is from `simulate WORLD --bodies 20 --seed 5 --craters 1 --steps 90`. The fine one's world
// has voxels of 0.25.
TEST(Checkpoints, ThoseOfVersionOneResumeAndSaveAgainWhole) {
  for (const auto& [name, checksum] : {std::pair("v1-voxel-checkpoint", "a7d55c1e818a6a1c"),
                                       std::pair("v1-tile-checkpoint", "4638cf0e8c85ae36"),
                                       std::pair("v1-fine-voxel-checkpoint", "5a6d4876a48b7686")}) {
    const std::string file =
        std::filesystem::absolute(std::string("tests/io/data/") + name + ".talus");
    const std::string resume = "simulate --bodies 20 --seed 5 --craters 1 --resume ";
    const Json opened = report(resume + "'" + file + "' --steps 0 --save again.talus");
    EXPECT_EQ(opened["checksum"], checksum);
    EXPECT_EQ(opened["total_steps"], 90);
    EXPECT_EQ(report(resume + "again.talus --steps 200")["checksum"],
              report(resume + "'" + file + "' --steps 200")["checksum"]);
  }
}

}  // namespace
}  // namespace talus::test
